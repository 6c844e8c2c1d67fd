"""Requests are logged, and exported as OTLP/HTTP JSON under OpenTelemetry's standard variables.

They are described in words from fixed sets alone. Each outlet has a thread and a bounded queue,
so none delays a reply.
"""

from __future__ import annotations

import json
import os
import re
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from robo_memory import __version__
from robo_memory.errors import ServiceError
from robo_memory.mcp.jsonrpc import Handler, ProtocolError
from robo_memory.model.times import stamp
from robo_memory.model.types import Json

if TYPE_CHECKING:
    from robo_memory.remote.http import Service

_METHODS = (
    *("initialize", "ping", "server/discover", "tools/list", "tools/call"),
    *("resources/list", "resources/templates/list", "resources/read"),
)
_ENDPOINTS = ("ENDPOINT", "TRACES_ENDPOINT", "METRICS_ENDPOINT")

_MAX_WAITING = 2048
_EXPORT_EVERY_SECONDS = 5.0
_CLOSE_TIMEOUT_SECONDS = 1.0
_STDERR = 2
_PREFIX = "OTEL_EXPORTER_OTLP_"
_SCOPE = {"name": "roco", "version": __version__}
_TRACEPARENT = re.compile(r"00-((?!0{32})[0-9a-f]{32})-((?!0{16})[0-9a-f]{16})-[0-9a-f]{2}")
_SERVER, _ERROR, _CUMULATIVE = 2, 2, 2  # of SpanKind, StatusCode and AggregationTemporality


@contextmanager
def observed(
    handle: Handler, tools: Collection[str], *, logs: bool, warn: Callable[[str], None]
) -> Iterator[Handler]:
    exports = os.environ.get("OTEL_SDK_DISABLED", "").lower() != "true" and any(
        os.environ.get(_PREFIX + name) for name in _ENDPOINTS
    )
    outlets = [Outlet(_log, None)] if logs else []
    if exports:
        try:
            outlets.append(Outlet(_OtlpExporter().send, _EXPORT_EVERY_SECONDS))
        except ServiceError as error:
            warn(f"nothing is exported: {error.message}; {error.hint}")

    def handling(method: str, params: Json) -> Json:
        started, outcome = time.time_ns(), "internal"
        try:
            result = handle(method, params)
            # A failure's text begins with its code.
            is_error = result.get("isError")
            outcome = result["content"][0]["text"].partition(":")[0] if is_error else "ok"
            return result
        except ProtocolError as error:
            outcome = str(error.body["code"])
            raise
        finally:
            name, meta = params.get("name"), params.get("_meta")
            is_tool = method == "tools/call" and isinstance(name, str) and name in tools
            tool = name if is_tool else None
            parent = meta.get("traceparent") if isinstance(meta, dict) else None
            known = method if method in _METHODS else "other"
            done = HandledRequest(known, tool, outcome, started, time.time_ns(), str(parent)[:55])
            for outlet in outlets:
                outlet.take(done)

    try:
        yield handling if outlets else handle
    finally:
        for outlet in outlets:
            outlet.close()


class HandledRequest(NamedTuple):
    method: str
    tool: str | None
    outcome: str  # "ok", or an error's code
    started: int  # nanoseconds since the epoch
    ended: int
    traceparent: str


Send = Callable[[Sequence[HandledRequest], int], None]  # with how many have been dropped so far


class Outlet:
    def __init__(self, send: Send, every: float | None) -> None:
        """Send at once, or `every` so many seconds."""
        self._send, self._every = send, every
        self._waiting: deque[HandledRequest] = deque()
        self._dropped, self._is_closing = 0, False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def take(self, call: HandledRequest) -> None:
        if len(self._waiting) < _MAX_WAITING:
            self._waiting.append(call)
        else:
            self._dropped += 1
        if self._every is None or len(self._waiting) == _MAX_WAITING // 2:
            self._wake.set()

    def close(self) -> None:
        self._is_closing = True
        self._wake.set()
        self._thread.join(_CLOSE_TIMEOUT_SECONDS)

    def _work(self) -> None:
        while not self._is_closing or self._waiting:
            if not self._is_closing:
                self._wake.wait(self._every)
                self._wake.clear()
            if calls := [self._waiting.popleft() for _ in range(len(self._waiting))]:
                self._send(calls, self._dropped)


