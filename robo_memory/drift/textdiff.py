"""This module compares two lists of lines, in time that stays linear for large ones."""

from collections.abc import Sequence
from functools import lru_cache

Edit = tuple[str, int, int, int, int]  # as difflib's opcodes

_MAX_PAIRS_COMPARED = 4_000_000
_CONTEXT = 2
GAP = "..."


def edits(old: Sequence[str], new: Sequence[str]) -> list[Edit]:
    return _edits(tuple(old), tuple(new))


# Several memories are often anchored to the same code.
@lru_cache(maxsize=8)
def _edits(old: tuple[str, ...], new: tuple[str, ...]) -> list[Edit]:
    shorter = min(len(old), len(new))
    start = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - start) if old[-1 - n] != new[-1 - n]), shorter - start)
    old_end, new_end = len(old) - tail, len(new) - tail
    middle: list[Edit] = [("replace", start, old_end, start, new_end)] * (
        max(old_end, new_end) > start
    )
    is_small = (old_end - start) * (new_end - start) <= _MAX_PAIRS_COMPARED
    if is_small and set(old[start:old_end]).intersection(new[start:new_end]):
        from difflib import SequenceMatcher

        found = SequenceMatcher(None, old[start:old_end], new[start:new_end]).get_opcodes()
        middle = [(kind, a + start, b + start, c + start, d + start) for kind, a, b, c, d in found]
    return [("equal", 0, start, 0, start), *middle, ("equal", old_end, len(old), new_end, len(new))]


def unified(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Return lines that begin with `-`, `+` or a space, with `GAP` between the hunks."""
    marked: list[str] = []
    for kind, old_start, old_end, new_start, new_end in edits(old, new):
        if kind == "equal":
            marked += (f" {line}" for line in old[old_start:old_end])
        else:
            marked += (f"-{line}" for line in old[old_start:old_end])
            marked += (f"+{line}" for line in new[new_start:new_end])
    near = range(-_CONTEXT, _CONTEXT + 1)
    shown = {n + step for n, line in enumerate(marked) if line[0] != " " for step in near}
    lines: list[str] = []
    for number, line in enumerate(marked):
        if number in shown:
            lines += [GAP, line] if lines and number - 1 not in shown else [line]
    return lines


def follow_range(
    old: Sequence[str], new: Sequence[str], first: int, last: int
) -> tuple[int, int] | None:
    """Return the lines of `new` that took the place of these lines of `old`, if any did."""
    start, end = first - 1, last
    reached: list[int] = []
    for kind, old_start, old_end, new_start, new_end in edits(old, new):
        low, high = max(start, old_start), min(end, old_end)
        if low >= high or new_start == new_end:
            continue
        if kind == "equal" or old_end - old_start == new_end - new_start:
            reached += [low - old_start + new_start + 1, high - old_start + new_start]
        else:
            reached += [new_start + 1, new_end]
    return (min(reached), max(reached)) if reached else None
