"""The JSON forms of sessions and tasks. Their keys are public, and none of them is a token."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from robo_memory.model.events import Event
from robo_memory.model.types import Json
from robo_memory.model.work import Artifact, Session, Task, TaskEvidence
from robo_memory.work.board import Board, has_expired, status_of
from robo_memory.work.sessions import SessionBook

if TYPE_CHECKING:
    from robo_memory.work.resuming import Happening


def session(attendance: SessionBook, found: Session) -> Json:
    return {
        "session": found.name,
        "status": found.status,
        "started_by": found.trail.created_by,
        "started_at": found.trail.created_at,
        "present": [seat.name for seat in attendance.present(found) if found.status == "open"],
    }


def artifact(found: Artifact) -> Json:
    return {
        "name": found.name,
        "kind": found.kind,
        "revision": found.trail.revision,
        "text": found.text,
        "task": found.task,
        "by": found.trail.updated_by,
        "at": found.trail.updated_at,
    }


def task(board: Board, found: Task) -> Json:
    return tasks(board, [found])[0]


def tasks(board: Board, found: Sequence[Task], as_of: int | None = None) -> list[Json]:
    waiting = board.waiting_on(found, as_of)
    owners = board.ledger.all(Session, uid=list({each.within for each in found if each.within}))
    names: dict[str | None, str] = {each.uid: each.name for each in owners}
    return [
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
        | ({"lease_lost_by": each.owner} if has_expired(each) else {})
        for each in found
    ]


def proof(found: TaskEvidence) -> Json:
    evidence = dict(found.evidence)
    facts, content = evidence.pop("facts", {}), evidence.pop("content", None)
    if "argv" in facts:
        evidence |= {"exit_status": facts["exit_status"], "output": content}
    elif content:
        evidence["cold_storage_content"] = content
    if "run" in facts:
        evidence["run"] = facts["run"]
    return {"status": "unverified"} | evidence | {"by": found.trail.created_by}


def action(event: Event) -> Json:
    told = {"kind": event.kind.partition("_")[2], "actor": event.actor, "at": event.at}
    return told | {key: event.payload[key] for key in ("fence", "note") if event.payload.get(key)}


def happening(found: "Happening") -> Json:
    item = found.item
    subject = {"task": item.number} if isinstance(item, Task) else {"artifact": item.name}
    return subject | {"revision": found.revision} | action(found.event)
