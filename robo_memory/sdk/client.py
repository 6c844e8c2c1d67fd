"""The public interface. Results are the dictionaries that `--json` prints.

Each method imports its own operation, so that a command loads only what it runs.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, update_wrapper
from typing import TYPE_CHECKING, Any

from robo_memory.model.types import Json
from robo_memory.sdk import arguments
from robo_memory.sdk.workspace import Workspace

if TYPE_CHECKING:
    from typing import Concatenate, ParamSpec

    from robo_memory.sdk.conversations_client import Conversations
    from robo_memory.sdk.inbox_client import Inbox
    from robo_memory.sdk.runs_client import Runs
    from robo_memory.sdk.work_client import Sessions, Tasks

    _Given = ParamSpec("_Given")

Id = int | str
Folder = str | os.PathLike[str] | None
Records = bytes | Iterable[Mapping[str, Any]]


class RoboCortex:
    """The memories of the repository around `repo_path`, and the global ones.

    Every call looks at the repository afresh and holds nothing open afterwards, so one instance
    can be kept for long and shared between threads. A write that is repeated with its
    `operation_id` returns its first result, and changes nothing.
    """

    def __init__(
        self,
        repo_path: Folder = None,
        *,
        actor: str | None = None,
        on_warning: Callable[[str], None] | None = None,
    ) -> None:
        self._folder = (
            None if repo_path is None else os.path.abspath(arguments.path("repo_path", repo_path))
        )
        self._actor = actor
        self._on_warning = on_warning

    def _open(self) -> Workspace:
        return Workspace(self._folder, self._actor, self._on_warning)

    def _write(
        self,
        operation_id: str | None,
        operation: Callable[Concatenate[Workspace, _Given], Json],
        /,
        *given: _Given.args,
        **named: _Given.kwargs,
    ) -> Json:
        with self._open() as workspace:
            run = partial(operation, workspace, *given, **named)
            if operation_id is None or named.get("dry_run"):
                return run()
            from robo_memory.sdk.operations import once

            request = operation.__name__, given, named
            return once(workspace, operation_id, request, run)

    @property
    def sessions(self) -> Sessions:
        from robo_memory.sdk.work_client import Sessions

        return Sessions(self)

    @property
    def tasks(self) -> Tasks:
        from robo_memory.sdk.work_client import Tasks

        return Tasks(self)

    @property
    def conversations(self) -> Conversations:
        from robo_memory.sdk.conversations_client import Conversations

        return Conversations(self)

    @property
    def inbox(self) -> Inbox:
        from robo_memory.sdk.inbox_client import Inbox

        return Inbox(self)

    @property
    def runs(self) -> Runs:
        from robo_memory.sdk.runs_client import Runs

        return Runs()

    def harvest(self, sources: Sequence[str] = (), *, limit: int = 30) -> Json:
        """Read what is new in the repository, and fill the inbox up to `limit` candidates."""
        from robo_memory.sdk.harvesting import harvest

        with self._open() as workspace:
            return harvest(workspace, arguments.many("sources", sources), limit)

    def init(self, *, scope: str = "repo") -> Json:
        """Create a store, unless it exists. The first `record` does this too."""
        from robo_memory.sdk.upkeep import init

        with self._open() as workspace:
            return init(workspace, scope)

    def record(
        self,
        type: str,
        statement: str,
        scope: str = "repo",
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
        from robo_memory.sdk.recording import record

        return self._write(operation_id, record, given)

    def record_batch(self, records: Records, *, operation_id: str | None = None) -> Json:
        """Record many memories, given as mappings or as the bytes of a JSONL file."""
        from robo_memory.sdk.recording import record_batch

        return self._write(operation_id, record_batch, arguments.lines(records))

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
        scope: str | None = None,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Change fields; "" clears one. A new statement is verified against the present code."""
        given = by_name(locals())
        from robo_memory.sdk.editing import edit

        return self._write(operation_id, edit, id, given, reason, scope, expected_revision)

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
        from robo_memory.sdk.editing import reanchor

        paths = arguments.paths(add), arguments.paths(remove)
        return self._write(operation_id, reanchor, id, *paths, reason, expected_revision)

    def change_status(
        self,
        id: Id,
        action: str,
        reason: str,
        *,
        supersedes: Id | None = None,
        scope: str | None = None,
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
        scope: str | None = None,
        at: str | None = None,
        expected_revision: int | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """The same for several memories: all of them move, or none does."""
        from robo_memory.sdk.standing import Move, change_status

        at = arguments.text("at", at, optional=True)
        move = Move(action, reason, supersedes, scope, at, expected_revision)
        return self._write(operation_id, change_status, arguments.many("ids", ids), move)

    def change_status_batch(self, records: Records, *, operation_id: str | None = None) -> Json:
        """Each record has an id, an action and a reason."""
        from robo_memory.sdk.standing import change_status_batch

        return self._write(operation_id, change_status_batch, arguments.lines(records))

    def forget(
        self, id: Id, reason: str, *, scope: str | None = None, operation_id: str | None = None
    ) -> Json:
        """Erase a memory and its history. `remains` says where copies may still be."""
        from robo_memory.sdk.forgetting import forget

        return self._write(operation_id, forget, id, reason, scope)

    def link(
        self,
        from_id: Id,
        link_type: str,
        to_id: Id,
        *,
        scope: str | None = None,
        remove: bool = False,
        operation_id: str | None = None,
    ) -> Json:
        from robo_memory.sdk.editing import link

        return self._write(operation_id, link, from_id, link_type, to_id, scope, remove=remove)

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
        scope: str | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Back a memory. The first item makes a provisional one active."""
        given = by_name(locals()) | {"content": cold_storage_content}
        from robo_memory.sdk.evidence import add

        return self._write(operation_id, add, memory_id, given, scope)

    def run_evidence(
        self,
        memory_id: Id,
        argv: Sequence[str],
        *,
        description: str | None = None,
        timeout: int = 600,
        scope: str | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Run a command, with no shell, and keep the result as evidence for or against."""
        from robo_memory.sdk.running import run_evidence

        return self._write(operation_id, run_evidence, memory_id, argv, description, timeout, scope)

    def verify_evidence(
        self, evidence_id: Id, *, scope: str | None = None, operation_id: str | None = None
    ) -> Json:
        from robo_memory.sdk.verifying import verify

        return self._write(operation_id, verify, evidence_id, scope)

    def verify_all_evidence(
        self, *, scope: str | None = None, operation_id: str | None = None
    ) -> Json:
        """Check all that can be checked of the live memories' evidence."""
        from robo_memory.sdk.verifying import verify_all

        return self._write(operation_id, verify_all, scope)

    def record_outcome(
        self,
        id: Id,
        outcome: str,
        reason: str | None = None,
        *,
        scope: str | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """How it served: success, partial or failure; or contradicted or stale, which flag it."""
        from robo_memory.sdk.outcomes import report

        return self._write(operation_id, report, id, outcome, reason, scope)

    def tidy(
        self,
        ids: Sequence[Id] = (),
        *,
        apply: Sequence[str] = (),
        reason: str | None = None,
        limit: int = 20,
        scope: str | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """What is due for upkeep, at most `limit` of a kind. Only kinds in `apply` are changed."""
        from robo_memory.sdk.tidying import tidy

        chosen = arguments.many("ids", ids), arguments.many("apply", apply)
        return self._write(operation_id, tidy, *chosen, reason, scope, limit)

    def compact(
        self,
        ids: Sequence[Id],
        statement: str,
        *,
        type: str | None = None,
        why_it_matters: str | None = None,
        assumptions: str | None = None,
        details: str | None = None,
        reason: str | None = None,
        scope: str | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Supersede memories by one that has all their anchors, evidence and contradictions."""
        given = by_name(locals()) | {"ids": arguments.many("ids", ids)}
        from robo_memory.sdk.compacting import compact

        return self._write(operation_id, compact, given["ids"], given, reason, scope)

    def retrieve(
        self,
        task: str,
        paths: Sequence[str] | None = None,
        budget_items: int = 15,
        budget_tokens: int = 2000,
        explain: bool = False,
        *,
        compact: bool = False,
        strict: bool = False,
        exclude: Sequence[int] = (),
    ) -> Json:
        """The live memories that matter for a task, best first.

        `compact` gives a few short pointers. `strict` keeps only plain matches, for callers that
        would rather stay silent. `exclude` leaves out memories that the caller already has.
        """
        from robo_memory.sdk.retrieval import Request, retrieve

        task, exclude = arguments.text("task", task), arguments.many("exclude", exclude)
        budgets = budget_items, budget_tokens
        with self._open() as workspace:
            return retrieve(
                workspace,
                Request(task, arguments.paths(paths), *budgets, explain, compact, strict, exclude),
            )

    def embed(self, *, rebuild: bool = False, scope: str | None = None) -> Json:
        """Give each memory a vector from the configured model. `rebuild` drops them all first."""
        from robo_memory.sdk.embedding import embed

        with self._open() as workspace:
            return embed(workspace, rebuild, scope)

    def brief(self, budget_tokens: int = 1200) -> Json:
        """The project on one page, as sections and as `text`, which may be empty."""
        from robo_memory.sdk.briefing import brief

        with self._open() as workspace:
            return brief(workspace, budget_tokens)

    def graph(
        self,
        format: str | None = None,
        *,
        status: str | None = None,
        scope: str | None = None,
        type: str | None = None,
        tags: Sequence[str] | None = None,
        paths: Sequence[str] | None = None,
        retired: bool = True,
        private: bool = True,
    ) -> Json:
        """The `memories` and `links` of a map; with a `format`, also the map itself as `text`."""
        from robo_memory.sdk.graphing import graph
        from robo_memory.store.memories import Filter

        with self._open() as workspace:
            return graph(
                workspace,
                format,
                Filter(type, tags=tags or ()),
                status=status,
                scope=scope,
                paths=arguments.paths(paths),
                retired=retired,
                private=private,
            )

    def search(
        self,
        query: str,
        scope: str | None = None,
        type: str | None = None,
        status: str | None = None,
        limit: int = 50,
        *,
        tags: Sequence[str] | None = None,
    ) -> Json:
        """Memories of any status that have one of the query's words."""
        from robo_memory.sdk.listing import search
        from robo_memory.store.memories import Filter

        query = arguments.text("query", query)
        with self._open() as workspace:
            return search(workspace, query, Filter(type, tags=tags or ()), status, scope, limit)

    def list_memories(
        self,
        status: str | None = None,
        scope: str | None = None,
        type: str | None = None,
        *,
        tags: Sequence[str] | None = None,
        paths: Sequence[str] | None = None,
        needs_consolidation: bool = False,
        abandoned_without_lesson: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Json]:
        from robo_memory.sdk.listing import list_memories
        from robo_memory.store.memories import Filter

        wanted = Filter(type, None, tags or (), None, needs_consolidation, abandoned_without_lesson)
        with self._open() as workspace:
            return list_memories(
                workspace,
                wanted,
                status=status,
                scope=scope,
                paths=arguments.paths(paths),
                limit=limit,
                offset=offset,
            )

    def get_memory(
        self, id: Id, scope: str | None = None, *, explain_against: str | None = None
    ) -> Json:
        """One memory, with its anchors, evidence, links and history."""
        from robo_memory.sdk.showing import show

        with self._open() as workspace:
            return show(
                workspace, id, scope, arguments.text("task", explain_against, optional=True)
            )

    def affected(
        self,
        diff_range: str | None = None,
        staged: bool = False,
        working: bool = False,
        *,
        explain: bool = False,
        strict: bool = False,
    ) -> Json:
        """The memories whose code a change alters; by default, any change, committed or not.

        `explain` adds diffs and lines. `strict` raises if there are no memories to check against.
        """
        from robo_memory.sdk.affected import affected

        diff_range = arguments.text("diff_range", diff_range, optional=True)
        with self._open() as workspace:
            return affected(workspace, diff_range, staged, working, explain=explain, strict=strict)

    def check_commit(self, *, made: bool = False) -> Json:
        """What the pre-commit hook asks, or with `made`, the post-commit hook."""
        from robo_memory.sdk.impact import check_commit

        with self._open() as workspace:
            return check_commit(workspace, made=made)

    def review(self, ids: Sequence[Id] = (), *, limit: int | None = None) -> Json:
        """What is blocked or flagged, most urgent first, with diffs. It changes nothing."""
        from robo_memory.sdk.reviewing import review

        with self._open() as workspace:
            return review(workspace, arguments.many("ids", ids), limit)

    def recheck(
        self,
        ids: Sequence[Id] = (),
        *,
        timeout: int = 600,
        approve: Callable[[str], bool] | None = None,
        operation_id: str | None = None,
    ) -> Json:
        """Rerun drifted memories' commands, and confirm the memories whose commands pass.

        A command that was not typed in this clone runs only if `approve`, shown it, says yes.
        """
        from robo_memory.sdk.running import recheck

        # `approve` is no part of the request, so a retry may bring another.
        approving = update_wrapper(partial(recheck, approve=approve), recheck)
        return self._write(operation_id, approving, arguments.many("ids", ids), timeout)

    def share(
        self, ids: Sequence[Id] = (), *, fold: bool = False, operation_id: str | None = None
    ) -> Json:
        """Write and stage the unshared events of these memories, or of all that are not private.

        With `fold`, replace the shared files by one instead.
        """
        from robo_memory.sdk import sharing

        return self._write(
            operation_id, sharing.fold if fold else sharing.share, arguments.many("ids", ids)
        )

    def sync(self, revision: str | None = None, *, operation_id: str | None = None) -> Json:
        """Take in the shared files of this checkout, or of a revision."""
        from robo_memory.sdk.sharing import sync

        return self._write(operation_id, sync, arguments.text("revision", revision, optional=True))

    def export(self, *, scope: str | None = None, format: str = "jsonl") -> str:
        """Every memory of the repository, or outside one, of the global store."""
        from robo_memory.sdk.transfer import export

        with self._open() as workspace:
            return export(workspace, scope, format)

    def import_memories(
        self,
        source: bytes | str | os.PathLike[str],
        *,
        dry_run: bool = False,
        operation_id: str | None = None,
    ) -> Json:
        """Take in an export's bytes or path, or the path of another tool's database."""
        from robo_memory.sdk.transfer import import_memories

        source = source if isinstance(source, bytes) else arguments.path("source", source)
        return self._write(operation_id, import_memories, source, dry_run=dry_run)

    @staticmethod
    def merge(
        sources: Sequence[str | os.PathLike[str]],
        output: str | os.PathLike[str],
        *,
        by_id: bool = False,
    ) -> Json:
        """Combine exports into one. It needs no repository and no store."""
        from robo_memory.sdk.transfer import merge

        return merge(
            arguments.paths(arguments.many("sources", sources)),
            arguments.path("output", output),
            by_id=by_id,
        )

    def backup(self, path: str | os.PathLike[str], *, scope: str | None = None) -> Json:
        """Copy the repository's store, or outside one the global store, and check the copy."""
        from robo_memory.sdk.backups import backup

        with self._open() as workspace:
            return backup(workspace, arguments.path("path", path), scope)

    def restore(
        self,
        path: str | os.PathLike[str],
        *,
        scope: str | None = None,
        dry_run: bool = False,
        operation_id: str | None = None,
    ) -> Json:
        """Replace a store by a backup. What it held is kept at `previous`."""
        from robo_memory.sdk.backups import restore

        return self._write(
            operation_id, restore, arguments.path("path", path), scope, dry_run=dry_run
        )

    def install_hook(self, *, post_commit: bool = False) -> Json:
        """Install a git hook. One that is already there is kept, and still runs."""
        from robo_memory.installers.git_hooks import install

        with self._open() as workspace:
            return install(workspace.repository, post_commit=post_commit)

    def uninstall_hook(self, *, post_commit: bool = False) -> Json:
        from robo_memory.installers.git_hooks import uninstall

        with self._open() as workspace:
            return uninstall(workspace.repository, post_commit=post_commit)

    def hook_status(self, *, post_commit: bool = False) -> Json:
        """Whether a commit really runs the hook."""
        from robo_memory.installers.git_hooks import status

        with self._open() as workspace:
            return status(workspace.repository, post_commit=post_commit)

    def setup(
        self, clients: Sequence[str] = (), *, remove: bool = False, dry_run: bool = False
    ) -> Json:
        """Connect these coding agents, or all that are found, and install the git hooks."""
        from robo_memory.sdk.setup import setup

        with self._open() as workspace:
            return setup(workspace, clients, remove=remove, dry_run=dry_run)

    def doctor(self, *, repair: bool = False) -> Json:
        """Check the installation. With `repair`, rebuild a damaged store from its journal."""
        from robo_memory.sdk.upkeep import doctor

        with self._open() as workspace:
            return doctor(workspace, mend=repair)


def record(type: str, statement: str, repo_path: Folder = None, **options: Any) -> Json:
    return RoboCortex(repo_path).record(type, statement, **options)


def retrieve(task: str, repo_path: Folder = None, **options: Any) -> Json:
    return RoboCortex(repo_path).retrieve(task, **options)


def search(query: str, repo_path: Folder = None, **options: Any) -> Json:
    return RoboCortex(repo_path).search(query, **options)


def by_name(scope: Json) -> Json:
    return {name: value for name, value in scope.items() if name != "self"}
