"""Combines exports: by their events where lines have a uid, and by their ids where not."""

from collections.abc import Callable, Iterable, Sequence

from robo_memory.exchange.imported import ImportedMemory, Usage, wording
from robo_memory.exchange.lines import line_of, plain_line_of
from robo_memory.exchange.parsing import FORMER_ID, Arrival, History
from robo_memory.model.events import Event, in_order
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import CONFIDENCES, FIRST_NUMBER, RETIRED, SCOPES, Scope


def merged(arrivals: Sequence[Arrival], warn: Callable[[str], None], *, by_id: bool) -> list[Json]:
    histories = _joined(each.memory for each in arrivals if isinstance(each.memory, History))
    contest = _Contest(warn, by_id)
    for _, memory, former_id in arrivals:
        if isinstance(memory, History):
            continue
        if known := histories.get((memory.scope, memory.uid)):
            histories[known.scope, known.uid] = _with_draft(known, memory)
        else:
            contest.enter(memory, former_id or memory.number)
    lines = [line_of(each.events, each.usage) for each in histories.values()] + contest.lines()
    return [
        line
        for scope in SCOPES
        for line in _renumbered([each for each in lines if each["scope"] == scope], scope, warn)
    ]


def _joined(histories: Iterable[History]) -> dict[tuple[str, str], History]:
    joined: dict[tuple[str, str], History] = {}
    for history in histories:
        key = history.scope, history.uid
        known = joined.get(key)
        joined[key] = _with(known, history.events, history.usage) if known else history
    return joined


def _with_draft(known: History, draft: ImportedMemory) -> History:
    birth = next(event for event in in_order(known.events) if event.kind == "recorded")
    return _with(known, draft.events(birth), draft.usage)


def _with(known: History, events: list[Event], usage: Usage) -> History:
    seen = {event.id for event in known.events}
    most_used = max(known.usage, usage, key=lambda each: (each.uses, each.last_used_at or ""))
    news = [
        event._replace(number=known.number) if event.kind == "recorded" else event
        for event in events
        if event.id not in seen
    ]
    return known._replace(events=known.events + news, usage=most_used)


class _Contest:
    """Keeps the best version of each memory that has no uid."""

    def __init__(self, warn: Callable[[str], None], by_id: bool) -> None:
        self._warn, self._by_id = warn, by_id
        self._entries: list[tuple[ImportedMemory, int | None]] = []
        self._places: dict[tuple[object, ...], int] = {}

    def enter(self, draft: ImportedMemory, first_id: int | None) -> None:
        marks = self._marks(draft, first_id)
        place = next((self._places[mark] for mark in marks if mark in self._places), None)
        if place is None:
            place = len(self._entries)
            self._entries.append((draft, first_id))
        else:
            self._entries[place] = self._winner(self._entries[place][0], draft), first_id
        self._places.update(dict.fromkeys(marks, place))

    def lines(self) -> list[Json]:
        return [
            plain_line_of(draft) | ({} if first_id == draft.number else {FORMER_ID: first_id})
            for draft, first_id in self._entries
        ]

    def _marks(self, draft: ImportedMemory, number: int | None) -> list[tuple[object, ...]]:
        """Lines that have a mark in common are one memory."""
        if number is None:
            return [(draft.uid,)]
        if self._by_id:
            return [(draft.scope, number)]
        signs = {"statement": wording(draft.fields["statement"]), "time": draft.created_at}
        return [(draft.scope, number, *sign) for sign in signs.items() if sign[1]]

    def _winner(self, held: ImportedMemory, rival: ImportedMemory) -> ImportedMemory:
        winner, loser = (rival, held) if _rank(rival) > _rank(held) else (held, rival)
        if loser.fields["statement"] != winner.fields["statement"]:
            self._warn(f"memory {held.number} is no longer worded: {loser.fields['statement']}")
        return winner._replace(number=held.number)


def _rank(draft: ImportedMemory) -> tuple[int, str, bool, str]:
    confidence = CONFIDENCES.index(draft.fields["confidence"])
    return confidence, draft.created_at or "", draft.standing in RETIRED, draft.verified_at or ""


def _renumbered(lines: list[Json], scope: Scope, warn: Callable[[str], None]) -> list[Json]:
    """In order, with no id used twice. The first to have an id keeps it."""
    for line, old in _make_distinct([e for e in lines if e["id"] or "uid" in e], scope):
        if "uid" not in line:
            line.setdefault(FORMER_ID, old)
            warn(f"different memories have id {old}: both are kept, and one is now {line['id']}")
    lines = sorted(lines, key=lambda line: (line["id"] is None, line["id"] or 0))
    _make_distinct([item for line in lines for item in line.get("evidence", ())], scope)
    return lines


def _make_distinct(items: list[Json], scope: Scope) -> list[tuple[Json, int]]:
    """Returns the items that got a new id, each with its old one."""
    highest = max([FIRST_NUMBER[scope] - 1, *(item["id"] for item in items)])
    taken, changed = {0}, []
    for item in items:
        if item["id"] in taken:
            changed.append((item, item["id"]))
            item["id"] = highest = highest + 1
        taken.add(item["id"])
    return changed
