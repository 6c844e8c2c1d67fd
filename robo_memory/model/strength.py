"""How strongly a memory's evidence backs it."""

from collections.abc import Iterable

from robo_memory.model.types import Evidence
from robo_memory.model.vocabulary import EVIDENCE_WEIGHT, UNSUPPORTING

_STEP = 0.05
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
