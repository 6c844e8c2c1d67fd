"""The public interface to the inbox: `cortex.inbox`."""

from collections.abc import Sequence

from robo_memory.model.types import Json
from robo_memory.operations import inbox
from robo_memory.sdk import arguments
from robo_memory.sdk.arguments import Id, by_name
from robo_memory.workspace.runner import Call, Runner


class Inbox:
    """Candidates have ids of their own, and are no memories until they are accepted."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def list(self, *, source: str | None = None, limit: int | None = None) -> Json:
        """The best first."""
        return self._runner.run(inbox.listing, source, limit)

    def accept(
        self,
        ids: Sequence[Id],
        *,
        statement: str | None = None,
        type: str | None = None,
        why_it_matters: str | None = None,
        paths: Sequence[str] | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Make provisional memories of them, with these changes. `paths` replaces the anchors."""
        given = _changes(locals())
        call = Call(operation_id, "accept", given["ids"], given)
        return self._runner.run_once(call, inbox.accept, given["ids"], given)

    def edit(
        self,
        id: Id,
        *,
        statement: str | None = None,
        type: str | None = None,
        why_it_matters: str | None = None,
        paths: Sequence[str] | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Change one, and leave it in the inbox."""
        given = _changes(locals())
        call = Call(operation_id, "edit", id, given)
        edited = self._runner.run_once(call, inbox.edit, id, given)
        return next((each for each in self.list()["data"] if each["id"] == edited["id"]), edited)

    def merge(
        self,
        ids: Sequence[Id],
        *,
        into: Id | None = None,
        statement: str | None = None,
        type: str | None = None,
        why_it_matters: str | None = None,
        paths: Sequence[str] | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Make one memory of them, or add them to the memory `into`. Their words are kept."""
        given = _changes(locals())
        call = Call(operation_id, "merge", given["ids"], into, given)
        return self._runner.run_once(call, inbox.merge, given["ids"], into, given)

    def reject(
        self, ids: Sequence[Id], reason: str | None = None, *, operation_id: str | None = None
    ) -> Json:
        """They will not be proposed again in this clone."""
        ids = arguments.many("ids", ids)
        call = Call(operation_id, "reject", ids, reason)
        return self._runner.run_once(call, inbox.reject, ids, reason)


def _changes(scope: Json) -> Json:
    given = by_name(scope)
    paths = None if given["paths"] is None else arguments.paths(given["paths"])
    return given | {"ids": arguments.many("ids", given.get("ids", ())), "paths": paths}
