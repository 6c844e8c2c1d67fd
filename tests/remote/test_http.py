"""The limits of the one HTTP client."""

import itertools
import time

import pytest
from support.stand_in import dead_address, stand_in

from robo_memory import ServiceError
from robo_memory.remote.http import Service

TOKEN = "quite-secret-0123"


def failure(url, path="/", **options):
    with pytest.raises(ServiceError) as caught:
        Service("URL", url, TOKEN, **options).get(path)
    assert TOKEN not in caught.value.message + caught.value.hint
    return caught.value.reason


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("http://example.invalid", "insecure_url"),
        ("http://127.0.0.1.example.invalid", "insecure_url"),
        ("http://localhost@example.invalid", "insecure_url"),
        *((each, "bad_url") for each in ("file:///x", "example.invalid", "http://[", "http://a:b")),
    ],
)
def test_a_bad_address_is_refused_before_anything_is_sent(url, reason):
    with pytest.raises(ServiceError) as caught:
        Service("URL", url)
    assert caught.value.reason == reason


def test_a_token_never_follows_a_redirect():
    with stand_in(lambda _: {}) as other:
        places = {"/near": "/new", "/far": f"{other.url}/new", "/loop": "/loop"}

        def answer(request):
            return (301, b"", {"Location": places[request.path]}) if request.path in places else [1]

        with stand_in(answer) as server:
            assert Service("URL", server.url, TOKEN).get("/near") == [1]
            sent = [request.headers["Authorization"] for request in server.requests]
            assert sent == [f"Bearer {TOKEN}", None]
            assert failure(server.url, "/far") == failure(server.url, "/loop") == "moved"
        assert other.requests == []


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((401, {"message": f"bad token {TOKEN}"}), "denied"),
        ((403, b""), "denied"),
        ((403, b"", {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 2**32}), "rate_limited"),
        ((429, b"", {"Retry-After": 3600}), "rate_limited"),
        ((429, b"", {"Retry-After": "soon"}), "rate_limited"),
        ((500, b"\xff"), "unreachable"),
        ((200, b"<html>"), "bad_reply"),
        ((200, itertools.repeat(b" " * 2**20)), "too_large"),
    ],
)
def test_each_failure_has_its_reason(reply, reason):
    with stand_in(lambda _: reply) as server:
        assert failure(server.url) == reason and len(server.requests) == 1


@pytest.mark.parametrize("after", [0, "Wed, 21 Oct 2015 07:28:00 GMT"])
def test_a_short_retry_after_is_obeyed(after):
    replies = iter([(503, b"", {"Retry-After": after}), {"echo": TOKEN}])
    with stand_in(lambda _: next(replies)) as server:
        assert Service("URL", server.url, TOKEN).get("/") == {"echo": "[redacted]"}


def test_a_trickle_or_a_dead_server_ends_at_the_time_limit():
    with stand_in(lambda _: (time.sleep(0.05) or b" " for _ in range(10**4))) as server:
        assert failure(server.url, seconds=0.3) == "unreachable"
    assert failure(dead_address()) == "unreachable"


def test_a_password_in_the_address_becomes_a_header_and_paging_ends():
    with stand_in(lambda _: []) as server:
        service = Service("URL", server.url.replace("//", "//me:p%40ss@") + "?version=1")
        with pytest.raises(ServiceError, match="more than 20 pages"):
            list(service.pages(lambda _: (service.get("/"), "more")))
    assert server.requests[0].headers["Authorization"] == "Basic bWU6cEBzcw=="
    assert server.requests[0].query == {"version": "1"}
