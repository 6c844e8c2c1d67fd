"""Logs and collectors are told about each request, in words from fixed sets alone."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from robo_memory.mcp.jsonrpc import Handler, ProtocolError
from robo_memory.model.types import Json

_METHODS = (
    *("initialize", "ping", "server/discover", "tools/list", "tools/call"),
    *("resources/list", "resources/templates/list", "resources/read"),
)
_ENDPOINTS = ("ENDPOINT", "TRACES_ENDPOINT", "METRICS_ENDPOINT")


@contextmanager
def observed(
    handle: Handler, tools: Collection[str], *, logs: bool, warn: Callable[[str], None]
) -> Iterator[Handler]:
    exports = os.environ.get("OTEL_SDK_DISABLED", "").lower() != "true" and any(
        os.environ.get(f"OTEL_EXPORTER_OTLP_{name}") for name in _ENDPOINTS
    )
    if not (logs or exports):
        yield handle
        return
    from robo_memory.mcp.telemetry import HandledRequest, outlets_for

    outlets = outlets_for(logs=logs, exports=exports, warn=warn)

    def handling(method: str, params: Json) -> Json:
        started, outcome = time.time_ns(), "internal"
        try:
            result = handle(method, params)
            # A failure's text begins with its code.
            outcome = (
                result["content"][0]["text"].partition(":")[0] if result.get("isError") else "ok"
            )
            return result
        except ProtocolError as error:
            outcome = str(error.body["code"])
            raise
        finally:
            name, meta = params.get("name"), params.get("_meta")
            tool = (
                name if method == "tools/call" and isinstance(name, str) and name in tools else None
            )
            parent = meta.get("traceparent") if isinstance(meta, dict) else None
            known = method if method in _METHODS else "other"
            done = HandledRequest(known, tool, outcome, started, time.time_ns(), str(parent)[:55])
            for outlet in outlets:
                outlet.take(done)

    try:
        yield handling
    finally:
        for outlet in outlets:
            outlet.close()
