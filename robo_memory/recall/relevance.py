"""How well one memory's text answers a task: BM25, and a bonus for what the memory opens with."""

import math
from collections.abc import Mapping

_SATURATION = 1.2  # BM25's k1
_LENGTH_EFFECT = 0.6  # BM25's b
_USUAL_LENGTH = 16
# People say first what a note is about, and give the details afterwards.
_OPENING_TERMS = 6
_OPENING_BONUS = 0.6
_MENTION_IN_CONTEXT = 0.5

# For each term that is sought: the task's term that it stands for, and its weight.
Weights = Mapping[str, tuple[str, float]]


def rarity(having: int, memories: int) -> float:
    """BM25's inverse document frequency, in the form that is never negative."""
    return math.log((max(memories, having) + 1) / (having + 0.5))


def relevance(weights: Weights, statement: list[str], context: list[str]) -> float:
    opening = statement[:_OPENING_TERMS]
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(statement) / _USUAL_LENGTH)
    gains: dict[str, float] = {}
    for term in weights.keys() & (statement + context):
        asked, weight = weights[term]
        stated = statement.count(term) + (term in opening)
        mentions = stated or _MENTION_IN_CONTEXT
        gains[asked] = max(gains.get(asked, 0.0), weight * mentions / (mentions + damping))
    on_topic = sum(map(weights.__contains__, opening)) / (len(opening) or 1)
    return math.fsum(gains.values()) * (1 + _OPENING_BONUS * on_topic)
