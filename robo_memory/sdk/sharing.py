"""These methods of `RoboCortex` move memories between stores."""

from __future__ import annotations

import os
from collections.abc import Sequence

from robo_memory.model.types import Json
from robo_memory.model.vocabulary import Scope
from robo_memory.sdk import arguments
from robo_memory.sdk.arguments import Id
from robo_memory.workspace.runner import Call, Runner


class SharingMethods:
    _runner: Runner

    def share(
        self, ids: Sequence[Id] = (), *, fold: bool = False, operation_id: str | None = None
    ) -> Json:
        """Write and stage the unshared events of these memories, or of all that are not private.

        With `fold`, replace the shared files by one instead.
        """
        from robo_memory.operations import share

        ids = arguments.many("ids", ids)
        call = Call(operation_id, "fold" if fold else "share", ids)
        return self._runner.run_once(call, share.fold if fold else share.share, ids)

    def sync(self, revision: str | None = None, *, operation_id: str | None = None) -> Json:
        """Take in the shared files of this checkout, or of a revision."""
        from robo_memory.operations.share import sync

        revision = arguments.text("revision", revision, optional=True)
        call = Call(operation_id, "sync", revision)
        return self._runner.run_once(call, sync, revision)

    def export(self, *, scope: Scope | None = None, format: str = "jsonl") -> str:
        """Every memory of the repository, or outside one, of the global store."""
        from robo_memory.operations.export import export

        return self._runner.run(export, scope, format)

    def import_memories(
        self,
        source: bytes | str | os.PathLike[str],
        *,
        dry_run: bool = False,
        operation_id: str | None = None,
    ) -> Json:
        """Take in an export's bytes or path, or the path of another tool's database."""
        from robo_memory.operations.import_ import import_memories

        source = source if isinstance(source, bytes) else arguments.path("source", source)
        call = Call(None if dry_run else operation_id, "import_memories", source, dry_run=dry_run)
        return self._runner.run_once(call, import_memories, source, dry_run=dry_run)

    @staticmethod
    def merge(
        sources: Sequence[str | os.PathLike[str]],
        output: str | os.PathLike[str],
        *,
        by_id: bool = False,
    ) -> Json:
        """Combine exports into one. It needs no repository and no store."""
        from robo_memory.operations.merge import merge

        return merge(
            arguments.paths(arguments.many("sources", sources)),
            arguments.path("output", output),
            by_id=by_id,
        )

    def backup(self, path: str | os.PathLike[str], *, scope: Scope | None = None) -> Json:
        """Copy the repository's store, or outside one the global store, and check the copy."""
        from robo_memory.operations.backup import backup

        return self._runner.run(backup, arguments.path("path", path), scope)

    def restore(
        self,
        path: str | os.PathLike[str],
        *,
        scope: Scope | None = None,
        dry_run: bool = False,
        operation_id: str | None = None,
    ) -> Json:
        """Replace a store by a backup. What it held is kept at `previous`."""
        from robo_memory.operations.backup import restore

        path = arguments.path("path", path)
        call = Call(
            None if dry_run else operation_id,
            "restore",
            path,
            scope,
            dry_run=dry_run,
        )
        return self._runner.run_once(call, restore, path, scope, dry_run=dry_run)
