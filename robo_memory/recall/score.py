"""Relevance leads. How far a memory can be trusted moves its score by a small share."""

from robo_memory.model.times import age_in_days
from robo_memory.model.types import Json, Memory

_CONFIDENCE = {"low": 0.33, "medium": 0.67, "high": 1.0}
_FRESHNESS = {"active": 1.0, "provisional": 0.8, "needs_review": 0.3, "abandoned": 0.3}
_HALF_LIFE_DAYS = 180
_SHARE = {"evidence": 0.08, "status": 0.08, "confidence": 0.05, "importance": 0.06, "recency": 0.03}
_PATH_WEIGHT = 0.6
_POOR_COVERAGE, _GOOD_COVERAGE = 0.2, 0.3
_MIN_SEMANTIC, _MAX_SEMANTIC = 0.5, 0.9
_OUTCOME_SWING = 0.4  # from the worst record to the best


def semantic_share(coverage: float) -> float:
    """Meaning leads when even the best match by words covers little of the task."""
    doubt = min(1.0, max(0.0, (_GOOD_COVERAGE - coverage) / (_GOOD_COVERAGE - _POOR_COVERAGE)))
    return _MIN_SEMANTIC + doubt * (_MAX_SEMANTIC - _MIN_SEMANTIC)


def breakdown(
    memory: Memory,
    status: str,
    text_match: float,
    path_overlap: float,
    semantic_match: float | None = None,
    semantic_share: float = 0.0,
) -> Json:
    """Every part of the score, from 0 to 1, and their `total`."""
    matches, match = {"text_match": text_match}, text_match
    if semantic_match is not None:
        matches |= {"semantic_match": semantic_match, "semantic_share": semantic_share}
        match += semantic_share * (semantic_match - text_match)
    trust = {
        "confidence": _CONFIDENCE.get(memory.confidence, _CONFIDENCE["medium"]),
        "evidence": memory.evidence_strength,
        "status": _FRESHNESS.get(status, 0.0),
        "recency": 0.5 ** (age_in_days(memory.last_verified_at) / _HALF_LIFE_DAYS),
        "importance": memory.importance / 10,
    }
    relevance = (match + _PATH_WEIGHT * path_overlap) / (1 + _PATH_WEIGHT)
    total = relevance * (1 - sum(share * (1 - trust[part]) for part, share in _SHARE.items()))
    if memory.outcome_score is not None:
        trust["outcomes"] = memory.outcome_score
        total = min(1.0, total * (1 + _OUTCOME_SWING * (memory.outcome_score - 0.5)))
    parts = {**matches, "path_overlap": path_overlap, **trust, "total": total}
    return {part: round(value, 4) for part, value in parts.items()}
