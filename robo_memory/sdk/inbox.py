"""This module provides `cortex.inbox`."""

from collections.abc import Sequence

from robo_memory import results
from robo_memory.operations import inbox
from robo_memory.sdk import arguments
from robo_memory.sdk.arguments import Id
from robo_memory.workspace.runner import Call, Runner


class Inbox:
    """The inbox holds candidates, which have their own ids and are no memories until accepted."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def list(
        self, *, source: results.CandidateSource | None = None, limit: int | None = None
    ) -> results.CandidateList:
        """List the candidates, the best first: only those from `source`, and at most `limit`.

        Raises `ValidationError` if the limit is no whole number.
        """
        return self._runner.run(inbox.listing, source, limit)

    def accept(
        self,
        ids: Sequence[Id],
        *,
        statement: str | None = None,
        type: results.MemoryType | None = None,
        why_it_matters: str | None = None,
        paths: Sequence[str] | None = None,
        about: Sequence[str] | None = None,
        operation_id: str | None = None,
    ) -> results.AcceptedCandidates:
        """Make a provisional memory of each of the candidates `ids`.

        `statement` (for one candidate only), `type`, `why_it_matters`, `paths` and `about` replace
        what was proposed. Raises `NotFoundError` if one is not in the inbox, and `ValidationError`
        if a value is wrong or all of a candidate's code is gone.
        """
        edits = inbox.Edits(statement, type, why_it_matters, _paths(paths), _paths(about))
        ids = arguments.many("ids", ids)
        layout = edits._asdict() | {"ids": ids, "operation_id": operation_id}
        call = Call(operation_id, "accept", ids, layout)
        return self._runner.run_once(call, inbox.accept, ids, edits)

    def edit(
        self,
        id: Id,
        *,
        statement: str | None = None,
        type: results.MemoryType | None = None,
        why_it_matters: str | None = None,
        paths: Sequence[str] | None = None,
        about: Sequence[str] | None = None,
        operation_id: str | None = None,
    ) -> results.InboxCandidate | results.CandidateId:
        """Change the candidate `id`, and leave it in the inbox.

        `statement`, `type`, `why_it_matters`, `paths` and `about` replace what was proposed. A
        retry returns only the id if the candidate has been judged since. Raises `NotFoundError` if
        it is not in the inbox, and `ValidationError` if no change is given.
        """
        edits = inbox.Edits(statement, type, why_it_matters, _paths(paths), _paths(about))
        layout: dict[str, object] = edits._asdict() | {
            "id": id,
            "ids": [],
            "operation_id": operation_id,
        }
        edited = self._runner.run_once(
            Call(operation_id, "edit", id, layout), inbox.edit, id, edits
        )
        return next((each for each in self.list()["data"] if each["id"] == edited["id"]), edited)

    def merge(
        self,
        ids: Sequence[Id],
        *,
        into: Id | None = None,
        statement: str | None = None,
        type: results.MemoryType | None = None,
        why_it_matters: str | None = None,
        paths: Sequence[str] | None = None,
        about: Sequence[str] | None = None,
        operation_id: str | None = None,
    ) -> results.MergedCandidates:
        """Make one memory of the candidates `ids`, or add them to the memory `into`.

        Their words are kept as details. `paths` and `about` replace theirs; `statement`, `type`
        and `why_it_matters` are for a new memory only. Raises `NotFoundError` for an unknown id,
        and `ValidationError` if there is nothing to merge one candidate with.
        """
        edits = inbox.Edits(statement, type, why_it_matters, _paths(paths), _paths(about))
        ids = arguments.many("ids", ids)
        layout = edits._asdict() | {"ids": ids, "into": into, "operation_id": operation_id}
        call = Call(operation_id, "merge", ids, into, layout)
        return self._runner.run_once(call, inbox.merge, ids, into, edits)

    def reject(
        self, ids: Sequence[Id], reason: str | None = None, *, operation_id: str | None = None
    ) -> results.RejectedCandidates:
        """Reject the candidates `ids`, with a `reason`. This clone never proposes them again.

        Raises `NotFoundError` if one is not in the inbox.
        """
        ids = arguments.many("ids", ids)
        call = Call(operation_id, "reject", ids, reason)
        return self._runner.run_once(call, inbox.reject, ids, reason)


def _paths(paths: Sequence[str] | None) -> list[str] | None:
    return None if paths is None else arguments.paths(paths)
