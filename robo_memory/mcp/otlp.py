"""Spans and call counts as OTLP/HTTP JSON, set up by OpenTelemetry's standard variables."""

import os
import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from robo_memory import __version__
from robo_memory.errors import ServiceError
from robo_memory.mcp.outlets import Call
from robo_memory.model.types import Json
from robo_memory.remote.http import Service

_PREFIX = "OTEL_EXPORTER_OTLP_"
_SCOPE = {"name": "roco", "version": __version__}
_TRACEPARENT = re.compile(r"00-((?!0{32})[0-9a-f]{32})-((?!0{16})[0-9a-f]{16})-[0-9a-f]{2}")
_SERVER, _ERROR, _CUMULATIVE = 2, 2, 2  # of SpanKind, StatusCode and AggregationTemporality


class Exporter:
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

    def send(self, calls: Sequence[Call], dropped: int) -> None:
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


def _span(call: Call) -> Json:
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
