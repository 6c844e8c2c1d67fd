"""The server owns standard input and output, and closes its stores while it is idle."""

import os
import signal
from collections.abc import Callable
from typing import BinaryIO

from robo_memory.mcp.jsonrpc import Handler
from robo_memory.model.types import Json

_INPUT, _OUTPUT, _ERRORS = 0, 1, 2
IDLE_SECONDS = 30


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Take the streams, so that no print or child process garbles a reply or eats a request."""
    with open(os.devnull, "r+b") as nowhere:
        requests, replies = open(os.dup(_INPUT), "rb"), open(os.dup(_OUTPUT), "wb")  # noqa: SIM115
        os.dup2(nowhere.fileno(), _INPUT)
        os.dup2(_ERRORS, _OUTPUT)
    return requests, replies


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
