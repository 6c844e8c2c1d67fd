"""One line on a terminal that shows how far long work has come."""

import sys
import time

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


class Progress:
    def __init__(self) -> None:
        self._next_draw = time.monotonic() + _QUIET_SECONDS
        self._is_drawn = False

    def __call__(self, activity: str, done: int, total: int) -> None:
        if done >= total:
            self.clear()
        elif time.monotonic() >= self._next_draw:
            self._next_draw, self._is_drawn = time.monotonic() + _REDRAW_SECONDS, True
            print(f"\r{activity}: {done} of {total}\x1b[K", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._is_drawn:
            self._is_drawn = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
