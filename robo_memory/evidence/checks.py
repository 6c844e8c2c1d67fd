"""What came of looking at a piece of evidence again."""

from collections.abc import Callable
from typing import NamedTuple

from robo_memory.errors import ServiceError
from robo_memory.model.types import Json

UNKNOWN = "unverifiable"


class Check(NamedTuple):
    status: str  # verified; failed or stale; or UNKNOWN, which is never stored
    shown: Json  # further keys of the result, with a `reason` unless it is verified
    facts: Json | None = None  # to keep with the evidence
    doubts_memory: bool = False


class Asking:
    """Turns a service's failure into not knowing, and spares one that is down further questions."""

    def __init__(self) -> None:
        self._down: dict[str, Check] = {}

    def check(self, service: str, ask: Callable[[], Check]) -> Check:
        try:
            return self._down.get(service) or ask()
        except ServiceError as error:
            why = {"reason": f"{service}_{error.reason}", "error": error.message}
            check = Check(UNKNOWN, why | {"hint": error.hint})
            if error.reason in ("unreachable", "rate_limited"):
                self._down[service] = check
            return check
