"""`cortex.tasks` hands out the parts of a job under leases."""

from collections.abc import Sequence

from robo_memory.model.types import Json
from robo_memory.operations import task as tasks
from robo_memory.sdk import arguments
from robo_memory.sdk.arguments import Id, by_name
from robo_memory.workspace.runner import Call, Runner


class Tasks:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def add(
        self,
        title: str,
        *,
        key: str | None = None,
        parent: Id | None = None,
        depends_on: Sequence[Id] = (),
        details: str | None = None,
        cites: Sequence[Id] = (),
        paths: Sequence[str] = (),
        session: str | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Add a task. One with the same key and definition is returned instead."""
        given = by_name(locals()) | {
            "depends_on": arguments.many("depends_on", depends_on),
            "cites": arguments.many("cites", cites),
            "paths": arguments.paths(paths),
        }
        call = Call(operation_id, "add", given)
        return self._runner.run_once(call, tasks.add, given)

    def edit(
        self,
        id: Id,
        *,
        title: str | None = None,
        details: str | None = None,
        cites: Sequence[Id] | None = None,
        paths: Sequence[str] | None = None,
        drop_dependencies: Sequence[Id] = (),
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        given = {
            "title": title,
            "drop_dependencies": arguments.many("drop_dependencies", drop_dependencies),
            "details": details,
            "cites": None if cites is None else arguments.many("cites", cites),
            "paths": None if paths is None else arguments.paths(paths),
        }
        call = Call(operation_id, "edit", id, given, expected_revision)
        return self._runner.run_once(call, tasks.edit, id, given, expected_revision)

    def get(self, id: Id, *, verify: bool = False) -> Json:
        """One task, with its evidence, the memories that it cites, and its history.

        With `verify`, forges and trackers are asked about the evidence too.
        """
        return self._runner.run(tasks.show, id, verify=verify)

    def list(
        self,
        *,
        status: str | None = None,
        session: str | None = None,
        all: bool = False,
        limit: int | None = None,
    ) -> Json:
        """By default, those that are unfinished."""
        return self._runner.run(tasks.listing, status, session, limit, everything=all, ready=False)

    def ready(self, *, session: str | None = None, limit: int | None = None) -> Json:
        """Those that can be claimed now, oldest first."""
        return self._runner.run(tasks.listing, None, session, limit, everything=False, ready=True)

    def claim(
        self,
        id: Id | None = None,
        *,
        lease: str | int = "15m",
        session: str | None = None,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Take a task, or the first that is ready. The result has its `token` and `memories`."""
        call = Call(operation_id, "claim", id, lease, session, expected_revision)
        claimed = self._runner.run_once(call, tasks.claim, id, lease, session, expected_revision)
        with self._runner.open() as workspace:
            return claimed | tasks.briefing(workspace, claimed)

    def renew(
        self, id: Id, token: str, *, lease: str | int | None = None, operation_id: str | None = None
    ) -> Json:
        """Start the lease again from now."""
        call = Call(operation_id, "renew", id, token, lease)
        return self._runner.run_once(call, tasks.renew, id, token, lease)

    def release(
        self,
        id: Id,
        token: str,
        reason: str | None = None,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        change = "released", reason, expected_revision
        call = Call(operation_id, "let_go", id, token, *change)
        return self._runner.run_once(call, tasks.let_go, id, token, *change)

    def block(
        self,
        id: Id,
        token: str,
        reason: str,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        change = "blocked", reason, expected_revision
        call = Call(operation_id, "let_go", id, token, *change)
        return self._runner.run_once(call, tasks.let_go, id, token, *change)

    def done(
        self,
        id: Id,
        token: str,
        summary: str,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        change = "done", summary, expected_revision
        call = Call(operation_id, "let_go", id, token, *change)
        return self._runner.run_once(call, tasks.let_go, id, token, *change)

    def reopen(
        self,
        id: Id,
        reason: str,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        call = Call(operation_id, "reopen", id, reason, expected_revision)
        return self._runner.run_once(call, tasks.reopen, id, reason, expected_revision)

    def cancel(
        self,
        id: Id,
        reason: str,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Give a task up. Whoever holds it loses the lease."""
        call = Call(operation_id, "cancel", id, reason, expected_revision)
        return self._runner.run_once(call, tasks.cancel, id, reason, expected_revision)

    def attach_evidence(
        self,
        id: Id,
        token: str,
        kind: str,
        description: str,
        *,
        command: str | None = None,
        expected_outcome: str | None = None,
        ref: str | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """It is checked as a memory's evidence is."""
        given = by_name(locals())
        call = Call(operation_id, "attach_evidence", id, token, given)
        return self._runner.run_once(call, tasks.attach_evidence, id, token, given)

    def run_evidence(
        self,
        id: Id,
        token: str,
        argv: Sequence[str],
        *,
        description: str | None = None,
        timeout: int = 600,
        operation_id: str | None = None,
    ) -> Json:
        """Run a command, with no shell, and keep its result. The lease must outlast it."""
        call = Call(operation_id, "run_evidence", id, token, argv, description, timeout)
        return self._runner.run_once(
            call, tasks.run_evidence, id, token, argv, description, timeout
        )
