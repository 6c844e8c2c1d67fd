"""Vectors tell how close a store's memories are to a task in meaning."""

from collections.abc import Collection, Mapping

from robo_memory.model.vectors import Vector, dot
from robo_memory.store.vectors import Vectors

# Models differ in the cosine that unrelated texts have: near 0 for some, 0.7 for others. These
# are about nothing that a task is about, so a task's cosine with them is taken as zero.
BASELINE_TEXTS = (
    "The orchard was heavy with pears by late September.",
    "She tuned the cello before the second movement.",
    "Glaciers carved this valley long ago.",
    "Our goalkeeper saved two penalties on Sunday.",
    "Simmer the lentils with cumin until soft.",
    "The treaty ended a war between two kingdoms.",
)
_MIN_CLOSENESS = 0.3
_MAX_COMPARED = 200
_MAX_MATCHES = 15


class Meaning:
    def __init__(
        self, stored: Vectors, task: Vector, baseline: Vector, fresh: Mapping[int, Vector]
    ) -> None:
        """`fresh` vectors were made just now, and a locked or read-only store lacks them."""
        self._stored, self._task, self._fresh = stored, task, fresh
        self._zero = min(dot(task, baseline), 0.99)
        self._known = {key: self._closeness(vector) for key, vector in fresh.items()}

    def matches(self, exclude: Collection[int]) -> list[int]:
        """Return the closest of those that are close enough to need no word in common."""
        unwanted = {*exclude, *self._stored.discarded()}
        rough = self._stored.roughly_nearest(self._task, _MAX_COMPARED + len(unwanted))
        wanted = [key for key in rough if key not in unwanted][:_MAX_COMPARED]
        closeness = self.closeness({*wanted, *self._fresh} - unwanted)
        close = [key for key in closeness if closeness[key] >= _MIN_CLOSENESS]
        return sorted(close, key=lambda key: (-closeness[key], -key))[:_MAX_MATCHES]

    def closeness(self, memory_ids: Collection[int]) -> dict[int, float]:
        """Return a value from 0 to 1 for each of those that has a vector."""
        new = self._stored.get(key for key in memory_ids if key not in self._known)
        self._known |= {key: self._closeness(vector) for key, vector in new.items()}
        return {key: self._known[key] for key in memory_ids if key in self._known}

    def _closeness(self, vector: Vector) -> float:
        return max(0.0, (dot(self._task, vector) - self._zero) / (1 - self._zero))
