"""Adds the memories that were read from a file to the stores."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from functools import partial

from robo_memory.errors import NotAGitRepoError, PolicyError, RoboCortexError, ValidationError
from robo_memory.exchange.checking import checked_event
from robo_memory.exchange.imported import ImportedMemory
from robo_memory.exchange.importers import agentroots, local_agent_context, records, signac
from robo_memory.exchange.parsing import Arrival, History, Reading, read_export
from robo_memory.exchange.saving import Path, is_database, text_of
from robo_memory.model.events import FORGOTTEN, IMPORTED, Event, in_order, next_event
from robo_memory.model.fold import fold, is_approved
from robo_memory.model.progress import counting
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import SCOPES
from robo_memory.store import foreign
from robo_memory.store.store import Store
from robo_memory.workspace import views
from robo_memory.workspace.migration import robo_cortex_drafts
from robo_memory.workspace.policy import action_of, missing_grant, promotion_obstacle
from robo_memory.workspace.sharing import keep_shared
from robo_memory.workspace.workspace import Workspace

_OUTCOMES = ("imported", "updated", "unchanged")


def import_memories(workspace: Workspace, source: bytes | Path, *, dry_run: bool) -> Json:
    reading, about = _read(workspace, source)
    return take_in(workspace, reading, dry_run=dry_run) | about | {"meta": dict(workspace.meta())}


def _is_database(path: str) -> bool:
    return os.access(path, os.R_OK) and is_database(path)


def _read(workspace: Workspace, source: bytes | Path) -> tuple[Reading, Json]:
    if not isinstance(source, bytes) and os.path.isdir(source):
        reading = signac.read_workspace(os.fspath(source), workspace.warn)
        return reading, _about("signac", [("job", "experiment")] * len(reading.arrivals))
    if not isinstance(source, bytes) and _is_database(os.fspath(source)):
        return _read_database(workspace, os.fspath(source))
    text, name = text_of(source)
    if records.holds_records(text):
        reading, types = records.read_records(text, workspace.warn)
        return reading, _about("records", types)
    return read_export(text, name, workspace.warn), _about("export", [])


def _about(source: str, types: Iterable[tuple[str, str]]) -> Json:
    """`types` has each memory's type there, and here."""
    pairs = Counter(types)
    counts = [{"from": old, "to": new, "count": pairs[old, new]} for old, new in sorted(pairs)]
    return {"source": source, "types": counts}


def _read_database(workspace: Workspace, path: str) -> tuple[Reading, Json]:
    tool, tables = foreign.read_database(os.path.realpath(path))
    if tool == foreign.ROBO_CORTEX:
        rows, drafts = tables["memory"], robo_cortex_drafts(workspace, tables, None)
    elif tool == foreign.AGENTROOTS:
        rows, drafts = tables["records"], agentroots.drafts(tables, workspace.warn)
    else:
        rows, drafts = tables["memories"], local_agent_context.drafts(tables, workspace.warn)
    types = [(str(r["type"]), d.fields["type"]) for r, d in zip(rows, drafts, strict=True)]
    arrivals = [Arrival(row, draft) for row, draft in enumerate(drafts, 1)]
    return Reading(arrivals, []), _about(tool, types)


def take_in(workspace: Workspace, reading: Reading, *, dry_run: bool) -> Json:
    """No store commits until every one has been written to."""
    rejections: list[tuple[int, RoboCortexError]] = list(reading.rejections)
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        for store, arrivals in _destinations(workspace, reading, rejections, stack, dry_run):
            if not dry_run:
                stack.enter_context(workspace.writing(store))
            intake = _Intake(workspace, store, arrivals)
            counts += intake.outcomes()
            rejections += intake.rejections
            if not dry_run:
                intake.save()
                if intake.touched and store.scope == "repo":
                    store.afterwards(partial(keep_shared, workspace, intake.touched))
    failed = [dict(views.rejected(*each)) for each in sorted(rejections, key=lambda each: each[0])]
    return {name: counts[name] for name in _OUTCOMES} | {"failed": failed, "dry_run": dry_run}


