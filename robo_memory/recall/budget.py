"""This module measures what fits into an agent's context."""

import json
from collections.abc import Iterable

_CHARACTERS_IN_A_TOKEN = 4


def tokens(value: object) -> int:
    """Estimate the tokens of `value` as JSON, at one for every four characters."""
    return characters(value) // _CHARACTERS_IN_A_TOKEN + 1


def characters(value: object) -> int:
    text = json.dumps(value)
    # Text output puts a space after `##`, where a CI runner could take it for a command.
    return len(text) + text.count("##[") + text.count("##vso[")


def room(most_tokens: int, around: object) -> int:
    """Return how many characters can be added to `around` within the budget."""
    return most_tokens * _CHARACTERS_IN_A_TOKEN - 1 - characters(around)


def within_budget(values: Iterable[object], room: int) -> list[int]:
    """Return the positions of the values that a list has room for. One too large is passed over."""
    kept = []
    for position, value in enumerate(values):
        if (cost := characters(value) + len(", ")) <= room:
            room -= cost
            kept.append(position)
    return kept


def clipped(text: str, width: int) -> str:
    """Return at most `width` characters of JSON, cut at the end of a word where there is one."""
    if characters(text) <= width:
        return text
    kept = text[:width]
    while kept and (excess := characters(f"{kept}...") - width) > 0:
        kept = kept[: -max(1, excess // len(r"\ud83d\ude00"))]
    words = kept.rpartition(" ")[0]
    return f"{words if 2 * len(words) > len(kept) else kept}..."
