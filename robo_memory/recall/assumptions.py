"""A global lesson is offered only for a task that fits its assumptions."""

import re

from robo_memory.model.types import Json
from robo_memory.text.words import stems

_THRESHOLD = 0.5
# True of nearly any task, so they say nothing about whether a lesson applies.
_GENERIC = "any all always every general app application project code feature need use work"


def gate(assumptions: str, task: str) -> Json:
    """It passes when the task mentions something from at least half of the phrases."""
    asked, generic = stems(task), stems(_GENERIC)
    phrases = []
    for phrase in filter(None, map(str.strip, re.split(r"[,;\n，、；]", assumptions))):
        telling = stems(phrase) - generic
        phrases.append({"text": phrase, "matched": not telling or bool(telling & asked)})
    fraction = sum(bool(phrase["matched"]) for phrase in phrases) / len(phrases) if phrases else 1.0
    return {
        "phrases": phrases,
        "fraction_matched": round(fraction, 2),
        "threshold": _THRESHOLD,
        "passed": fraction >= _THRESHOLD,
    }
