"""Where observations go. Each outlet has a thread and a bounded queue, so none delays a reply."""

import json
import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from robo_memory.errors import ServiceError
from robo_memory.model.times import stamp

_MAX_WAITING = 2048
_EXPORT_EVERY_SECONDS = 5.0
_LAST_WORDS_SECONDS = 1.0
_ERRORS = 2


class Call(NamedTuple):
    method: str
    tool: str | None
    outcome: str  # "ok", or an error's code
    started: int  # nanoseconds since the epoch
    ended: int
    traceparent: str


Send = Callable[[Sequence[Call], int], None]  # with how many have been dropped so far


class Outlet:
    def __init__(self, send: Send, every: float | None) -> None:
        """It sends at once, or `every` so many seconds."""
        self._send, self._every = send, every
        self._waiting: deque[Call] = deque()
        self._dropped, self._is_closing = 0, False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def take(self, call: Call) -> None:
        if len(self._waiting) < _MAX_WAITING:
            self._waiting.append(call)
        else:
            self._dropped += 1
        if self._every is None or len(self._waiting) == _MAX_WAITING // 2:
            self._wake.set()

    def close(self) -> None:
        self._is_closing = True
        self._wake.set()
        self._thread.join(_LAST_WORDS_SECONDS)

    def _work(self) -> None:
        while not self._is_closing or self._waiting:
            if not self._is_closing:
                self._wake.wait(self._every)
                self._wake.clear()
            if calls := [self._waiting.popleft() for _ in range(len(self._waiting))]:
                self._send(calls, self._dropped)


def outlets_for(*, logs: bool, exports: bool, warn: Callable[[str], None]) -> list[Outlet]:
    outlets = [Outlet(_log, None)] if logs else []
    if exports:
        from robo_memory.mcp.otlp import Exporter

        try:
            outlets.append(Outlet(Exporter().send, _EXPORT_EVERY_SECONDS))
        except ServiceError as error:
            warn(f"nothing is exported: {error.message}; {error.hint}")
    return outlets


def _log(calls: Sequence[Call], dropped: int) -> None:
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
            os.write(_ERRORS, f"{text}\n".encode())
