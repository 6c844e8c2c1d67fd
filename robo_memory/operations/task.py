"""The operations on tasks."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from robo_memory.errors import NotFoundError, RoboCortexError, ValidationError
from robo_memory.model import fields
from robo_memory.model.types import Json
from robo_memory.model.work import TASK_STATUSES, UNFINISHED, Task, TaskEvidence
from robo_memory.operations.session import attendance_of, ledger_of, session_name
from robo_memory.text.durations import seconds_in
from robo_memory.work import views
from robo_memory.work.board import Board, status_of
from robo_memory.work.ledger import Ledger
from robo_memory.workspace.lookup import find
from robo_memory.workspace.workspace import Workspace

_MAX_REFERENCES = 200
_RECALLED_ITEMS, _RECALLED_TOKENS = 8, 1200


@contextmanager
def _changing(workspace: Workspace) -> Iterator[Board]:
    board = Board(ledger_of(workspace))
    with workspace.writing(board.ledger.store):
        yield board


def add(workspace: Workspace, given: Mapping[str, Any]) -> Json:
    key = None if given["key"] is None else fields.required_text("key", given["key"])
    described = {"details": None} | _described(workspace, given)
    described["title"] = fields.required_text("title", given["title"])
    needs = _at_most("dependencies", given["depends_on"])
    workspace.store("repo", create=True)
    with _changing(workspace) as board:
        attendance, name = attendance_of(workspace), session_name(given["session"])
        session = attendance.for_writing(name) if name or attendance.current() else None
        parent = None if given["parent"] is None else board.find(given["parent"])
        relations = {
            "parent": parent and parent.number,
            "depends_on": sorted({board.find(each).number for each in needs}),
        }
        within = parent.within if parent and not name else session and session.uid
        task, is_new = board.add(key, within, described | relations)
        return views.task(board, task) | {"created": is_new}


def edit(
    workspace: Workspace, reference: object, given: Mapping[str, Any], revision: object
) -> Json:
    changes, dropped = _described(workspace, given), given["drop_dependencies"]
    if not (changes or dropped):
        raise ValidationError("there is nothing to change", 'give a field, as in --title "..."')
    with _changing(workspace) as board:
        task, unwanted = board.find(reference, revision), {board.find(n).number for n in dropped}
        if unwanted:
            changes["depends_on"] = [n for n in task.depends_on if n not in unwanted]
        return views.task(board, board.edit(task, changes))


def _described(workspace: Workspace, given: Mapping[str, Any]) -> Json:
    found: Json = {}
    if given["title"] is not None:
        found["title"] = fields.required_text("title", given["title"])
    if given["details"] is not None:
        found["details"] = fields.text("details", given["details"])
    if given["cites"] is not None:
        cited = (find(workspace, each)[1].uid for each in _at_most("memories", given["cites"]))
        found["cites"] = list(dict.fromkeys(cited))
    if given["paths"] is not None:
        found["paths"] = [_from_top(workspace, each) for each in _at_most("paths", given["paths"])]
    return found


def _from_top(workspace: Workspace, path: str) -> str:
    """It need not exist yet, and whoever claims the task may stand in another folder."""
    from robo_memory.drift.targets import spellings_of

    file, mark, symbol = fields.required_text("ref", path).partition("::")
    spellings = spellings_of(file, workspace.repository)
    real = (each for each in spellings if os.path.exists(f"{workspace.repository.top}/{each}"))
    return (next(real, spellings[0]) or ".") + mark + symbol


def _at_most(what: str, values: Sequence[Any]) -> Sequence[Any]:
    if len(values) > _MAX_REFERENCES:
        raise ValidationError(
            f"{len(values)} {what} are more than {_MAX_REFERENCES}", "split the task"
        )
    return values


def listing(
    workspace: Workspace,
    status: str | None,
    session: str | None,
    limit: int | None,
    *,
    everything: bool,
    ready: bool,
) -> Json:
    status = fields.optional_choice("status", status, TASK_STATUSES)
    most = None if limit is None else fields.whole_number("limit", limit, 0)
    name = session_name(session)
    if not (workspace.repository and workspace.has_store("repo")):
        return {"data": [], "total": 0, "meta": workspace.meta()}
    board = Board(ledger_of(workspace))
    stored = TASK_STATUSES if everything or status else UNFINISHED
    with board.ledger.store.read_transaction():
        tasks = board.ready() if ready else board.ledger.all(Task, status=stored)
        if name:
            within = attendance_of(workspace).find(name).uid
            tasks = [task for task in tasks if task.within == within]
        tasks = [task for task in tasks if status in (None, status_of(task))]
        data = views.tasks(board, tasks[:most])
    return {"data": data, "total": len(tasks), "meta": workspace.meta()}


def show(workspace: Workspace, reference: object, *, verify: bool) -> Json:
    from robo_memory.operations.evidence.verify import look_again, status_now

    board = Board(ledger_of(workspace))
    task = board.find(reference)
    proofs = board.ledger.all(TaskEvidence, within=task.uid)
    if verify:
        made = look_again(workspace, [each.evidence for each in proofs])
        checks = [{"status": each.status, **each.findings} if each else {} for each in made]
    else:
        checks = [{"status": status_now(workspace, each.evidence)} for each in proofs]
    evidence = [views.proof(each) | check for each, check in zip(proofs, checks, strict=True)]
    return views.task(board, task) | {
        "children": [each.number for each in _children(board, task)],
        "evidence": evidence,
        "memories": _cited(workspace, task),
        "history": list(map(views.action, board.ledger.history(task))),
    }


def claim(
    workspace: Workspace, reference: object, lease: object, session: str | None, revision: object
) -> Json:
    seconds = seconds_in("the lease", lease, workspace.warn)
    with _changing(workspace) as board:
        wanted = _next(workspace, board, session) if reference is None else reference
        task = board.claim(board.find(wanted, revision), seconds)
        return views.task(board, task) | {"token": task.token}


def _next(workspace: Workspace, board: Board, session: str | None) -> int:
    name = session_name(session)
    within = attendance_of(workspace).find(name).uid if name else None
    for task in board.ready():
        if within in (None, task.within):
            return task.number
    raise NotFoundError("no task is ready", "`roco task list` shows what the others wait on")


def briefing(workspace: Workspace, claimed: Json) -> Json:
    """What its claimant should know. The task is theirs by now, so nothing here may fail."""
    try:
        return _briefing(workspace, claimed)
    except RoboCortexError as error:
        workspace.warn(f"its memories could not be looked up: {error.message}")
        return {"memories": [], "after": []}


def _briefing(workspace: Workspace, claimed: Json) -> Json:
    from robo_memory.operations.retrieve import Request, retrieve

    board = Board(ledger_of(workspace))
    task = board.find(claimed["id"])
    if task.token != claimed["token"] or status_of(task) != "claimed":
        workspace.warn("the lease of that earlier claim has ended; claim again under a new id")
    memories = _cited(workspace, task)
    with suppress(ValidationError):  # a title with no word to search for
        words = f"{task.title} {task.details or ''}"
        paths = [os.path.join(workspace.repository.top, path) for path in task.paths]
        budgets, known = (_RECALLED_ITEMS, _RECALLED_TOKENS), [each["id"] for each in memories]
        request = Request(words, paths, *budgets, False, False, False, known, may_wait=False)
        memories += map(dict, retrieve(workspace, request)["data"])
    before = board.ledger.all(Task, number=task.depends_on)
    return {
        "memories": memories,
        "after": [{"id": each.number, "title": each.title, "note": each.note} for each in before],
    }


def _cited(workspace: Workspace, task: Task) -> list[Json]:
    from robo_memory.operations.list import rows

    found = [
        (store, memory.id)
        for store in workspace.stores()
        for uid in task.cites
        for memory in store.memories.with_uid_prefix(uid, limit=1)
    ]
    return [row | {"cited": True} for _, row in rows(workspace, found)]


def renew(workspace: Workspace, reference: object, token: str, lease: object) -> Json:
    seconds = None if lease is None else seconds_in("the lease", lease, workspace.warn)
    with _changing(workspace) as board:
        return views.task(board, board.renew(board.held(reference, token), seconds))


def let_go(
    workspace: Workspace, reference: object, token: str, action: str, note: object, revision: object
) -> Json:
    check = fields.text if action == "released" else fields.required_text
    said = check("summary" if action == "done" else "reason", note)
    with _changing(workspace) as board:
        task = board.let_go(board.held(reference, token, revision), action, said)
        left = [each.number for each in _children(board, task) if each.status in UNFINISHED]
        if left and action == "done":
            workspace.warn(f"some of its subtasks are unfinished: {', '.join(map(str, left))}")
        return views.task(board, task)


def reopen(workspace: Workspace, reference: object, reason: str, revision: object) -> Json:
    reason = fields.required_text("reason", reason)
    with _changing(workspace) as board:
        return views.task(board, board.reopen(board.find(reference, revision), reason))


def cancel(workspace: Workspace, reference: object, reason: str, revision: object) -> Json:
    reason = fields.required_text("reason", reason)
    with _changing(workspace) as board:
        task = board.cancel(board.find(reference, revision), reason)
        unfinished = board.ledger.all(Task, status=UNFINISHED)
        if stuck := [str(each.number) for each in unfinished if task.number in each.depends_on]:
            workspace.warn(f"these tasks still wait on it: {', '.join(stuck)}")
        return views.task(board, task)


def attach_evidence(
    workspace: Workspace, reference: object, token: str, given: Mapping[str, Any]
) -> Json:
    from robo_memory.operations.evidence.add import NewEvidence, checked_evidence

    new = NewEvidence._make(map(given.get, NewEvidence._fields))
    return _prove(workspace, reference, token, checked_evidence(workspace, "repo", new))


def run_evidence(
    workspace: Workspace,
    reference: object,
    token: str,
    argv: Sequence[str],
    description: str | None,
    timeout: int,
) -> Json:
    from robo_memory.operations.evidence.run import run_as_evidence

    Board(ledger_of(workspace)).held(reference, token)
    evidence, *_ = run_as_evidence(workspace, argv, description, timeout, {})
    return _prove(workspace, reference, token, evidence)


def _prove(workspace: Workspace, reference: object, token: str, evidence: Json) -> Json:
    with _changing(workspace) as board:
        task = board.held(reference, token)
        holders = Ledger(board.ledger.store, task.owner or workspace.actor)
        proof = holders.add(TaskEvidence, "added", within=task.uid, evidence=evidence)
        task = holders.change(task, "backed")
        return {"task_id": task.number, "revision": task.trail.revision} | views.proof(proof)


def _children(board: Board, task: Task) -> list[Task]:
    return [each for each in board.ledger.all(Task) if each.parent == task.number]
