"""What came of looking at a piece of evidence again."""

from robo_memory.errors import ServiceError
from robo_memory.lean import NamedTuple
from robo_memory.model.types import Json

UNKNOWN = "unverifiable"


class Check(NamedTuple):
    status: str  # verified; failed or stale; or UNKNOWN, which is never stored
    shown: Json  # further keys of the result, with a `reason` unless it is verified
    facts: Json | None = None  # to keep with the evidence
    doubts_memory: bool = False


def could_not_tell(service: str, error: ServiceError) -> Check:
    reason = f"{service}_{error.reason}"
    return Check(UNKNOWN, {"reason": reason, "error": error.message, "hint": error.hint})
