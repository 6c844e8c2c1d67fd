"""The git hooks ask which memories a commit affects."""

from __future__ import annotations

from robo_memory import results
from robo_memory.drift.about import with_rules_over
from robo_memory.drift.anchor_check import check_anchor
from robo_memory.errors import ValidationError
from robo_memory.installers.git_hooks import consent
from robo_memory.model import defaults, fields
from robo_memory.model.times import now
from robo_memory.model.vocabulary import Gate
from robo_memory.workspace.workspace import Workspace

_TIMEOUT_SECONDS = 0.3
_MAX_EXPLAINED = 20


def check_commit(workspace: Workspace, *, made: bool, gate: Gate | None) -> results.CommitCheck:
    """Check the commit that is about to be made, or with `made`, the one that has just been."""
    workspace.timeout = _TIMEOUT_SECONDS
    repository = workspace.repository
    if not made:
        repository.index.read_ahead()
    drift_index = workspace.drift_index()
    seconds = None if made else consent.check_seconds(repository.common_dir)
    reached: set[int] = set()
    if seconds and workspace.store("repo").memories.with_commands():
        from robo_memory.workspace.checking import run_reached

        parents = [repository.head, *repository.merging()]
        reached = run_reached(workspace, parents, repository.index, seconds, in_total=True)
    # Most commits touch no anchored file, and need none of what is imported below.
    is_concerned = made or reached or drift_index.concerned_by(repository.head, repository.index)
    change = workspace.reader, drift_index.store, repository.head, repository.index
    if not (is_concerned or with_rules_over(*change)):
        return {"data": [], "matched": 0, "meta": workspace.meta()}
    from robo_memory.workspace.affected import between, describe, gate_of, uncommitted

    if made:
        altered = between(workspace, repository.head_parents(), repository.head)
    else:
        altered = uncommitted(workspace, repository.index)
        reached |= {key for key, impact in altered.items() if impact.has_passed_checks}
    touched, tried_at = altered, now()
    if reached:
        from robo_memory.operations.recheck import confirm_staged

        altered = confirm_staged(workspace, reached, altered, gate or gate_of(workspace))
    data = describe(
        workspace, altered, gate or gate_of(workspace), explain=False, gravest=_MAX_EXPLAINED
    )
    if touched and not made:
        from robo_memory.workspace.gate_notes import note_attempt

        note_attempt(workspace, tried_at, touched, data)
    result: results.CommitCheck = {"data": data, "matched": len(data), "meta": workspace.meta()}
    # `commit -p` commits a version that is neither on disk nor in the real index.
    is_partial = altered and not made and repository.has_temporary_index()
    if is_partial and any(
        check_anchor(workspace.reader, it.anchor, repository.disk).fingerprint
        != it.seen.fingerprint
        for own in altered.values()
        for it in own.anchors
    ):
        result["tree"] = repository.write_index_tree()
    return result


def install(
    workspace: Workspace, *, post_commit: bool, run_checks: bool | None, check_seconds: int | None
) -> results.HookStatus:
    from robo_memory.installers.git_hooks import files, installation

    git_dir = workspace.repository.common_dir
    seconds = consent.check_seconds(git_dir)
    is_allowed = bool(seconds) if run_checks is None else run_checks
    if check_seconds is not None:
        seconds = fields.whole_number("check_seconds", check_seconds, 1, 10**6)
        if not is_allowed:
            raise ValidationError("the hook runs no checks that could be timed", "add --run-checks")
    if post_commit and run_checks:
        raise ValidationError("only the pre-commit hook runs checks", "leave out --post-commit")
    with files.explaining_failure():
        if is_allowed:
            consent.give(git_dir, seconds or defaults.HOOK_CHECK_SECONDS)
        else:
            consent.withdraw(git_dir)
    return installation.install(workspace.repository, post_commit=post_commit)


def uninstall(workspace: Workspace, *, post_commit: bool) -> results.HookRemoval:
    from robo_memory.installers.git_hooks import installation

    return installation.uninstall(workspace.repository, post_commit=post_commit)


def status(workspace: Workspace, *, post_commit: bool) -> results.HookStatus:
    from robo_memory.installers.git_hooks import installation

    return installation.status(workspace.repository, post_commit=post_commit)
