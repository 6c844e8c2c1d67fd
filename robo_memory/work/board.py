"""One agent at a time works on a task, under a lease."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from robo_memory.errors import (
    ConflictError,
    IllegalTransitionError,
    LeaseError,
    NotFoundError,
    ValidationError,
)
from robo_memory.model import fields
from robo_memory.model.lifecycle import expect_revision
from robo_memory.model.times import in_seconds, now
from robo_memory.model.vocabulary import TaskStatus
from robo_memory.model.work import UNFINISHED, Task
from robo_memory.work.ledger import Ledger

LeaseEnding = Literal["released", "blocked", "done"]
_NO_LEASE = {"token": None, "expires_at": None}


class TaskDefinition(NamedTuple):
    details: str | None
    title: str
    cites: list[str]
    paths: list[str]
    parent: int | None
    depends_on: list[int]


def status_of(task: Task) -> TaskStatus:
    return "open" if has_expired(task) else task.status


def has_expired(task: Task) -> bool:
    return task.status == "claimed" and (task.expires_at or "") <= now()


class Board:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger

    def find(self, reference: object, expected_revision: object = None) -> Task:
        number = fields.whole_number("a task's id", str(reference).removeprefix("#"), 1)
        if (task := self.ledger.one(Task, number=number)) is None:
            raise NotFoundError(f"there is no task {number}", "`roco task list --all` shows them")
        if expected_revision is not None:
            history = self.ledger.history(task)
            expect_revision(f"task {number}", expected_revision, history, _show_command(task))
        return task

    def waiting_on(self, tasks: Sequence[Task], as_of: int | None = None) -> dict[int, list[int]]:
        needed = self.ledger.all(Task, number=[n for task in tasks for n in task.depends_on])
        if as_of is not None:
            needed = [self.ledger.as_of(each, as_of) for each in needed]
        done = {each.number for each in needed if each.status == "done"}
        return {task.number: [n for n in task.depends_on if n not in done] for task in tasks}

    def ready(self) -> list[Task]:
        unfinished = self.ledger.all(Task, status=UNFINISHED)
        free = [task for task in unfinished if status_of(task) == "open"]
        waiting = self.waiting_on(free)
        return [task for task in free if not waiting[task.number]]

    def add(
        self, key: str | None, session: str | None, wanted: TaskDefinition
    ) -> tuple[Task, bool]:
        """Return the task, and whether it is new."""
        definition = wanted._asdict()
        if earlier := self.ledger.one(Task, name=key) if key else None:
            first = self.ledger.as_of(earlier, earlier.trail.created_clock)._asdict()
            if differing := [name for name in definition if definition[name] != first[name]]:
                raise ConflictError(
                    f"task {earlier.number} has that key, and differs in {', '.join(differing)}",
                    f"choose another key, or see it with `{_show_command(earlier)}`",
                )
            return earlier, False
        place = {"number": self.ledger.next_task_number(), "within": session, "name": key}
        return self.ledger.add(Task, "added", **place, **definition, status="open"), True

    def claim(self, task: Task, seconds: int) -> Task:
        if status_of(task) == "claimed":
            is_own = task.owner == self.ledger.actor
            raise LeaseError(
                f"task {task.number} is claimed by {task.owner} until {task.expires_at}",
                "that is your name: use its token, or repeat the claim's operation id to get it"
                if is_own
                else "take another from `roco task ready`, or wait until the lease runs out",
            )
        _require_status(task, ("open",), "claimed")
        if waiting := self.waiting_on([task])[task.number]:
            remedy = "finish those first; `roco task ready` lists what can be claimed"
            if dead := self.ledger.one(Task, number=waiting, status="cancelled"):
                dropping = f"roco task edit {task.number} --drop-dependency {dead.number}"
                remedy = f"task {dead.number} is cancelled: reopen it, or run `{dropping}`"
            raise IllegalTransitionError(
                f"task {task.number} waits on {', '.join(map(str, waiting))}", remedy
            )
        return self.ledger.change(
            task,
            "claimed",
            status="claimed",
            owner=self.ledger.actor,
            # It starts with a letter, so that nothing takes it for an option or a number.
            token=f"l{os.urandom(12).hex()}",
            fence=task.fence + 1,
            lease_seconds=seconds,
            expires_at=in_seconds(seconds),
        )

    def held(self, reference: object, token: object, expected_revision: object = None) -> Task:
        """Return the task, if the token is that of its running lease."""
        if not token:
            raise ValidationError("there is no token", "give the one that `task claim` returned")
        task = self.find(reference)
        if task.token != token:
            holder = f"claimed by {task.owner}" if task.status == "claimed" else task.status
            raise LeaseError(
                f"the token does not hold task {task.number}, which is {holder}",
                "nothing was written; stop working on it, or claim it again once it is open",
            )
        if has_expired(task):
            raise LeaseError(
                f"the lease on task {task.number} ran out at {task.expires_at}",
                f"nothing was written; get a new token with `roco task claim {task.number}`",
            )
        return self.find(reference, expected_revision)

    def renew(self, task: Task, seconds: int | None) -> Task:
        seconds = seconds or task.lease_seconds
        lease = {"lease_seconds": seconds, "expires_at": in_seconds(seconds)}
        return self.ledger.change(task, "renewed", task.owner, **lease)

    def end_lease(self, task: Task, action: LeaseEnding, note: str | None) -> Task:
        status = "open" if action == "released" else action
        owner = task.owner if action == "done" else None
        changes = {"status": status, "owner": owner, "note": note, **_NO_LEASE}
        return self.ledger.change(task, action, task.owner, **changes)

    def reopen(self, task: Task, reason: str) -> Task:
        _require_status(task, ("blocked", "done", "cancelled"), "reopened")
        return self.ledger.change(task, "reopened", status="open", owner=None, note=reason)

    def cancel(self, task: Task, reason: str) -> Task:
        _require_status(task, UNFINISHED, "cancelled")
        changes = {"status": "cancelled", "owner": None, "note": reason, **_NO_LEASE}
        return self.ledger.change(task, "cancelled", **changes)

    def edit(self, task: Task, changes: Mapping[str, object]) -> Task:
        _require_status(task, UNFINISHED, "edited")
        return self.ledger.change(task, "edited", **changes)


@contextmanager
def fences_kept(ledger: Ledger) -> Iterator[None]:
    """Keep a restore from bringing back a lease that was since taken over."""
    fences = {task.uid: task.fence for task in ledger.all(Task)}
    yield
    for task in ledger.all(Task):
        if fences.get(task.uid, 0) > task.fence:
            freed = {"status": "open", "owner": None} if task.status == "claimed" else {}
            ledger.change(task, "restored", fence=fences[task.uid], **freed, **_NO_LEASE)


def _require_status(task: Task, statuses: Sequence[str], action: str) -> None:
    if (status := status_of(task)) not in statuses:
        reopening = f'first run `roco task reopen {task.number} --reason "..."`'
        raise IllegalTransitionError(
            f"task {task.number} is {status} and cannot be {action}",
            reopening if "open" in statuses else f"see it with `{_show_command(task)}`",
        )


def _show_command(task: Task) -> str:
    return f"roco task show {task.number}"
