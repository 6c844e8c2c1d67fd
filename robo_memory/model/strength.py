"""How strongly a memory's evidence backs it, and how well it has served."""

from collections.abc import Iterable

from robo_memory.model.events import Event
from robo_memory.model.types import Evidence
from robo_memory.model.vocabulary import EVIDENCE_WEIGHT, UNSUPPORTING

_STEP = 0.05
_CREDIT = {"success": 1.0, "partial": 0.5, "failure": 0.0, "contradicted": 0.0}
_WEAKEST = min(EVIDENCE_WEIGHT.values())


def strength(evidence: Iterable[Evidence]) -> float:
    """The best item's weight and a step for each other, stopping short of the next better kind."""
    weights = [
        EVIDENCE_WEIGHT.get(item.kind, _WEAKEST)
        for item in evidence
        if item.status not in UNSUPPORTING
    ]
    if not weights:
        return 0.0
    best = max(weights)
    ceiling = min((each - _STEP for each in EVIDENCE_WEIGHT.values() if each > best), default=best)
    return round(min(ceiling, best + _STEP * (len(weights) - 1)), 2)


def outcome_score(reports: Iterable[Event]) -> float | None:
    """The chance that it serves next time, by Laplace's rule. `stale` is no fault of its own."""
    outcomes = [str(event.payload.get("outcome")) for event in reports]
    credits = [_CREDIT[outcome] for outcome in outcomes if outcome in _CREDIT]
    return round((1 + sum(credits)) / (2 + len(credits)), 4) if outcomes else None
