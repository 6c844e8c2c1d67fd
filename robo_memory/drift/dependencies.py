"""A memory that rests on one that drifted or was retired needs review too."""

from collections.abc import Callable, Collection

from robo_memory.model.vocabulary import LIVE
from robo_memory.store.memories import Dependency
from robo_memory.store.store import Store


def inherited_doubts(
    store: Store, memory_ids: Collection[int], drifted_among: Callable[[set[int]], Collection[int]]
) -> dict[int, list[str]]:
    """For each memory in doubt, the reasons, which name the memory that it comes through."""
    resting_on = _reachable(store, memory_ids)
    if not resting_on:
        return {}
    retired = {key: each[0].other_standing for key, each in resting_on.items()}
    retired = {key: standing for key, standing in retired.items() if standing not in LIVE}
    sources = dict.fromkeys(drifted_among(resting_on.keys() - retired.keys()), "drifted") | retired
    reasons: dict[int, list[str]] = {}
    # Doubt spreads outwards, and passes through each memory once, so a cycle cannot feed itself.
    waiting = [(key, key) for key in sorted(sources)]
    for key, source in waiting:
        cause = sources.get(key, "needs_review")
        for link in resting_on.get(key, ()):
            if link.memory_id == source:
                continue
            if link.memory_id not in reasons and link.memory_id not in sources:
                waiting.append((link.memory_id, source))
            reasons.setdefault(link.memory_id, []).append(f"{link.link_type}:{key} ({cause})")
    return {key: reasons[key] for key in memory_ids if key in reasons}


def _reachable(store: Store, memory_ids: Collection[int]) -> dict[int, list[Dependency]]:
    """The links that lead on from these memories, by the memory that they lead to."""
    resting_on: dict[int, list[Dependency]] = {}
    seen, frontier = set(memory_ids), set(memory_ids)
    while frontier:
        links = store.memories.dependencies(frontier)
        for link in links:
            resting_on.setdefault(link.other_id, []).append(link)
        frontier = {link.other_id for link in links if link.other_standing in LIVE} - seen
        seen |= frontier
    return resting_on
