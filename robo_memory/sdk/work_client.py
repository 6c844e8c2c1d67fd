"""The public interface to sessions and tasks: `cortex.sessions` and `cortex.tasks`."""

from collections.abc import Sequence

from robo_memory.model.types import Json
from robo_memory.sdk import arguments, sessions, tasks
from robo_memory.sdk.client import Id, Records, RoboCortex, by_name


class Sessions:
    """`session` defaults to ROBO_CORTEX_SESSION, the actor's own, or the only open one."""

    def __init__(self, cortex: RoboCortex) -> None:
        self._open, self._write = cortex._open, cortex._write

    def start(self, name: str | None = None, *, operation_id: str | None = None) -> Json:
        """Open or rejoin a session. The result has the `brief`."""
        started = self._write(operation_id, sessions.start, name)
        with self._open() as workspace:
            return started | {"brief": sessions.brief_text(workspace)}

    def end(
        self,
        summary: str | None = None,
        *,
        session: str | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Leave a session. The summary becomes a private memory, which the next brief shows."""
        return self._write(operation_id, sessions.end, session, summary)

    def list(self, *, all: bool = False) -> Json:
        with self._open() as workspace:
            return sessions.listing(workspace, everything=all)

    def put(
        self, artifacts: Records, *, session: str | None = None, operation_id: str | None = None
    ) -> Json:
        """Write all of the artifacts, or none.

        Each has a `name` and a `text`, and may have a `kind`, an `expected_revision`, and a
        `task` with its `token`. Without an expected revision it must be new.
        """
        return self._write(operation_id, sessions.put, session, arguments.lines(artifacts))

    def get(self, name: str, *, revision: int | None = None, session: str | None = None) -> Json:
        with self._open() as workspace:
            return sessions.get(workspace, session, name, revision)

    def resume(
        self, *, session: str | None = None, cursor: str | None = None, page_size: int = 50
    ) -> Json:
        """A page of a snapshot. It has a `cursor` for the next, or the last its `snapshot`."""
        cursor = arguments.text("cursor", cursor, optional=True)
        with self._open() as workspace:
            return sessions.resume(workspace, session, cursor, page_size)

    def checkpoint(
        self, snapshot: str, *, session: str | None = None, operation_id: str | None = None
    ) -> Json:
        """Acknowledge a snapshot, so that the next one tells only what changed after it."""
        snapshot = arguments.text("snapshot", snapshot)
        return self._write(operation_id, sessions.checkpoint, session, snapshot)


class Tasks:
    def __init__(self, cortex: RoboCortex) -> None:
        self._open, self._write = cortex._open, cortex._write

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
        return self._write(operation_id, tasks.add, given)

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
        return self._write(operation_id, tasks.edit, id, given, expected_revision)

    def get(self, id: Id, *, verify: bool = False) -> Json:
        """One task, with its evidence, the memories that it cites, and its history.

        With `verify`, forges and trackers are asked about the evidence too.
        """
        with self._open() as workspace:
            return tasks.show(workspace, id, verify=verify)

    def list(
        self,
        *,
        status: str | None = None,
        session: str | None = None,
        all: bool = False,
        limit: int | None = None,
    ) -> Json:
        """By default, those that are unfinished."""
        with self._open() as workspace:
            return tasks.listing(workspace, status, session, limit, everything=all, ready=False)

    def ready(self, *, session: str | None = None, limit: int | None = None) -> Json:
        """Those that can be claimed now, oldest first."""
        with self._open() as workspace:
            return tasks.listing(workspace, None, session, limit, everything=False, ready=True)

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
        claimed = self._write(operation_id, tasks.claim, id, lease, session, expected_revision)
        with self._open() as workspace:
            return claimed | tasks.briefing(workspace, claimed)

    def renew(
        self, id: Id, token: str, *, lease: str | int | None = None, operation_id: str | None = None
    ) -> Json:
        """Start the lease again from now."""
        return self._write(operation_id, tasks.renew, id, token, lease)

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
        return self._write(operation_id, tasks.let_go, id, token, *change)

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
        return self._write(operation_id, tasks.let_go, id, token, *change)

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
        return self._write(operation_id, tasks.let_go, id, token, *change)

    def reopen(
        self,
        id: Id,
        reason: str,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        return self._write(operation_id, tasks.reopen, id, reason, expected_revision)

    def cancel(
        self,
        id: Id,
        reason: str,
        *,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Give a task up. Whoever holds it loses the lease."""
        return self._write(operation_id, tasks.cancel, id, reason, expected_revision)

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
        return self._write(operation_id, tasks.attach_evidence, id, token, by_name(locals()))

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
        return self._write(operation_id, tasks.run_evidence, id, token, argv, description, timeout)
