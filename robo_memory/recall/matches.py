"""Gathers what one store has to offer for a task."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from robo_memory.model.types import Json, Memory
from robo_memory.model.vocabulary import LIVE
from robo_memory.recall.search import Search
from robo_memory.store.memories import Filter
from robo_memory.store.store import Store

if TYPE_CHECKING:
    from robo_memory.recall.meaning import Meaning

_MIN_ON_PATH = 100
# Any global match may be held back by its assumptions, so many more are looked at.
_MIN_GLOBAL = 300
_DEAD_END = "abandoned"


class Candidate:
    def __init__(self, store: Store, memory: Memory, task: str) -> None:
        self.store, self.memory = store, memory
        self.gate: Json | None = None
        if memory.assumptions:
            from robo_memory.recall import assumptions

            self.gate = assumptions.gate(memory.assumptions, task)
        self.text_score = self.path_overlap = 0.0
        self.closeness: float | None = None  # in meaning, if it has a vector
        self.replaces: list[int] = []
        self.contradicted_by: list[int] = []
        self.status, self.reason = memory.standing, memory.standing_reason
        self.breakdown: Json = {}

    @property
    def applies(self) -> bool:
        return self.gate is None or bool(self.gate["passed"])

    def inherit(self, source: int, text_score: float, path_overlap: float) -> None:
        """Take the relevance of a retired memory, which may be this one."""
        self.text_score = max(self.text_score, text_score)
        self.path_overlap = max(self.path_overlap, path_overlap)
        if source != self.memory.id:
            self.replaces.append(source)


class StoreMatches:
    """The best candidates of a store, and how many there are in all."""

    def __init__(
        self, store: Store, search: Search, task: str, exclude: Collection[int], *, strict: bool
    ) -> None:
        self.store, self.search, self._task = store, search, task
        self._exclude, self._strict = exclude, strict
        self.found: dict[int, Candidate] = {}
        self._matches = search.matches(store)
        self._placed: set[int] = set()

    def gather(
        self, on_path: Mapping[int, float], count: int, meaning: "Meaning | None" = None
    ) -> None:
        live = self._matches.rough
        close = meaning.matches(self._exclude) if meaning else []
        retired = {key: live.pop(key) for key in self.search.retired(self.store) if key in live}
        placed = self._placed = self._live(on_path) - set(self._exclude)
        for key in self._exclude:
            live.pop(key, None)
        count = max(count, _MIN_GLOBAL) if self.store.scope == "global" else count
        nearest = sorted(placed, key=lambda k: (live.get(k, 0.0), on_path[k], k), reverse=True)
        scores = self._best(live, count)
        scores |= self.search.scores(self.store, nearest[: max(count, _MIN_ON_PATH)])
        if close:
            scores |= self.search.scores(self.store, self._live(close))
        for candidate in self.bring(scores):
            candidate.text_score = scores[candidate.memory.id]
            candidate.path_overlap = on_path.get(candidate.memory.id, 0.0)
        self._learn_from_retired(retired, on_path, close, count)
        if meaning:
            self._measure(meaning)

    def bring(self, memory_ids: Iterable[int]) -> list[Candidate]:
        """Candidates for these memories, which need not match, unless they are excluded."""
        wanted = [key for key in memory_ids if key not in self._exclude]
        new = self.store.memories.get(key for key in wanted if key not in self.found)
        for key, memory in new.items():
            self.found[key] = Candidate(self.store, memory, self._task)
        return [self.found[key] for key in wanted if key in self.found]

    def total(self) -> int:
        """All that match, read or not, and all that were brought."""
        known = self._placed.union(self.found)
        if self._strict:
            return len(known)
        return self._matches.count(also=known, but=self._exclude, live=True)

    def _measure(self, meaning: "Meaning") -> None:
        sources = {key: (key, *each.replaces) for key, each in self.found.items()}
        closeness = meaning.closeness({key for keys in sources.values() for key in keys})
        for key, candidate in self.found.items():
            known = [closeness[source] for source in sources[key] if source in closeness]
            candidate.closeness = max(known, default=None)

    def _best(self, rough: Mapping[int, float], count: int) -> dict[int, float]:
        scores = self.search.best(self.store, rough, count)
        if not self._strict:
            return scores
        from robo_memory.recall.strictness import plain_matches

        return {key: scores[key] for key in plain_matches(self.search, self.store, scores)}

    def _live(self, memory_ids: Collection[int]) -> set[int]:
        return {key for standing in LIVE for key in self._standing(standing, memory_ids)}

    def _standing(self, standing: str, memory_ids: Collection[int]) -> list[int]:
        wanted = Filter(standing=standing, among=list(memory_ids))
        return self.store.memories.ids(wanted) if memory_ids else []

    def _learn_from_retired(
        self,
        rough: Mapping[int, float],
        on_path: Mapping[int, float],
        close: Collection[int],
        count: int,
    ) -> None:
        """A dead end comes back as a warning, and a superseded match brings its replacement."""
        for standing in (_DEAD_END, "superseded"):
            matching = {key: rough[key] for key in self._standing(standing, rough)}
            placed = self._standing(standing, on_path)[-count:]
            scores = dict.fromkeys(placed, 0.0) | self._best(matching, count)
            if close:
                scores |= self.search.scores(self.store, self._standing(standing, close))
            for key, score in scores.items():
                heirs = [key] if standing == _DEAD_END else self._replacements(key)
                for heir in self.bring(heirs):
                    heir.inherit(key, score, on_path.get(key, 0.0))

    def _replacements(self, memory_id: int) -> list[int]:
        """The live memories at the end of its chain of replacements."""
        seen, latest, found = {memory_id}, [memory_id], []
        while latest:
            links = {
                link.other_id: link.other_standing
                for link in self.store.memories.relations(latest)
                if (link.link_type, link.direction) == ("supersedes", "outgoing")
                and link.other_id not in seen
            }
            seen.update(links)
            found += [key for key, standing in links.items() if standing in LIVE]
            latest = [key for key, standing in links.items() if standing not in LIVE]
        return found
