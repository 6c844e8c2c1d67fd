"""This is the one HTTP client. It speaks JSON, limits time and size, and keeps tokens secret."""

import ipaddress
import json
import threading
import time
import urllib.request
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from email.message import Message
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.parse import unquote, urlencode, urljoin, urlsplit

from robo_memory import __version__
from robo_memory.errors import ServiceError
from robo_memory.text import secrets

_SECONDS = 10.0
_MAX_BYTES = 16 << 20
_MAX_ATTEMPTS = 4
_MAX_PAGES = 20
_REDIRECTS = (301, 302, 303, 307, 308)
_LONGEST_EXCERPT = 200


class Reply(NamedTuple):
    status: int
    headers: Message
    body: bytes


class Service:
    """A service is one address, given by the variable `name`. Any failure is a `ServiceError`."""

    def __init__(
        self,
        name: str,
        url: str,
        token: str | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        secret_headers: Mapping[str, str] | None = None,
        seconds: float = _SECONDS,
        allows_http: bool = False,
    ) -> None:
        self._name, self._seconds = name, seconds
        self._headers = {"User-Agent": f"roco/{__version__}", "Content-Type": "application/json"}
        self._headers |= headers or {}
        self._hidden = [each for each in (token, *(secret_headers or {}).values()) if each]
        try:
            parts = urlsplit(url.strip())
            host, _ = parts.hostname or "", parts.port
        except ValueError:
            host = ""
        if not (host and parts.scheme in ("http", "https") and url.isascii()):
            raise self.failure("bad_url", "is not a web address", "write it as https://host/path")
        is_local = is_loopback(host)
        if parts.scheme == "http" and not (is_local or allows_http):
            raise self.failure("insecure_url", "is plain http", "use https, or a loopback address")
        self._origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._base, self._query = self._origin + parts.path.rstrip("/"), parts.query
        self._password = unquote(parts.password or "")
        self._credentials = dict(secret_headers or {})
        if token:
            self._credentials["Authorization"] = f"Bearer {token.strip()}"
        elif parts.password:
            pair = unquote(f"{parts.username}:{parts.password}")
            self._credentials["Authorization"] = f"Basic {b64encode(pair.encode()).decode()}"
            self._hidden.append(self._credentials["Authorization"].removeprefix("Basic "))
        sent = "".join(name + value for name, value in self._credentials.items())
        if not (sent.isprintable() and sent.isascii()):
            raise self.failure("denied", "has a token with odd characters", "set it again")
        # Without the usual handlers, no redirect is followed and no other scheme is opened.
        self._opener = urllib.request.OpenerDirector()
        for handler in (
            urllib.request.ProxyHandler({} if is_local else None),
            urllib.request.HTTPHandler(),
            *([urllib.request.HTTPSHandler()] if parts.scheme == "https" else []),
        ):
            self._opener.add_handler(handler)

    def get(self, path: str, **query: object) -> Any:
        return self.json_of(self.ask(path, query))

    def post(self, path: str, body: object) -> Any:
        return self.json_of(self.ask(path, body=body))

    def pages(self, read: Callable[[Any], tuple[Any, Any]], first: Any = None) -> Iterator[Any]:
        """Yield pages. `read` takes a number or token, and returns that page and the next key."""
        for _ in range(_MAX_PAGES):
            page, first = read(first)
            yield page
            if not first:
                return
        raise self.failure("too_large", f"has more than {_MAX_PAGES} pages", "ask for less")

    def ask(
        self, path: str, query: Mapping[str, object] | None = None, body: object = None
    ) -> Reply:
        """Return a successful reply, after any redirects and waits that fit into the time limit."""
        asked = "&".join(filter(None, (self._query, urlencode(query or {}))))
        url = self._base + path + (f"?{asked}" if asked else "")
        data = None if body is None else json.dumps(body).encode()
        deadline, credentials = time.monotonic() + self._seconds, self._credentials
        for _ in range(_MAX_ATTEMPTS):
            reply = self._exchange(url, data, credentials, deadline)
            if 200 <= reply.status < 300:
                return reply
            if reply.status in _REDIRECTS and data is None:
                url, credentials = _joined(url, reply.headers.get("Location", "")), {}
                if not url.startswith(f"{self._origin}/"):
                    break
            elif (wait := _retry_delay(reply)) is None or time.monotonic() + wait > deadline:
                break
            else:
                time.sleep(wait)
        if credentials != self._credentials and reply.status in (401, 403, 404):
            # It was asked without the token, so this says nothing about what is there.
            reply = Reply(_REDIRECTS[0], reply.headers, b"")
        raise self._error_for(reply)

    def json_of(self, reply: Reply) -> Any:
        try:
            return json.loads(self._without_secrets(reply.body.decode()) or "null")
        except (ValueError, RecursionError):
            raise self.bad_reply() from None

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn the errors of code that trusts a reply's shape into a `ServiceError`."""
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError, OSError):
            raise self.bad_reply() from None

    def bad_reply(self) -> ServiceError:
        return self.failure(
            "bad_reply", "gave an unexpected reply", "check that the address is the service's own"
        )

    def failure(self, reason: str, what: str, hint: str) -> ServiceError:
        return ServiceError(f"{self._name} {what}", hint, reason)

    def _exchange(
        self, url: str, data: bytes | None, credentials: Mapping[str, str], deadline: float
    ) -> Reply:
        outcome: list[Reply | Exception] = []

        def send() -> None:
            try:
                request = urllib.request.Request(url, data, {**self._headers, **credentials})
                with self._opener.open(request, timeout=self._seconds) as response:
                    body = response.read(_MAX_BYTES + 1)
                    outcome.append(Reply(response.status, response.headers, body))
            except (OSError, HTTPException, ValueError) as error:
                outcome.append(error)

        # A socket's timeout bounds neither a name's lookup nor a reply that trickles in.
        worker = threading.Thread(target=send, daemon=True)
        worker.start()
        worker.join(max(0.0, deadline - time.monotonic()))
        result = outcome[0] if outcome else TimeoutError(f"no reply in {self._seconds:g} seconds")
        if isinstance(result, Exception):
            cause = self._excerpt(str(getattr(result, "reason", result)))
            raise self.failure("unreachable", f"cannot be reached ({cause})", "check that it is up")
        if len(result.body) > _MAX_BYTES:
            raise self.failure(
                "too_large", f"replied with over {_MAX_BYTES >> 20} MiB", "ask for less"
            )
        return result

    def _error_for(self, reply: Reply) -> ServiceError:
        status = reply.status
        # GitHub's secondary limits may come with no header.
        is_limited = _retry_delay(reply) is not None or b"rate limit" in reply.body.lower()
        if status == 429 or (status == 403 and is_limited):
            reason, hint = "rate_limited", "try again later"
        elif status in (401, 403):
            reason, hint = "denied", "check its token, and what that may read"
        elif status in (404, 410):
            reason, hint = "not_found", "check the name, and what the token may read"
        elif status in _REDIRECTS:
            reason, hint = "moved", "give the address that it has moved to"
        elif status >= 500:
            reason, hint = "unreachable", "try again later"
        else:
            reason, hint = "refused", "check what was asked for"
        said = self._excerpt(reply.body[: 100 * _LONGEST_EXCERPT].decode(errors="replace"))
        return self.failure(reason, f"answered {status}{f' ({said})' if said else ''}", hint)

    def _excerpt(self, text: str) -> str:
        # A password may be an ordinary word, so it is masked in error messages alone.
        text = text.replace(self._password, "[redacted]") if self._password else text
        return " ".join(secrets.redact(self._without_secrets(text)).split())[:_LONGEST_EXCERPT]

    def _without_secrets(self, text: str) -> str:
        """Mask our tokens, since a server may echo what it was sent."""
        for secret in self._hidden:
            if len(secret := secret.strip()) >= 8:
                text = text.replace(secret, "[redacted]")
        return text


def _joined(url: str, location: str) -> str:
    try:
        return urljoin(url, location)
    except ValueError:
        return ""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _retry_delay(reply: Reply) -> float | None:
    """Return the seconds to wait, by Retry-After or by GitHub's own headers."""
    if reply.status not in (403, 429, 502, 503, 504):
        return None
    after = reply.headers.get("Retry-After", "").strip()
    try:
        if after.isdecimal():
            return float(after)
        if after:
            return max(0.0, parsedate_to_datetime(after).timestamp() - time.time())
        if reply.headers.get("X-RateLimit-Remaining") == "0":
            return max(0.0, float(reply.headers.get("X-RateLimit-Reset", "inf")) - time.time())
    except ValueError:
        return float("inf")
    return None
