"""An anchor is noisy if its code keeps changing while its memory's words stay true."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from robo_memory.drift.anchor_check import CHANGED, reason_for
from robo_memory.model.events import Event, in_order
from robo_memory.model.types import Anchor, Memory
from robo_memory.store.store import Store

NOISY_FROM = 3  # alarms


class Noise(NamedTuple):
    memory: Memory
    anchor: Anchor
    confirmations: int  # of new code, since the statement was last written
    alarms: int  # changes that were confirmed, or were committed under a flag
    watches: list[Anchor]  # of the memory


def noises(store: Store, since: str = "") -> list[Noise]:
    """Return the anchors of live memories that have raised an alarm, the noisiest first."""
    notes, drifts = store.gate_notes.by_memory(), store.local.drifts()
    alarmed = {*notes, *drifts, *store.memories.confirmed()}
    anchors = store.memories.anchors(alarmed, live=True, watches=True)
    memories = store.memories.get(anchors)
    histories = store.log.histories(memory.uid for memory in memories.values())
    found = []
    for key, memory in memories.items():
        history = in_order(histories[memory.uid])
        start = max([since, *(event.at for event in history if is_rewording(event))])
        confirmed = Counter(_confirmed_anchors(history, start))
        passed = [note for note in notes.get(key, ()) if not note.blocked]
        watches = [each for each in anchors[key] if each.watched_name]
        for anchor in (each for each in anchors[key] if not each.watched_name):
            reason = reason_for(anchor, CHANGED)
            # The hook and a later command may both have seen one change, so these do not add up.
            seen = (
                {it.head for it in each if it.at > start and reason in str(it.reason).split("; ")}
                for each in (passed, drifts.get(key, ()))
            )
            if alarms := max(confirmed[anchor.id], *map(len, seen)):
                found.append(Noise(memory, anchor, confirmed[anchor.id], alarms, watches))
    return sorted(found, key=lambda each: (-each.alarms, -each.confirmations, each.memory.id))


def is_rewording(event: Event) -> bool:
    return event.kind == "edited" and "statement" in event.payload


def verified_by(event: Event) -> set[tuple[str, str]]:
    """Return each anchor's id with each fingerprint that the event vouches for."""
    anchors = map(Anchor.from_json, event.payload.get("anchors", ()))
    return {(anchor.id, each.fingerprint) for anchor in anchors for each in anchor.versions}


def _confirmed_anchors(history: Sequence[Event], start: str) -> Iterator[str]:
    known: set[tuple[str, str]] = set()
    for event in history:
        if event.kind in ("recorded", "edited", "confirmed", "anchored"):
            new = verified_by(event) - known
            known |= new
            if event.kind == "confirmed" and event.at > start:
                yield from {key for key, _ in new}
