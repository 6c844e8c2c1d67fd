"""The public interface to the inbox: `cortex.inbox`."""

from collections.abc import Sequence

from robo_memory.model.types import Json
from robo_memory.sdk import arguments, inbox
from robo_memory.sdk.client import Id, RoboCortex, by_name


class Inbox:
    """Candidates have ids of their own, and are no memories until they are accepted."""

    def __init__(self, cortex: RoboCortex) -> None:
        self._open, self._write = cortex._open, cortex._write

    def list(self, *, source: str | None = None, limit: int | None = None) -> Json:
        """The best first."""
        with self._open() as workspace:
            return inbox.listing(workspace, source, limit)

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
        return self._write(operation_id, inbox.accept, given["ids"], given)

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
        edited = self._write(operation_id, inbox.edit, id, _changes(locals()))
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
        return self._write(operation_id, inbox.merge, given["ids"], into, given)

    def reject(
        self, ids: Sequence[Id], reason: str | None = None, *, operation_id: str | None = None
    ) -> Json:
        """They will not be proposed again in this clone."""
        return self._write(operation_id, inbox.reject, arguments.many("ids", ids), reason)


def _changes(scope: Json) -> Json:
    given = by_name(scope)
    paths = None if given["paths"] is None else arguments.paths(given["paths"])
    return given | {"ids": arguments.many("ids", given.get("ids", ())), "paths": paths}
