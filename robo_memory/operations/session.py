"""The operations on sessions."""

import json
from collections.abc import Sequence

from robo_memory import config
from robo_memory.errors import NotFoundError, RoboCortexError, ValidationError
from robo_memory.model import fields
from robo_memory.model.types import Json
from robo_memory.model.work import Session
from robo_memory.text.decoding import Line
from robo_memory.work import artifacts, views
from robo_memory.work.board import Board
from robo_memory.work.ledger import Ledger
from robo_memory.work.sessions import SessionBook
from robo_memory.workspace.workspace import Workspace

_BRIEF_TOKENS = 1200
_MAX_IN_A_BATCH = 100
_MAX_ON_A_PAGE = 500
# Claude Code cuts a tool's result at 25,000 tokens.
_PAGE_CHARACTERS = 60_000


def ledger_of(workspace: Workspace) -> Ledger:
    if not (workspace.repository and workspace.has_store("repo")):
        raise NotFoundError(
            "there are no sessions or tasks yet", "use `roco session start` or `roco task add`"
        )
    return Ledger(workspace.store("repo"), workspace.actor)


def attendance_of(workspace: Workspace) -> SessionBook:
    return SessionBook(ledger_of(workspace), workspace.repository.worktree_name)


def session_name(given: object) -> str | None:
    given = config.session() if given is None else given
    return None if given is None else fields.label("session", given)


def start(workspace: Workspace, name: str | None) -> Json:
    name = session_name(name)
    with workspace.writing(workspace.store("repo", create=True)):
        attendance = attendance_of(workspace)
        session, existed, closed = attendance.start(name)
        names = [each.name for each in closed]
        return views.session(attendance, session) | {"rejoined": existed, "closed": names}


def brief_text(workspace: Workspace) -> str:
    """The session has started by now, so nothing here may fail."""
    from robo_memory.operations.brief import brief

    try:
        return str(brief(workspace, _BRIEF_TOKENS)["text"])
    except RoboCortexError as error:
        workspace.warn(f"there is no brief: {error.message}")
        return ""


def end(workspace: Workspace, name: str | None, summary: str | None) -> Json:
    summary = None if summary is None else fields.required_text("summary", summary)
    attendance = attendance_of(workspace)
    with workspace.writing(attendance.ledger.store):
        session = attendance.find(session_name(name))
        summary_id = _summary_memory(workspace, session, summary) if summary else None
        if attendance.seat(session) is None:
            workspace.warn(f"{workspace.actor} had not joined session {session.name} here")
        session = attendance.leave(session)
        return views.session(attendance, session) | {"summary_id": summary_id}


def _summary_memory(workspace: Workspace, session: Session, summary: str) -> int:
    from robo_memory.operations.record import NewMemory, record

    most = fields.MAX_CHARACTERS["statement"]
    words = " ".join(summary.split())
    statement = words if len(words) <= most else f"{words[: most - 3].rsplit(' ', 1)[0]}..."
    new = NewMemory(
        type="session_summary",
        statement=statement,
        why_it_matters=f"Session {session.name}",
        importance=4,
        details=summary if statement != summary else None,
        private=True,
    )
    return record(workspace, new)["id"]


def listing(workspace: Workspace, *, everything: bool) -> Json:
    if not (workspace.repository and workspace.has_store("repo")):
        return {"data": [], "meta": workspace.meta()}
    attendance = attendance_of(workspace)
    found = attendance.ledger.all(Session, **({} if everything else {"status": "open"}))
    data = [views.session(attendance, each) for each in found]
    return {"data": data, "meta": workspace.meta()}


