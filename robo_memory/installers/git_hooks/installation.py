"""Putting our script in place and taking it away, so that nothing of the user's is lost."""

from __future__ import annotations

import os

from robo_memory.git.repository import Repository
from robo_memory.installers.git_hooks import files, kept
from robo_memory.installers.git_hooks.hook import Hook, our_script
from robo_memory.installers.git_hooks.managers import manager_of
from robo_memory.installers.git_hooks.report import Report, script_path, status
from robo_memory.installers.git_hooks.script import OURS, Script, require_both_markers, shipped
from robo_memory.store.files import atomic_write

# Lets uninstalling tell a hooks folder that we made from one that was there, and empty.
_FOLDER_TAG = ".made-by-roco"


def install(repository: Repository, *, post_commit: bool = False) -> Report:
    """Install the hook unless another manager is in charge of it, and report as `status` does."""
    hook = Hook(repository, post_commit)
    with files.explaining_failure(), files.locked(repository.common_dir):
        _require_whole_blocks(hook)
        path = script_path(hook, manager_of(hook))
        note = _put_script(hook, path) if path else ""
    report = status(repository, post_commit=post_commit)
    return report | {"note": f"{report.get('note', '')} {note}".strip()} if note else report


def uninstall(repository: Repository, *, post_commit: bool = False) -> Report:
    """Remove our lines and bring back the hook that was kept. `deleted`: no hook is left there."""
    hook = Hook(repository, post_commit)
    with files.explaining_failure(), files.locked(repository.common_dir):
        _require_whole_blocks(hook)
        if ours := hook.find_ours():
            return _remove_script(hook, *ours)
        if (predecessor := hook.predecessor()) and not os.path.islink(hook.path):
            _leave_users_lines(hook.path, predecessor)
            return _removed(hook, hook.path)
        if hook.has_kept and not os.path.lexists(hook.path):
            kept.restore(hook, hook.path)
            return _removed(hook, hook.path)
        return {"uninstalled": False, "reason": _why_nothing_is_removed(hook)}


def _put_script(hook: Hook, path: str) -> str:
    if script := our_script(path):
        return _refresh(path, script)
    _make_folder(hook)
    # Writing comes first, so that a full disk leaves the user's hook where git runs it.
    with atomic_write(path) as draft:
        files.write(draft, shipped().refreshed().text, 0o755)
        return _make_room(hook)


def _refresh(path: str, script: Script) -> str:
    if os.path.islink(path):
        return f"{path} is a link to a copy of roco's script, and is left as it is."
    files.write(path, script.refreshed().text, files.mode_of(path) | 0o100)
    if script.block_is_edited:
        return "Your edits between roco's marker lines stay, so only its paths were updated."
    return ""


def _make_folder(hook: Hook) -> None:
    if not os.path.isdir(hook.folder):
        os.mkdir(hook.folder)
        files.write(os.path.join(hook.folder, _FOLDER_TAG), "", 0o644)


def _make_room(hook: Hook) -> str:
    notes = []
    # A link may lead to a file that is committed, or that other repositories share.
    if (predecessor := hook.predecessor()) and os.path.islink(hook.path):
        notes.append(f"Delete robo-cortex's lines from {os.path.realpath(hook.path)}.")
    elif predecessor:
        _leave_users_lines(hook.path, predecessor)
        notes.append("The lines that robo-cortex wrote were replaced.")
    if os.path.lexists(hook.path):
        notes.append(kept.keep(hook))
    return " ".join(notes).strip()


def _remove_script(hook: Hook, path: str, script: Script) -> Report:
    if os.path.islink(path) and script.users_lines:
        reason = f"{path} is a link; delete roco's block from {os.path.realpath(path)}"
        return {"uninstalled": False, "reason": reason}
    note = ""
    if script.block_is_edited or (script.users_lines and hook.has_kept):
        saved = files.unused_name(f"{path}.edited")
        files.write(saved, script.text, 0o644)
        note = f"You had edited roco's hook, so a copy is saved as {saved}."
    if hook.has_kept:
        kept.restore(hook, path)
    else:
        _leave_users_lines(path, script)
    report = _removed(hook, path)
    return report | {"note": note} if note else report


def _leave_users_lines(path: str, script: Script) -> None:
    if script.users_lines:
        files.write(path, script.users_lines, files.mode_of(path))
    else:
        os.remove(path)


def _removed(hook: Hook, path: str) -> Report:
    kept.clear_folder(hook)
    if os.listdir(hook.folder) == [_FOLDER_TAG]:
        os.remove(os.path.join(hook.folder, _FOLDER_TAG))
        os.rmdir(hook.folder)
    return {"uninstalled": True, "path": path, "deleted": not os.path.lexists(path)}


def _require_whole_blocks(hook: Hook) -> None:
    for marker in (OURS, hook.predecessor_marker):
        require_both_markers(files.read(hook.path), marker, hook.path)


def _why_nothing_is_removed(hook: Hook) -> str:
    manager = manager_of(hook)
    if manager and (manager.program or our_script(manager.settings)):
        return f"roco did not write {manager.settings}; delete its check from there yourself"
    if hook.has_kept:
        return f"another hook has replaced roco's; your earlier one is still {hook.kept_path}"
    if os.path.lexists(hook.path):
        return f"{hook.path} is not roco's hook"
    return f"no {hook.name} hook is installed"
