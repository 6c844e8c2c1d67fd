"""These functions build the results for sessions and tasks. None of them shows a token."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import cast

from robo_memory import results
from robo_memory.model.events import Event
from robo_memory.model.types import Json, provenance
from robo_memory.model.work import Artifact, Session, Task, TaskEvidence
from robo_memory.work.board import Board, has_expired, status_of
from robo_memory.work.resuming import ItemChange
from robo_memory.work.sessions import SessionBook


def session(book: SessionBook, found: Session) -> results.Session:
    return {
        "session": found.name,
        "status": found.status,
        "started_by": found.trail.created_by,
        "started_at": found.trail.created_at,
        "present": [each.name for each in book.present(found) if found.status == "open"],
    }


def artifact(found: Artifact) -> results.Artifact:
    return {
        "name": found.name,
        "kind": found.kind,
        "revision": found.trail.revision,
        "text": found.text,
        "task": found.task,
        "by": found.trail.updated_by,
        "at": found.trail.updated_at,
    }


def task(board: Board, found: Task) -> results.Task:
    return tasks(board, [found])[0]


def tasks(board: Board, found: Sequence[Task], as_of: int | None = None) -> list[results.Task]:
    waiting = board.waiting_on(found, as_of)
    owners = board.ledger.all(Session, uid=list({each.within for each in found if each.within}))
    names: dict[str | None, str] = {each.uid: each.name for each in owners}
    rows: list[results.Task] = [
        {
            "id": each.number,
            "title": each.title,
            "status": status_of(each),
            "revision": each.trail.revision,
            "key": each.name,
            "session": names.get(each.within),
            "parent": each.parent,
            "depends_on": each.depends_on,
            "waiting_on": waiting[each.number],
            "owner": None if has_expired(each) else each.owner,
            "fence": each.fence,
            "expires_at": each.expires_at,
            "note": each.note,
            "details": each.details,
            "paths": each.paths,
        }
        for each in found
    ]
    for row, each in zip(rows, found, strict=True):
        if has_expired(each):
            row["lease_lost_by"] = each.owner
    return rows


def evidence(found: TaskEvidence, check: Mapping[str, object]) -> results.TaskEvidence:
    shown: Json = {"status": "unverified"} | found.evidence
    facts, content = shown.pop("facts", {}), shown.pop("content", None)
    shown["provenance"] = provenance(shown["kind"], shown["status"], facts)
    if "argv" in facts:
        shown |= {"exit_status": facts["exit_status"], "output": content}
    elif content:
        shown["cold_storage_content"] = content
    if "run" in facts:
        shown["run"] = facts["run"]
    return cast("results.TaskEvidence", shown | {"by": found.trail.created_by, **check})


def history_entry(event: Event) -> results.WorkHistoryEntry:
    entry = {"kind": event.kind.partition("_")[2], "actor": event.actor, "at": event.at}
    entry |= {key: event.payload[key] for key in ("fence", "note") if event.payload.get(key)}
    return cast("results.WorkHistoryEntry", entry)


def change(found: ItemChange) -> results.TaskChange | results.ArtifactChange:
    item, revision, event = found
    if isinstance(item, Task):
        return {"task": item.number, "revision": revision, **history_entry(event)}
    return {"artifact": item.name, "revision": revision, **history_entry(event)}
