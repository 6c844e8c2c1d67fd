"""This operation lists the memories that a change affects."""

from __future__ import annotations

from contextlib import closing

from robo_memory import results
from robo_memory.errors import NotInitializedError, ValidationError
from robo_memory.exchange.shared_folder import File, version_at
from robo_memory.model.vocabulary import Gate
from robo_memory.store.store import Store
from robo_memory.workspace.affected import altered_anywhere, between, describe, gate_of, uncommitted
from robo_memory.workspace.workspace import Workspace


def affected(
    workspace: Workspace,
    diff_range: str | None,
    *,
    staged: bool,
    working: bool,
    explain: bool,
    strict: bool,
    gate: Gate | None,
) -> results.AffectedMemories:
    repository = workspace.repository
    if diff_range is not None:
        gate = gate or gate_of(workspace, repository.range_ends(diff_range)[0])
        data = _by_range(workspace, diff_range, gate, explain=explain, strict=strict)
    else:
        if strict:
            _require_memories(workspace.store("repo"))
        if staged or working:
            altered = uncommitted(workspace, repository.index if staged else repository.disk)
        else:
            altered = altered_anywhere(workspace)
        gate = gate or gate_of(workspace)
        data = describe(workspace, altered, gate, explain=explain)
    return {"data": data, "matched": len(data), "gate": gate, "meta": workspace.meta()}


def _by_range(
    workspace: Workspace, revisions: str, gate: Gate, *, explain: bool, strict: bool
) -> list[results.AffectedMemory]:
    start, before, after = workspace.repository.range_ends(revisions)
    # A range, as CI checks it, is judged by the memories that either of its ends shares.
    versions = [version_at(workspace.repository, tree.id) for tree in (start, before, after)]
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

    def check(view: Workspace) -> list[results.AffectedMemory]:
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
