"""`cortex.sessions` lets several agents work on one job."""

from robo_memory.model.types import Json
from robo_memory.operations import session as sessions
from robo_memory.sdk import arguments
from robo_memory.sdk.arguments import Records
from robo_memory.workspace.runner import Call, Runner


class Sessions:
    """`session` defaults to ROBO_CORTEX_SESSION, the actor's own, or the only open one."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def start(self, name: str | None = None, *, operation_id: str | None = None) -> Json:
        """Open or rejoin a session. The result has the `brief`."""
        call = Call(operation_id, "start", name)
        started = self._runner.run_once(call, sessions.start, name)
        with self._runner.open() as workspace:
            return started | {"brief": sessions.brief_text(workspace)}

    def end(
        self,
        summary: str | None = None,
        *,
        session: str | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Leave a session. The summary becomes a private memory, which the next brief shows."""
        call = Call(operation_id, "end", session, summary)
        return self._runner.run_once(call, sessions.end, session, summary)

    def list(self, *, all: bool = False) -> Json:
        return self._runner.run(sessions.listing, everything=all)

    def put(
        self, artifacts: Records, *, session: str | None = None, operation_id: str | None = None
    ) -> Json:
        """Write all of the artifacts, or none.

        Each has a `name` and a `text`, and may have a `kind`, an `expected_revision`, and a
        `task` with its `token`. Without an expected revision it must be new.
        """
        lines = arguments.lines(artifacts)
        call = Call(operation_id, "put", session, lines)
        return self._runner.run_once(call, sessions.put, session, lines)

    def get(self, name: str, *, revision: int | None = None, session: str | None = None) -> Json:
        return self._runner.run(sessions.get, session, name, revision)

    def resume(
        self, *, session: str | None = None, cursor: str | None = None, page_size: int = 50
    ) -> Json:
        """A page of a snapshot. It has a `cursor` for the next, or the last its `snapshot`."""
        cursor = arguments.text("cursor", cursor, optional=True)
        return self._runner.run(sessions.resume, session, cursor, page_size)

    def checkpoint(
        self, snapshot: str, *, session: str | None = None, operation_id: str | None = None
    ) -> Json:
        """Acknowledge a snapshot, so that the next one tells only what changed after it."""
        snapshot = arguments.text("snapshot", snapshot)
        call = Call(operation_id, "checkpoint", session, snapshot)
        return self._runner.run_once(call, sessions.checkpoint, session, snapshot)
