"""`cortex.sessions` lets several agents work on one job."""

from robo_memory import results
from robo_memory.model import defaults
from robo_memory.operations import session as sessions
from robo_memory.sdk import arguments
from robo_memory.sdk.arguments import Records
from robo_memory.workspace.runner import Call, Runner


class Sessions:
    """A session holds the artifacts and tasks of one job.

    `session` defaults to ROBO_CORTEX_SESSION, the actor's own, or the only open one.
    """

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def start(
        self, name: str | None = None, *, operation_id: str | None = None
    ) -> results.StartedSession:
        """Open or rejoin the session `name`, or a new one, and return it with the brief.

        Raises `ValidationError` for a name that cannot be typed in a shell as it is.
        """
        call = Call(operation_id, "start", name)
        started = self._runner.run_once(call, sessions.start, name)
        with self._runner.open() as workspace:
            return {**started, "brief": sessions.brief_text(workspace)}

    def end(
        self,
        summary: str | None = None,
        *,
        session: str | None = None,
        operation_id: str | None = None,
    ) -> results.EndedSession:
        """Leave `session`. The `summary` becomes a private memory, which the next brief shows.

        Raises `NotFoundError` if there is no such session.
        """
        call = Call(operation_id, "end", session, summary)
        return self._runner.run_once(call, sessions.end, session, summary)

    def list(self, *, all: bool = False) -> results.SessionList:
        """List the open sessions, or with `all` the closed ones too.

        Raises `NotAGitRepoError` outside a repository.
        """
        return self._runner.run(sessions.list_sessions, everything=all)

    def put(
        self, artifacts: Records, *, session: str | None = None, operation_id: str | None = None
    ) -> results.WrittenArtifacts:
        """Write all of the `artifacts` to `session`, or none.

        Each has a `name` and a `text`, and may have a `kind`, an `expected_revision` (without
        which it must be new), and a `task` with its `token`.
        Raises `ConflictError` for another revision or kind, and `LeaseError` for a stale token.
        """
        lines = arguments.lines(artifacts)
        call = Call(operation_id, "put", session, lines)
        return self._runner.run_once(call, sessions.put, session, lines)

    def get(
        self, name: str, *, revision: int | None = None, session: str | None = None
    ) -> results.SessionArtifact:
        """Return the artifact `name` of `session`, as it is or at an earlier `revision`.

        Raises `NotFoundError` if there is no such session or artifact.
        """
        return self._runner.run(sessions.get, session, name, revision)

    def resume(
        self,
        *,
        session: str | None = None,
        cursor: str | None = None,
        page_size: int = defaults.PAGE_SIZE,
    ) -> results.SessionPage:
        """Return up to `page_size` entries of a snapshot of `session`.

        A page has the `cursor` for the next one; the last has the `snapshot` for `checkpoint`.
        Raises `ValidationError` for a cursor that was given to another actor or worktree.
        """
        cursor = arguments.text("cursor", cursor, optional=True)
        return self._runner.run(sessions.resume, session, cursor, page_size)

    def checkpoint(
        self, snapshot: str, *, session: str | None = None, operation_id: str | None = None
    ) -> results.SessionCheckpoint:
        """Acknowledge a `snapshot` of `session`, so that the next lists only later changes.

        Raises `ValidationError` unless this actor has read it to the end.
        """
        snapshot = arguments.text("snapshot", snapshot)
        call = Call(operation_id, "checkpoint", session, snapshot)
        return self._runner.run_once(call, sessions.checkpoint, session, snapshot)
