"""This operation lists the memories that a change affects."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from robo_memory import results
from robo_memory.drift.targets import spellings_of
from robo_memory.errors import AnchorError, NotInitializedError, ValidationError
from robo_memory.exchange.shared_folder import File, version_at
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.vocabulary import Gate
from robo_memory.store.store import Store
from robo_memory.workspace.affected import altered_anywhere, between, describe, gate_of, uncommitted
from robo_memory.workspace.lookup import about_paths
from robo_memory.workspace.workspace import Workspace

if TYPE_CHECKING:
    from robo_memory.model.checks import Command


def affected(
    workspace: Workspace,
    diff_range: str | None,
    *,
    staged: bool,
    working: bool,
    explain: bool,
    strict: bool,
    gate: Gate | None,
    check_seconds: int | None = None,
    paths: Sequence[str] = (),
) -> results.AffectedMemories:
    repository = workspace.repository
    if paths and diff_range is not None:
        raise ValidationError("a range is judged whole", "leave out paths, or diff_range")
    among = _resting_on(workspace, paths) if paths else None
    if among is not None and not among:
        gate, data = gate or gate_of(workspace), []
    elif diff_range is not None:
        ends = repository.range_ends(diff_range)
        gate = gate or gate_of(workspace, ends[0])
        data = _by_range(
            workspace, diff_range, ends, gate, check_seconds, explain=explain, strict=strict
        )
    else:
        if strict:
            _require_memories(workspace.store("repo"))
        if check_seconds:
            after = repository.index if staged else repository.disk
            _run_checks(workspace, repository.pending_parents(), after, check_seconds)
        if staged or working:
            altered = uncommitted(workspace, repository.index if staged else repository.disk)
        else:
            altered = altered_anywhere(workspace)
        altered = {key: it for key, it in altered.items() if among is None or key in among}
        gate = gate or gate_of(workspace)
        data = describe(workspace, altered, gate, explain=explain)
    return {"data": data, "matched": len(data), "gate": gate, "meta": workspace.meta()}


def _resting_on(workspace: Workspace, paths: Sequence[str]) -> set[int]:
    """Return the memories that are anchored to these files, are about them, or watch them."""
    store = workspace.store("repo")
    found = set(about_paths(workspace, store, paths))
    for text in paths:
        with suppress(AnchorError):  # Agents also edit files outside the repository.
            spellings = spellings_of(text, workspace.repository)
            found.update(store.memories.anchored_at(spellings, watches=True))
    return found


def _by_range(
    workspace: Workspace,
    revisions: str,
    ends: tuple[Tree, Tree, Tree],
    gate: Gate,
    check_seconds: int | None,
    *,
    explain: bool,
    strict: bool,
) -> list[results.AffectedMemory]:
    _, before, after = ends
    # A range, as CI checks it, is judged by the memories that either of its ends shares.
    versions = [version_at(workspace.repository, tree.id) for tree in ends]
    workspace.hints_at_sync = False
    store = workspace.store("repo", create=any(versions))
    folder = workspace.shared
    if strict and versions[1] != versions[2]:
        _check_files(workspace, *(folder.files_of(filter(None, [each])) for each in versions[1:]))
    files = folder.files_of({each for each in versions if each and not folder.is_taken_in(each)})
    folder.warn_of_problems(files)
    news = folder.news(files)
    if strict and not news:
        _require_memories(store)
    touched = {event.uid for event in news}

    trusted: set[Command] = set()
    if check_seconds:
        from robo_memory.workspace.checking import shared_commands

        trusted = shared_commands(workspace, ends[0])

    def check(view: Workspace) -> list[results.AffectedMemory]:
        if check_seconds:
            skipped = touched if view is workspace else ()
            _run_checks(view, [before], after, check_seconds, trusted, skipped)
        return describe(
            view, between(view, [before], after, f"@{revisions}"), gate, explain=explain
        )

    found = [item for item in check(workspace) if item["uid"] not in touched]
    if news:
        ours = [event for history in store.log.histories(touched).values() for event in history]
        ids = {
            event.uid: event.number for event in ours if event.kind == "recorded" and event.number
        }
        # The range's events go into a scratch store, so that a stranger's branch plants nothing.
        with closing(Store.scratch("repo")) as scratch:
            scratch.take_in(ours + news)
            found += [
                {**it, "id": ids.get(it["uid"])} for it in check(workspace.with_store(scratch))
            ]
    return sorted(found, key=lambda item: (item["id"] is None, item["id"], item["uid"]))


def _run_checks(
    workspace: Workspace,
    parents: Sequence[Tree],
    after: Snapshot,
    seconds: int,
    trusted: Collection[Command] = (),
    skipped: Collection[str] = (),
) -> None:
    from robo_memory.workspace.checking import run_reached

    run_reached(workspace, parents, after, seconds, trusted=trusted, skipped=skipped)


def _check_files(workspace: Workspace, before: set[File], after: set[File]) -> None:
    # A file that is already merged must not fail every later change.
    for problem in workspace.shared.problems(after - before):
        raise ValidationError(problem, "restore the file from git's history, or remove it")
    if lost := workspace.shared.events_lost(before, after):
        workspace.warn(f"this range removes shared events ({lost}), which new clones will lack")


def _require_memories(store: Store) -> None:
    if not store.memories.count():
        raise NotInitializedError(
            "there are no memories to check against",
            "run `roco share` where they were recorded, and commit .cortex/shared",
        )
