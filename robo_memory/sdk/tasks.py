"""`cortex.tasks` hands out the parts of a job under leases."""

from collections.abc import Sequence

from robo_memory import results
from robo_memory.model import defaults
from robo_memory.operations import task as tasks
from robo_memory.operations.evidence.add import NewEvidence
from robo_memory.sdk import arguments
from robo_memory.sdk.arguments import Id
from robo_memory.work.board import LeaseEnding
from robo_memory.workspace.runner import Call, Runner


class Tasks:
    """A task is a part of a job. Its holder writes to it with the token of a lease."""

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
    ) -> results.AddedTask:
        """Add a task called `title`, or return the one that has the same `key` and definition.

        It is a part of `parent` and of `session`, and waits for the tasks in `depends_on`. Its
        claimant is given the `details`, the memories in `cites`, and those about `paths`.
        Raises `ConflictError` if the key belongs to a task that was defined otherwise.
        """
        depends_on, cites = arguments.many("depends_on", depends_on), arguments.many("cites", cites)
        paths = arguments.paths(paths)
        new = tasks.NewTask(title, key, parent, depends_on, details, cites, paths, session)
        call = Call(operation_id, "add", new._asdict() | {"operation_id": operation_id})
        return self._runner.run_once(call, tasks.add, new)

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
    ) -> results.Task:
        """Replace the `title`, `details`, `cites` or `paths` of task `id`.

        It no longer waits for the tasks in `drop_dependencies`.
        Raises `IllegalTransitionError` if it is done or cancelled.
        """
        dropped = arguments.many("drop_dependencies", drop_dependencies)
        cites = None if cites is None else arguments.many("cites", cites)
        paths = None if paths is None else arguments.paths(paths)
        new = tasks.TaskEdit(title, details, cites, paths, dropped)
        call = Call(operation_id, "edit", id, new._asdict(), expected_revision)
        return self._runner.run_once(call, tasks.edit, id, new, expected_revision)

    def get(self, id: Id, *, verify: bool = False) -> results.TaskDetails:
        """Return task `id` with its evidence, the memories that it cites, and its history.

        With `verify`, forges and trackers are asked about the evidence too.
        Raises `NotFoundError` if there is no such task.
        """
        return self._runner.run(tasks.show, id, verify=verify)

    def list(
        self,
        *,
        status: results.TaskStatus | None = None,
        session: str | None = None,
        all: bool = False,
        limit: int | None = None,
    ) -> results.TaskList:
        """List up to `limit` tasks: the unfinished ones, those with a `status`, or `all`.

        Raises `NotFoundError` if `session`, which narrows the list, does not exist.
        """
        return self._runner.run(tasks.list_tasks, status, session, limit, everything=all)

    def ready(self, *, session: str | None = None, limit: int | None = None) -> results.TaskList:
        """List up to `limit` tasks that can be claimed now, oldest first.

        Raises `NotFoundError` if `session`, which narrows the list, does not exist.
        """
        return self._runner.run(tasks.list_tasks, None, session, limit, ready=True)

    def claim(
        self,
        id: Id | None = None,
        *,
        lease: str | int = defaults.LEASE,
        session: str | None = None,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> results.ClaimedTask:
        """Take task `id`, or the first that is ready in `session`, for the length of `lease`.

        Raises `LeaseError` if it is held, `IllegalTransitionError` if it is not ready, and
        `NotFoundError` if none is.
        """
        call = Call(operation_id, "claim", id, lease, session, expected_revision)
        claimed = self._runner.run_once(call, tasks.claim, id, lease, session, expected_revision)
        with self._runner.open() as workspace:
            return tasks.with_context(workspace, claimed)

    def renew(
        self, id: Id, token: str, *, lease: str | int | None = None, operation_id: str | None = None
    ) -> results.Task:
        """Start the lease of `token` on task `id` again from now, with `lease` as a new length.

        Raises `LeaseError` unless the token holds the task.
        """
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
    ) -> results.Task:
        """Give back task `id`, which `token` holds, with an optional `reason`.

        Raises `LeaseError` unless the token holds the task.
        """
        return self._end_lease(id, token, "released", reason, expected_revision, operation_id)

    def block(
        self,
        id: Id,
        token: str,
        reason: str,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> results.Task:
        """Mark task `id`, which `token` holds, as unable to go on for a `reason`.

        Raises `LeaseError` unless the token holds the task.
        """
        return self._end_lease(id, token, "blocked", reason, expected_revision, operation_id)

    def done(
        self,
        id: Id,
        token: str,
        summary: str,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> results.Task:
        """Finish task `id`, which `token` holds, with a `summary` of what was done.

        Raises `LeaseError` unless the token holds the task.
        """
        return self._end_lease(id, token, "done", summary, expected_revision, operation_id)

    def reopen(
        self,
        id: Id,
        reason: str,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> results.Task:
        """Make task `id` open again, for a `reason`.

        Raises `IllegalTransitionError` unless it is blocked, done or cancelled.
        """
        call = Call(operation_id, "reopen", id, reason, expected_revision)
        return self._runner.run_once(call, tasks.reopen, id, reason, expected_revision)

    def cancel(
        self,
        id: Id,
        reason: str,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> results.Task:
        """Give task `id` up, for a `reason`. Whoever holds it loses the lease.

        Raises `IllegalTransitionError` if it is done or cancelled already.
        """
        call = Call(operation_id, "cancel", id, reason, expected_revision)
        return self._runner.run_once(call, tasks.cancel, id, reason, expected_revision)

    def attach_evidence(
        self,
        id: Id,
        token: str,
        kind: results.EvidenceKind,
        description: str,
        *,
        command: str | None = None,
        expected_outcome: str | None = None,
        ref: str | None = None,
        operation_id: str | None = None,
    ) -> results.AttachedTaskEvidence:
        """Back task `id`, which `token` holds, with evidence of a `kind` and a `description`.

        `ref` is checked as it is for a memory. `command` and `expected_outcome` are only stored.
        Raises `LeaseError` unless the token holds the task.
        """
        new = NewEvidence(kind, description, command, expected_outcome, ref)
        layout = new._asdict() | {"id": id, "token": token, "operation_id": operation_id}
        call = Call(operation_id, "attach_evidence", id, token, layout)
        return self._runner.run_once(call, tasks.attach_evidence, id, token, new)

    def run_evidence(
        self,
        id: Id,
        token: str,
        argv: Sequence[str],
        *,
        description: str | None = None,
        timeout: int = defaults.COMMAND_SECONDS,
        operation_id: str | None = None,
    ) -> results.AttachedTaskEvidence:
        """Run `argv`, with no shell, and keep its result as evidence for task `id`.

        It is stopped after `timeout` seconds. The `description` defaults to the command.
        Raises `LeaseError` unless `token` holds the task both before and after the run.
        """
        call = Call(operation_id, "run_evidence", id, token, argv, description, timeout)
        return self._runner.run_once(
            call, tasks.run_evidence, id, token, argv, description, timeout
        )

    def _end_lease(
        self,
        id: Id,
        token: str,
        action: LeaseEnding,
        note: str | None,
        revision: int | None,
        operation_id: str | None,
    ) -> results.Task:
        call = Call(operation_id, "let_go", id, token, action, note, revision)
        return self._runner.run_once(call, tasks.end_lease, id, token, action, note, revision)
