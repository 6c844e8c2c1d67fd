"""Lets go of what the server keeps open once it has been idle for a while."""

import signal
from collections.abc import Callable

from robo_memory.mcp.jsonrpc import Handler
from robo_memory.model.types import Json

IDLE_SECONDS = 30


def releasing_when_idle(handle: Handler, release: Callable[[], None]) -> Handler:
    # Windows has no alarm, and cannot delete a file that is open.
    can_wait = hasattr(signal, "SIGALRM")
    if can_wait:
        signal.signal(signal.SIGALRM, lambda *_: release())

    def handling(method: str, params: Json) -> Json:
        if can_wait:
            signal.alarm(0)
        try:
            return handle(method, params)
        finally:
            if can_wait:
                signal.alarm(IDLE_SECONDS)
            else:
                release()

    return handling
