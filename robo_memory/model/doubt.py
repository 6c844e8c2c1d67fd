"""A doubt says how likely a flagged memory is to be false, and a gate which doubts block."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from robo_memory.model.vocabulary import DOUBT_LEVELS, GATES, DoubtLevel, Gate, RuleKind

_LONGEST_REASON = 120


class Doubt(NamedTuple):
    level: DoubtLevel
    reason: str

    @property
    def rank(self) -> int:
        return DOUBT_LEVELS.index(self.level)

    @property
    def caution(self) -> str:
        """Word it for an agent that is given the memory."""
        if self.level == "nearby":
            return "nearby doubt; probably holds"
        verdict = (
            "refuted, not true of this code" if self.level == "refuted" else "suspect, may be wrong"
        )
        return f"{verdict}: {self.reason[:_LONGEST_REASON]}"

    def reaches(self, gate: Gate) -> bool:
        return self.rank >= GATES.index(gate)


CHECKS_PASS = Doubt("nearby", "its code changed, and its checks pass")


class Refutation(NamedTuple):
    """A memory's rule or check fails on some code."""

    kind: Literal["rule", "check"]
    subject: str  # the pattern, or the command
    reason: str
    file: str | None = None
    line: int | None = None
    output: str | None = None
    rule: RuleKind | None = None
    other_patterns: tuple[str, ...] = ()  # of the same kind, which an edit would replace too

    @property
    def status_reason(self) -> str:
        return f"{self.kind}_failed:{self.subject}"

    @property
    def doubt(self) -> Doubt:
        return Doubt("refuted", self.reason)


Refutations = dict[int, list[Refutation]]  # by memory


def strongest(doubts: Iterable[Doubt]) -> Doubt:
    return max(doubts, key=lambda doubt: doubt.rank)


def weakest(doubts: Iterable[Doubt]) -> Doubt:
    return min(doubts, key=lambda doubt: doubt.rank)


def merged(first: Refutations, second: Refutations) -> Refutations:
    return {key: first.get(key, []) + second.get(key, []) for key in first | second}