def put(workspace: Workspace, name: str | None, lines: Sequence[Line]) -> Json:
    """All are written, or none is."""
    if not 1 <= len(lines) <= _MAX_IN_A_BATCH:
        raise ValidationError(
            f"a batch holds from 1 to {_MAX_IN_A_BATCH} artifacts", "give each a name and a text"
        )
    wanted = [_checked(line, is_alone=len(lines) == 1) for line in lines]
    if len({each.name for each in wanted}) < len(wanted):
        raise ValidationError("an artifact is named twice in the batch", "keep its last version")
    attendance = attendance_of(workspace)
    with workspace.writing(attendance.ledger.store):
        session = attendance.for_writing(session_name(name))
        written = [artifacts.put(attendance.ledger, session, each) for each in wanted]
    data = [{"name": a.name, "kind": a.kind, "revision": a.trail.revision} for a in written]
    return {"session": session.name, "data": data}


def _checked(line: Line, *, is_alone: bool) -> artifacts.Put:
    try:
        return artifacts.checked_put(line.fields())
    except ValidationError as error:
        place = "" if is_alone else f"line {line.number}: "
        raise type(error)(place + error.message, error.hint) from None


def get(workspace: Workspace, name: str | None, artifact: str, revision: object) -> Json:
    attendance = attendance_of(workspace)
    session = attendance.find(session_name(name))
    found = artifacts.get(attendance.ledger, session, fields.label("name", artifact), revision)
    return {"session": session.name} | views.artifact(found)


def resume(workspace: Workspace, name: str | None, cursor: str | None, page_size: object) -> Json:
    from robo_memory.work.resuming import READ_TO_THE_END, Position, Snapshot, reopened

    size = fields.whole_number("the page size", page_size, 1, _MAX_ON_A_PAGE)
    attendance = attendance_of(workspace)
    ledger = attendance.ledger
    with ledger.store.read_transaction():
        session = attendance.find(session_name(name))
        if cursor is None:
            seat = attendance.seat(session)
            position = Position(ledger.clock(), seat.checkpoint if seat else 0, 0)
            snapshot = Snapshot(attendance, session, position.clock)
        else:
            snapshot, position = reopened(attendance, session, cursor)
        if position.offset == READ_TO_THE_END:
            raise ValidationError("that snapshot is read", "give it to `roco session checkpoint`")
        parts = {
            "artifacts": list(map(views.artifact, snapshot.artifacts)),
            "tasks": views.tasks(Board(ledger), snapshot.tasks, as_of=position.clock),
            "changes": list(map(views.happening, snapshot.happenings(position.since))),
        }
    entries = [(part, entry) for part in parts for entry in parts[part]]
    page = _page(entries[position.offset : position.offset + size])
    reached = position.offset + len(page)
    has_more = reached < len(entries)
    onward = snapshot.cursor(position._replace(offset=reached if has_more else READ_TO_THE_END))
    return {
        "session": session.name,
        "status": session.status,
        **{part: [entry for owner, entry in page if owner == part] for part in parts},
        "never_recorded": snapshot.never_recorded(),
        "remaining": len(entries) - reached,
        "cursor": onward if has_more else None,
        "snapshot": None if has_more else onward,
    }


def _page(entries: list[tuple[str, Json]]) -> list[tuple[str, Json]]:
    characters = 0
    for count, (_, entry) in enumerate(entries):
        characters += len(json.dumps(entry, ensure_ascii=False))
        if count and characters > _PAGE_CHARACTERS:
            return entries[:count]
    return entries


def checkpoint(workspace: Workspace, name: str | None, snapshot: str) -> Json:
    from robo_memory.work.resuming import READ_TO_THE_END, reopened

    attendance = attendance_of(workspace)
    with workspace.writing(attendance.ledger.store):
        session = attendance.find(session_name(name))
        _, position = reopened(attendance, session, snapshot)
        if position.offset != READ_TO_THE_END:
            raise ValidationError(
                "that snapshot has not been read to the end",
                f"go on with `roco session resume --cursor {snapshot}`",
            )
        seat = attendance.seat(session)
        is_later = seat is None or position.clock > seat.checkpoint
        if is_later:
            attendance.sit(session, "caught_up", checkpoint=position.clock)
    return {"session": session.name, "actor": workspace.actor, "moved": is_later}
