"""These methods of `RoboCortex` write and change memories."""

from __future__ import annotations

from collections.abc import Sequence

from robo_memory.model.types import Json
from robo_memory.model.vocabulary import Scope
from robo_memory.sdk import arguments
from robo_memory.sdk.arguments import Id, Records, by_name
from robo_memory.workspace.runner import Call, Runner


class RememberMethods:
    _runner: Runner

    def init(self, *, scope: Scope = "repo") -> Json:
        """Create a store, unless it exists. The first `record` does this too."""
        from robo_memory.operations.init import init

        return self._runner.run(init, scope)

    def record(
        self,
        type: str,
        statement: str,
        scope: Scope = "repo",
        confidence: str = "medium",
        why_it_matters: str | None = None,
        assumptions: str | None = None,
        paths: Sequence[str] | None = None,
        lesson_from: Id | None = None,
        *,
        tags: Sequence[str] | None = None,
        importance: int | None = None,
        details: str | None = None,
        private: bool = False,
        ttl: str | int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Record a provisional memory, anchored to `paths` as they are on disk.

        With a `ttl` such as "24h" it is scratch: it expires unless it is promoted first.
        """
        given = by_name(locals()) | {"paths": arguments.paths(paths)}
        from robo_memory.operations.record import record

        call = Call(operation_id, "record", given)
        return self._runner.run_once(call, record, given)

    def record_batch(self, records: Records, *, operation_id: str | None = None) -> Json:
        """Record many memories, given as mappings or as the bytes of a JSONL file."""
        from robo_memory.operations.record import record_batch

        lines = arguments.lines(records)
        call = Call(operation_id, "record_batch", lines)
        return self._runner.run_once(call, record_batch, lines)

    def edit(
        self,
        id: Id,
        *,
        statement: str | None = None,
        type: str | None = None,
        confidence: str | None = None,
        why_it_matters: str | None = None,
        assumptions: str | None = None,
        tags: Sequence[str] | None = None,
        importance: int | None = None,
        details: str | None = None,
        private: bool | None = None,
        reason: str | None = None,
        scope: Scope | None = None,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Change fields; "" clears one. A new statement is verified against the present code."""
        given = by_name(locals())
        from robo_memory.operations.edit import edit

        call = Call(operation_id, "edit", id, given, reason, scope, expected_revision)
        return self._runner.run_once(call, edit, id, given, reason, scope, expected_revision)

    def change_paths(
        self,
        id: Id,
        *,
        add: Sequence[str] | None = None,
        remove: Sequence[str] | None = None,
        reason: str | None = None,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Add and remove anchors. One of each means that the code has moved."""
        from robo_memory.operations.edit import reanchor

        paths = arguments.paths(add), arguments.paths(remove)
        call = Call(operation_id, "reanchor", id, *paths, reason, expected_revision)
        return self._runner.run_once(call, reanchor, id, *paths, reason, expected_revision)

    def change_status(
        self,
        id: Id,
        action: str,
        reason: str,
        *,
        supersedes: Id | None = None,
        scope: Scope | None = None,
        at: str | None = None,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Activate, flag, supersede, invalidate, abandon or archive a memory."""
        moved = self.change_statuses(
            [id],
            action,
            reason,
            supersedes=supersedes,
            scope=scope,
            at=at,
            expected_revision=expected_revision,
            operation_id=operation_id,
        )
        return dict(moved["data"][0])

    def change_statuses(
        self,
        ids: Sequence[Id],
        action: str,
        reason: str,
        *,
        supersedes: Id | None = None,
        scope: Scope | None = None,
        at: str | None = None,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """The same for several memories: all of them move, or none does."""
        from robo_memory.operations.status import Move, change_status

        at = arguments.text("at", at, optional=True)
        move = Move(action, reason, supersedes, scope, at, expected_revision)
        ids = arguments.many("ids", ids)
        call = Call(operation_id, "change_status", ids, move)
        return self._runner.run_once(call, change_status, ids, move)

    def change_status_batch(self, records: Records, *, operation_id: str | None = None) -> Json:
        """Each record has an id, an action and a reason."""
        from robo_memory.operations.status import change_status_batch

        lines = arguments.lines(records)
        call = Call(operation_id, "change_status_batch", lines)
        return self._runner.run_once(call, change_status_batch, lines)

    def forget(
        self, id: Id, reason: str, *, scope: Scope | None = None, operation_id: str | None = None
    ) -> Json:
        """Erase a memory and its history. `remains` says where copies may still be."""
        from robo_memory.operations.forget import forget

        call = Call(operation_id, "forget", id, reason, scope)
        return self._runner.run_once(call, forget, id, reason, scope)

    def link(
        self,
        from_id: Id,
        link_type: str,
        to_id: Id,
        *,
        scope: Scope | None = None,
        remove: bool = False,
        operation_id: str | None = None,
    ) -> Json:
        from robo_memory.operations.edit import link

        call = Call(operation_id, "link", from_id, link_type, to_id, scope, remove=remove)
        return self._runner.run_once(call, link, from_id, link_type, to_id, scope, remove=remove)

    def record_outcome(
        self,
        id: Id,
        outcome: str,
        reason: str | None = None,
        *,
        scope: Scope | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """How it served: success, partial or failure; or contradicted or stale, which flag it."""
        from robo_memory.operations.outcome import report

        call = Call(operation_id, "report", id, outcome, reason, scope)
        return self._runner.run_once(call, report, id, outcome, reason, scope)

    def attach_evidence(
        self,
        memory_id: Id,
        kind: str,
        description: str,
        *,
        command: str | None = None,
        expected_outcome: str | None = None,
        ref: str | None = None,
        cold_storage_content: str | None = None,
        scope: Scope | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Back a memory. The first item makes a provisional one active."""
        given = by_name(locals()) | {"content": cold_storage_content}
        from robo_memory.operations.evidence.add import add

        call = Call(operation_id, "add", memory_id, given, scope)
        return self._runner.run_once(call, add, memory_id, given, scope)

    def run_evidence(
        self,
        memory_id: Id,
        argv: Sequence[str],
        *,
        description: str | None = None,
        timeout: int = 600,
        scope: Scope | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Run a command, with no shell, and keep the result as evidence for or against."""
        from robo_memory.operations.evidence.run import run_evidence

        call = Call(operation_id, "run_evidence", memory_id, argv, description, timeout, scope)
        return self._runner.run_once(
            call, run_evidence, memory_id, argv, description, timeout, scope
        )

    def verify_evidence(
        self, evidence_id: Id, *, scope: Scope | None = None, operation_id: str | None = None
    ) -> Json:
        from robo_memory.operations.evidence.verify import verify

        call = Call(operation_id, "verify", evidence_id, scope)
        return self._runner.run_once(call, verify, evidence_id, scope)

    def verify_all_evidence(
        self, *, scope: Scope | None = None, operation_id: str | None = None
    ) -> Json:
        """Check all that can be checked of the live memories' evidence."""
        from robo_memory.operations.evidence.verify import verify_all

        call = Call(operation_id, "verify_all", scope)
        return self._runner.run_once(call, verify_all, scope)