def _log(calls: Sequence[HandledRequest], dropped: int) -> None:
    for call in calls:
        line = {
            "time": stamp(datetime.fromtimestamp(call.started / 1e9, UTC)),
            "level": "info" if call.outcome == "ok" else "warning",
            "method": call.method,
            "tool": call.tool,
            "outcome": call.outcome,
            "ms": round((call.ended - call.started) / 1e6, 1),
            "dropped": dropped or None,
        }
        text = json.dumps({key: value for key, value in line.items() if value is not None})
        # Not through sys.stderr, whose lock a client that never reads would leave held at exit.
        with suppress(OSError):
            os.write(_STDERR, f"{text}\n".encode())


class _OtlpExporter:
    def __init__(self) -> None:
        if os.environ.get(f"{_PREFIX}PROTOCOL") == "grpc":
            raise ServiceError(f"{_PREFIX}PROTOCOL is grpc", "use the collector's HTTP port")
        self._traces, self._metrics = _service("traces"), _service("metrics")
        name = os.environ.get("OTEL_SERVICE_NAME") or "roco"
        # Servers count separately, so a collector must be able to tell them apart.
        identity = {"service.name": name, "service.instance.id": os.urandom(8).hex()}
        self._resource = {"attributes": _attributes(identity | {"service.version": __version__})}
        self._started = time.time_ns()
        self._counts: Counter[tuple[str, str | None, str]] = Counter()
        self._lost = 0

    def send(self, calls: Sequence[HandledRequest], dropped: int) -> None:
        self._counts.update(call[:3] for call in calls)
        spans = [{"scope": _SCOPE, "spans": list(map(_span, calls))}]
        traces = {"resourceSpans": [{"resource": self._resource, "scopeSpans": spans}]}
        self._lost += 0 if _delivered(self._traces, traces) else len(calls)
        counted = [(_labels(*key), count) for key, count in self._counts.items()]
        sums = [
            self._sum("roco.mcp.calls", counted),
            self._sum("roco.telemetry.dropped", [([], dropped + self._lost)]),
        ]
        scoped = [{"scope": _SCOPE, "metrics": sums}]
        metrics = {"resourceMetrics": [{"resource": self._resource, "scopeMetrics": scoped}]}
        _delivered(self._metrics, metrics)

    def _sum(self, name: str, counts: list[tuple[list[Json], int]]) -> Json:
        period = {"startTimeUnixNano": str(self._started), "timeUnixNano": str(time.time_ns())}
        points = [period | {"attributes": labels, "asInt": str(count)} for labels, count in counts]
        total = {"dataPoints": points, "aggregationTemporality": _CUMULATIVE, "isMonotonic": True}
        return {"name": name, "unit": "{call}", "sum": total}


def _service(signal: str) -> Service | None:
    from robo_memory.remote.http import Service  # A server that exports nothing needs no TLS.

    own, common = f"{_PREFIX}{signal.upper()}_ENDPOINT", f"{_PREFIX}ENDPOINT"
    name = own if os.environ.get(own) else common
    if not os.environ.get(name) or os.environ.get(f"OTEL_{signal.upper()}_EXPORTER") == "none":
        return None
    url = os.environ[own] if name == own else f"{os.environ[common].rstrip('/')}/v1/{signal}"
    listed = os.environ.get(
        f"{_PREFIX}{signal.upper()}_HEADERS", os.environ.get(f"{_PREFIX}HEADERS", "")
    )
    pairs = (each.partition("=") for each in listed.split(","))
    headers = {key.strip(): unquote(value.strip()) for key, _, value in pairs if value}
    return Service(name, url, secret_headers=headers)


def _delivered(service: Service | None, payload: Json) -> bool:
    try:
        return service is None or bool(service.ask("", body=payload))
    except ServiceError:
        return False


def _span(call: HandledRequest) -> Json:
    parent = _TRACEPARENT.fullmatch(call.traceparent)
    return {
        "traceId": parent[1] if parent else os.urandom(16).hex(),
        "spanId": os.urandom(8).hex(),
        **({"parentSpanId": parent[2]} if parent else {}),
        "name": f"{call.method} {call.tool}" if call.tool else call.method,
        "kind": _SERVER,
        "startTimeUnixNano": str(call.started),
        "endTimeUnixNano": str(call.ended),
        "attributes": _labels(*call[:3]),
        "status": {} if call.outcome == "ok" else {"code": _ERROR},
    }


def _labels(method: str, tool: str | None, outcome: str) -> list[Json]:
    failure = None if outcome == "ok" else outcome
    return _attributes({"mcp.method.name": method, "gen_ai.tool.name": tool, "error.type": failure})


def _attributes(values: Mapping[str, str | None]) -> list[Json]:
    return [{"key": key, "value": {"stringValue": text}} for key, text in values.items() if text]
