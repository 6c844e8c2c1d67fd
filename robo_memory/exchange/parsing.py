"""Reads the lines of an export, roco's or robo-cortex's, with the checks that `record` makes."""

from collections.abc import Callable
from typing import NamedTuple

from robo_memory.errors import ValidationError
from robo_memory.exchange.checking import checked_event
from robo_memory.exchange.dates import read_time
from robo_memory.exchange.imported import UNKNOWN_ACTOR, ImportedMemory, Namer, Usage
from robo_memory.exchange.lines import MORE_FIELDS, ROBO_CORTEX_KEYS, VERSION, VERSION_KEY
from robo_memory.model import fields
from robo_memory.model.events import IMPORTED, Event
from robo_memory.model.fold import summary
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import FIRST_NUMBER, LIVE, RETIRED, SCOPES, Scope
from robo_memory.text import secrets
from robo_memory.text.decoding import Line, each_json_line

FORMER_ID = "former_id"  # the id that a line had before a merge gave it another
_PLAIN_KEYS = {*ROBO_CORTEX_KEYS, *MORE_FIELDS, FORMER_ID}
_HIGHEST_NUMBER = {"repo": FIRST_NUMBER["global"] - 1, "global": 10**15}
_FROM_HISTORY = ("statement", "why_it_matters", "assumptions", "type", "confidence", "status")
_AS_NEW = "export it again, or remove its uid and history to take it as a new memory"


class History(NamedTuple):
    """A memory that comes with its events."""

    uid: str
    scope: Scope
    number: int | None
    events: list[Event]
    usage: Usage


class Arrival(NamedTuple):
    line: int
    memory: History | ImportedMemory
    former_id: int | None = None


class Reading(NamedTuple):
    arrivals: list[Arrival]
    rejections: list[tuple[int, ValidationError]]


def read_export(text: str, name: str, warn: Callable[[str], None]) -> Reading:
    reader, reading = _Reader(name, warn), Reading([], [])
    for line in each_json_line(text):
        try:
            reading.arrivals.append(reader.arrival(line))
        except ValidationError as error:
            reading.rejections.append((line.number, error))
    if not (reading.arrivals or reading.rejections):
        warn(f"{name} is empty")
    return reading


class _Reader:
    def __init__(self, name: str, warn: Callable[[str], None]) -> None:
        self._name, self._warn, self._namer = name, warn, Namer()

    def arrival(self, line: Line) -> Arrival:
        given = {key.strip().lower(): value for key, value in line.fields().items()}
        if fields.whole_number(VERSION_KEY, given.get(VERSION_KEY) or VERSION, 1) > VERSION:
            raise ValidationError("it was written by a newer roco", "upgrade roco")
        scope = fields.choice("scope", given.get("scope") or "repo", SCOPES)
        if given.get("uid") or given.get("history"):
            return Arrival(line.number, self._history(line.number, given, scope))
        draft = self._draft(given, scope)
        return Arrival(line.number, draft, _number(given.get(FORMER_ID), scope))

    def _history(self, line: int, given: Json, scope: Scope) -> History:
        events, number = _events(given, scope), _number(given.get("id"), scope)
        held = summary(events)
        if held is None:
            raise ValidationError("its history lacks the event that recorded it", _AS_NEW)
        if edited := _edited_by_hand(given, held):
            self._warn(
                f"{self._name}, line {line}: its history was used, and gives another"
                f" {', '.join(edited)}; change a memory with `roco edit` or `roco status`"
            )
        numbers = _evidence_numbers(given, scope)
        numbered = [
            event._replace(number=number if event.kind == "recorded" else numbers.get(event.id))
            for event in events
        ]
        return History(events[0].uid, scope, number, numbered, _usage(given))

    def _draft(self, given: Json, scope: Scope) -> ImportedMemory:
        if not given.get("statement"):
            raise ValidationError("it has no statement", 'give each memory a "statement"')
        values = checked_fields(given)
        fields.check_scope_rules(scope, values.get("assumptions"), False)
        number = _number(given.get("id"), scope)
        created_at = read_time("created_at", given.get("created_at"))
        draft = ImportedMemory(
            uid=self._namer.uid(scope, number, created_at, values),
            scope=scope,
            fields=values,
            number=number,
            actor=fields.text("actor", given.get("created_by")) or UNKNOWN_ACTOR,
            created_at=created_at,
            verified_at=read_time("last_verified_at", given.get("last_verified_at")),
            standing=fields.choice("status", given.get("status") or "provisional", LIVE + RETIRED),
            reason=fields.text("reason", given.get("status_reason")),
            usage=_usage(given),
        )
        for key in sorted(given.keys() - _PLAIN_KEYS):
            advice = "; `roco record --batch` takes anchors" if key in ("path", "paths") else ""
            self._warn(f"{self._name}: the key {secrets.redact(key)[:40]!r} was ignored{advice}")
        return draft


def checked_fields(given: Json) -> Json:
    """As `record` stores them."""
    values = fields.DEFAULTS | fields.checked(given)
    return {name: value for name, value in values.items() if value}


def _events(given: Json, scope: Scope) -> list[Event]:
    history = given.get("history")
    if not (history and isinstance(history, list)):
        raise ValidationError("it has a uid but no history", _AS_NEW)
    events = {}
    for each in history:
        event = _event(each, scope)
        if event.uid != str(given.get("uid")).strip().lower():
            raise ValidationError("its history is that of another uid", _AS_NEW)
        events[event.id] = event
    return list(events.values())


def _event(given: object, scope: Scope) -> Event:
    if not isinstance(given, dict):
        raise ValidationError("its history holds something that is no event", _AS_NEW)
    try:
        return checked_event(given, scope, IMPORTED)
    except ValidationError:
        # Programs that rewrite JSON, such as PowerShell, respell its times and numbers.
        at = read_time("an event's time", given.get("at"))
        clock = fields.whole_number("an event's clock", given.get("clock"), 1)
        return checked_event(given | {"at": at, "clock": clock}, scope, IMPORTED)


def _edited_by_hand(given: Json, held: Json) -> list[str]:
    def loosely(value: object) -> str:
        return str(value or "").strip().lower()

    return [
        key for key in _FROM_HISTORY if key in given and loosely(given[key]) != loosely(held[key])
    ]


def _evidence_numbers(given: Json, scope: Scope) -> dict[str, int | None]:
    items = given.get("evidence")
    return {
        str(item.get("uid")): _number(item.get("id"), scope)
        for item in (items if isinstance(items, list) else ())
        if isinstance(item, dict)
    }


def _number(value: object, scope: Scope) -> int | None:
    """None for one that cannot be kept, since it would be taken for the other store's."""
    if value is None or value == "":
        return None
    number = fields.whole_number("id", value, 0, _HIGHEST_NUMBER["global"])
    return number if 0 < number <= _HIGHEST_NUMBER[scope] else None


def _usage(given: Json) -> Usage:
    uses = fields.whole_number("use_count", given.get("use_count") or 0, 0)
    return Usage(uses, read_time("last_used_at", given.get("last_used_at")))
