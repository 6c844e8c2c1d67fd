"""Gives a history to a memory that comes without one.

Ids are digests of content, so the same memory gets the same events in every clone.
"""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from robo_memory.model.events import IMPORTED, Event
from robo_memory.model.times import now
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import RETIRED, Scope

UNKNOWN_ACTOR = "unknown"
_COMPUTED = ("path_changed:", "path_missing:", "stale_unverified:")


class Usage(NamedTuple):
    uses: int = 0
    last_used_at: str | None = None


class Addition(NamedTuple):
    """An event that gives a memory anchors, evidence or a link."""

    kind: str
    payload: Json
    at: str | None = None
    number: int | None = None
    checked_at: str | None = None  # of evidence, whose payload then has the status found


class ImportedMemory(NamedTuple):
    uid: str
    scope: Scope
    fields: Json
    number: int | None = None
    actor: str = UNKNOWN_ACTOR
    created_at: str | None = None
    verified_at: str | None = None
    standing: str = "provisional"
    reason: str | None = None
    additions: Sequence[Addition] = ()
    usage: Usage = Usage()

    @property
    def payload(self) -> Json:
        return self.fields | {"scope": self.scope, "anchors": []}

    def events(self, known: Event | None = None) -> list[Event]:
        """`known` is the event that recorded this memory, if it has been met before."""
        birth = known or self._birth()
        later = [event for addition in self.additions for event in _added(birth, addition)]
        return [birth, *later, *self._standing(birth, is_known=known is not None)]

    def _birth(self) -> Event:
        at = self.created_at or self.verified_at or now()
        birth = Event("", self.uid, "recorded", self.actor, at, 1, (), None, self.payload, {})
        return _named(birth._replace(origin=IMPORTED, number=self.number))

    def _standing(self, birth: Event, *, is_known: bool) -> Iterator[Event]:
        at = max(birth.at, self.verified_at or "")
        if self.standing == "active":
            yield _after(birth, 4, "confirmed", at, {"anchors": []}, self.reason)
        elif self.standing != "provisional" and at > (self.created_at or birth.at):
            yield _after(birth, 4, "confirmed", at, {"anchors": []})
        # Drift or age that another tool saw is not news to a store that has the memory.
        is_computed_here = is_known and (self.reason or "").startswith(_COMPUTED)
        if self.standing in RETIRED:
            yield _after(birth, 5, "retired", at, {"status": self.standing}, self.reason)
        elif self.standing == "needs_review" and not is_computed_here:
            yield _after(birth, 5, "flagged", at, {}, self.reason)


def _added(birth: Event, addition: Addition) -> Iterator[Event]:
    kind, payload, at, number, checked_at = addition
    if checked_at is None:
        yield _after(birth, 2, kind, at or birth.at, payload)._replace(number=number)
        return
    unchecked = {key: value for key, value in payload.items() if key != "status"}
    added = _after(birth, 2, kind, at or birth.at, unchecked)
    yield added._replace(number=number)
    result = {"evidence": added.id, "status": payload["status"]}
    yield _after(added, 3, "evidence_checked", checked_at, result)


def _after(
    parent: Event, clock: int, kind: str, at: str, payload: Json, reason: str | None = None
) -> Event:
    """Clocks are fixed by kind, so an event is the same whichever others its source held."""
    content = parent.uid, kind, parent.actor, at, clock, (parent.id,), reason, payload
    return _named(Event("", *content, extra={}, origin=IMPORTED))


def _named(event: Event) -> Event:
    return event._replace(id=digest(event[1:9])[:24])


_canonical = json.JSONEncoder(sort_keys=True).encode


def digest(content: object) -> str:
    return sha256(_canonical(content).encode()).hexdigest()


def uid_for(*identity: object) -> str:
    return "m" + digest(identity)[:15]


def wording(statement: str) -> str:
    """The same after copying has changed its spaces, or how its accents are composed."""
    return " ".join(unicodedata.normalize("NFC", statement).split())


class Namer:
    """Gives uids to the memories of one robo-cortex store or export, whatever their numbers."""

    def __init__(self) -> None:
        self._twins: dict[tuple[str, ...], dict[int, int]] = {}

    def uid(self, scope: Scope, number: int | None, created_at: str | None, fields: Json) -> str:
        if number is None or created_at is None:
            return uid_for(scope, number, created_at, fields)
        identity = scope, created_at, wording(fields["statement"])
        twins = self._twins.setdefault(identity, {})
        return uid_for(*identity, twins.setdefault(number, len(twins)))
