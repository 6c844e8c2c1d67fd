"""`affected`. A range, as CI checks it, is judged by the memories that either end shares."""

from contextlib import closing

from robo_memory.errors import NotInitializedError, ValidationError
from robo_memory.exchange.shared_folder import File, version_at
from robo_memory.git.snapshots import Tree
from robo_memory.model.events import Event
from robo_memory.model.types import Json
from robo_memory.operations.hooks import all_doubts, between, items, report, uncommitted
from robo_memory.store.store import Store
from robo_memory.workspace.workspace import Workspace


def affected(
    workspace: Workspace,
    diff_range: str | None,
    staged: bool,
    working: bool,
    *,
    explain: bool,
    strict: bool,
) -> Json:
    repository = workspace.repository
    if diff_range is not None:
        return report(workspace, _by_range(workspace, diff_range, explain=explain, strict=strict))
    if strict:
        _require_memories(workspace.store("repo"))
    if staged or working:
        found = uncommitted(workspace, repository.index if staged else repository.disk)
    else:
        found = all_doubts(workspace)
    return report(workspace, items(workspace, found, explain))


def _by_range(workspace: Workspace, revisions: str, *, explain: bool, strict: bool) -> list[Json]:
    start, before, after = workspace.repository.range_ends(revisions)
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
    found = items(workspace, between(workspace, [before], after, f"@{revisions}"), explain)
    found = [item for item in found if item["uid"] not in touched]
    if news:
        found += _as_the_range_has_them(workspace, news, before, after, f"@{revisions}", explain)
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


def _as_the_range_has_them(
    workspace: Workspace, news: list[Event], before: Tree, after: Tree, suffix: str, explain: bool
) -> list[Json]:
    """Judged in a scratch store, so that checking a stranger's branch plants nothing."""
    histories = workspace.store("repo").log.histories({event.uid for event in news})
    ours = [event for history in histories.values() for event in history]
    numbers = {
        event.uid: event.number for event in ours if event.kind == "recorded" and event.number
    }
    with closing(Store.scratch("repo")) as scratch:
        scratch.take_in(ours + news)
        aside = workspace.with_store(scratch)
        found = items(aside, between(aside, [before], after, suffix), explain)
    return [item | {"id": numbers.get(item["uid"])} for item in found]