def _destinations(
    workspace: Workspace,
    reading: Reading,
    rejections: list[tuple[int, RoboCortexError]],
    stack: ExitStack,
    dry_run: bool,
) -> list[tuple[Store, list[Arrival]]]:
    found = []
    for scope in SCOPES:
        if not (arrivals := [each for each in reading.arrivals if each.memory.scope == scope]):
            continue
        try:
            if dry_run and workspace.place(scope) and not workspace.has_store(scope):
                found.append((stack.enter_context(closing(Store.scratch(scope))), arrivals))
            else:
                found.append((workspace.store(scope, create=True), arrivals))
        except (NotAGitRepoError, ValidationError) as error:
            if len(arrivals) == len(reading.arrivals):
                raise
            rejections += [(each.line, error) for each in arrivals]
    return found


class _Intake:
    """What one store lacks of the memories that have arrived."""

    def __init__(self, workspace: Workspace, store: Store, arrivals: Sequence[Arrival]) -> None:
        self._workspace, self._store = workspace, store
        self.rejections: list[tuple[int, RoboCortexError]] = []
        numbers = (
            each.memory.number for each in arrivals if isinstance(each.memory, ImportedMemory)
        )
        self._numbered = store.memories.get(filter(None, numbers))
        uids = [each.memory.uid for each in arrivals] + [m.uid for m in self._numbered.values()]
        self._held = store.log.histories(uids)
        self._arrived: dict[str, list[Event]] = {}
        self.touched: set[str] = set()
        self._usage: dict[str, tuple[int, str | None]] = {}
        for line, memory, _ in counting("Checking", arrivals):
            try:
                self._add(line, memory)
            except (PolicyError, ValidationError) as error:
                self.rejections.append((line, error))

    def outcomes(self) -> Counter[str]:
        return Counter(map(self._outcome, self._arrived))

    def save(self) -> None:
        added = self._store.append([event for events in self._arrived.values() for event in events])
        self.touched = {event.uid for event in added if self._held[event.uid]}
        self._store.local.adopt_usage(self._usage)
        if self._store.scope == "repo" and self._workspace.policy.guards_promotion:
            self._hold_back({event.uid for event in added})

    def _hold_back(self, uids: set[str]) -> None:
        """What was approved elsewhere, or in other words, must still meet this policy."""
        demotions = []
        for uid, history in self._store.log.histories(uids).items():
            state, before = fold(history), fold(self._held[uid])
            was_approved = before and state and before.memory.statement == state.memory.statement
            if was_approved and is_approved(self._held[uid]):
                continue
            if (
                state
                and is_approved(history)
                and (rule := promotion_obstacle(self._workspace, state))
            ):
                demotion = "edited", self._workspace.actor, rule.message, {"provisional": True}
                demotions.append(next_event(uid, history, *demotion))
        if self._store.append(demotions):
            self._workspace.warn(f"the policy keeps some of them provisional ({len(demotions)})")

    def _outcome(self, uid: str) -> str:
        if not (held := {event.id for event in self._held[uid]}):
            return "imported"
        return "unchanged" if all(each.id in held for each in self._arrived[uid]) else "updated"

    def _add(self, line: int, memory: History | ImportedMemory) -> None:
        events = memory.events if isinstance(memory, History) else self._events(line, memory)
        uid = events[0].uid
        if any(event.kind == FORGOTTEN for event in self._held[uid]):
            self._workspace.warn(f"line {line} is a memory that was forgotten here, and is skipped")
            return
        self._check_grant(self._held[uid], events)
        self._arrived.setdefault(uid, []).extend(events)
        if not self._held[uid]:
            self._usage[uid] = memory.usage

    def _check_grant(self, held: list[Event], arriving: list[Event]) -> None:
        if held and self._workspace.policy.protected_tags and (state := fold(held)):
            known = {event.id for event in held}
            is_change = any(
                event.id not in known
                and (event.kind == "recorded" or action_of(event.kind, event.payload))
                for event in arriving
            )
            if is_change and (refusal := missing_grant(self._workspace, state.memory, "import")):
                raise refusal

    def _events(self, line: int, draft: ImportedMemory) -> list[Event]:
        birth = self._known_birth(draft)
        if birth and birth.payload != draft.payload:
            self._workspace.warn(f"line {line} differs from memory {birth.uid}, whose text is kept")
        events = draft.events(birth)
        for event in events:
            checked_event(event.to_json(), draft.scope, IMPORTED)
        return events

    def _known_birth(self, draft: ImportedMemory) -> Event | None:
        events = self._held[draft.uid] or self._arrived.get(draft.uid, [])
        namesake = self._numbered.get(draft.number or 0)
        if not events and namesake and namesake.statement == draft.fields["statement"]:
            events = self._held[namesake.uid]
        return next((event for event in in_order(events) if event.kind == "recorded"), None)
