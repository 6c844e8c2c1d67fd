"""A check is the result of looking at a piece of evidence again."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from typing import NamedTuple

from robo_memory import results
from robo_memory.errors import ServiceError
from robo_memory.model.types import Json

UNKNOWN = "unverifiable"


class Check(NamedTuple):
    status: str  # verified; failed or stale; or UNKNOWN, which is never stored
    findings: results.EvidenceFindings  # with a `reason` unless it is verified
    facts: Json | None = None  # to keep with the evidence
    doubts_memory: bool = False


class CircuitBreaker:
    """A service's failure makes evidence unverifiable, and one that is down is not asked again."""

    def __init__(self) -> None:
        self._down: dict[str, Check] = {}

    def check(self, service: str, ask: Callable[[], Check]) -> Check:
        try:
            return self._down.get(service) or ask()
        except ServiceError as error:
            reason = f"{service}_{error.reason}"
            check = Check(UNKNOWN, {"reason": reason, "error": error.message, "hint": error.hint})
            if error.reason in ("unreachable", "rate_limited"):
                self._down[service] = check
            return check


def file_digest(top: str, path: str) -> str | None:
    """Return the SHA-256 of a readable file that really lies inside the repository."""
    location = os.path.realpath(os.path.join(top, path))
    if not (location.startswith(os.path.join(top, "")) and os.path.isfile(location)):
        return None
    try:
        with open(location, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
