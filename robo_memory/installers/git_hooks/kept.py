"""Moving the user's own hook out of the way and back. A rename keeps its bytes, mode and links."""

from __future__ import annotations

import os
from contextlib import suppress

from robo_memory.installers.git_hooks import files
from robo_memory.installers.git_hooks.hook import Hook


def keep(hook: Hook) -> str:
    """Move the hook to where our script runs it. Returns a note if an earlier one had to go."""
    note = ""
    if hook.has_kept and _identity(hook.kept_path) != _identity(hook.path):
        saved = files.unused_name(f"{hook.kept_folder}.saved")
        os.rename(hook.kept_path, saved)
        note = f"The hook that was kept earlier had been replaced, and is saved as {saved}."
    os.makedirs(hook.kept_folder, exist_ok=True)
    os.replace(hook.path, hook.kept_path)
    return note


def restore(hook: Hook, path: str) -> None:
    os.makedirs(hook.folder, exist_ok=True)
    os.replace(hook.kept_path, path)


def clear_folder(hook: Hook) -> None:
    """Drop the shim's links, and bring home whatever the hook has written beside itself."""
    if not os.path.isdir(hook.kept_folder):
        return
    for name in os.listdir(hook.kept_folder):
        entry, home = os.path.join(hook.kept_folder, name), os.path.join(hook.folder, name)
        if os.path.islink(entry) and os.readlink(entry) == f"../hooks/{name}":
            os.remove(entry)
        elif not os.path.lexists(home):
            os.rename(entry, home)
    with suppress(OSError):
        os.rmdir(hook.kept_folder)


def _identity(path: str) -> tuple[bool, str]:
    return (True, os.readlink(path)) if os.path.islink(path) else (False, files.read(path))
