"""Whether a commit really runs our check, and what to do if it does not."""

from __future__ import annotations

import os
import shutil

from robo_memory.git.repository import Repository
from robo_memory.installers.git_hooks import files
from robo_memory.installers.git_hooks.hook import BY_PRE_COMMIT, Hook, our_script
from robo_memory.installers.git_hooks.managers import Manager, manager_of
from robo_memory.installers.git_hooks.script import Script, reachable_part

Report = dict[str, object]


def status(repository: Repository, *, post_commit: bool = False) -> Report:
    hook = Hook(repository, post_commit)
    with files.explaining_failure():
        manager = manager_of(hook)
        path = script_path(hook, manager)
        if path and (script := our_script(path)):
            return _about_our_script(hook, path, script)
        if manager and (script := our_script(manager.settings)):
            return _about_a_copy(hook, manager, script)
        return _about_manager(hook, manager) if manager else _about_absence(hook)


def script_path(hook: Hook, manager: Manager | None) -> str | None:
    """Where our script belongs, or None if the hook is another manager's to run."""
    if manager is None:
        return hook.path
    renamed = hook.path + BY_PRE_COMMIT
    still_runs = manager.runs_renamed and files.is_runnable(manager.entry_point)
    return renamed if still_runs and our_script(renamed) else None


def _report(path: str, *, installed: bool, runs: bool, chained: bool = False, note: str) -> Report:
    report: Report = {"installed": installed, "path": path, "chained": chained, "runs": runs}
    return report | {"note": note} if note else report


def _about_our_script(hook: Hook, path: str, script: Script) -> Report:
    fault = _fault_in_script(hook, script) or _fault_in_mode(hook, path)
    note = fault or _about_kept_hook(hook)
    return _report(path, installed=True, runs=not fault, chained=hook.has_kept, note=note)


def _about_a_copy(hook: Hook, manager: Manager, script: Script) -> Report:
    fault = _fault_in_entry_point(manager) or _fault_in_script(hook, script)
    return _report(manager.settings, installed=True, runs=not fault, note=fault)


def _about_manager(hook: Hook, manager: Manager) -> Report:
    if manager.program is None:
        note = (
            f"{manager.claim}, and roco's check does not run. "
            f"Add this line to {manager.settings}, {manager.place}."
        )
        report = _report(manager.settings, installed=False, runs=False, note=note)
        return report | {"line_to_add": manager.line}
    fault = _fault_in_entry_point(manager) or _fault_in_program(hook, manager)
    note = fault or f"{manager.claim}, and runs roco's check from {manager.settings}."
    return _report(manager.settings, installed=True, runs=not fault, note=note)


def _about_absence(hook: Hook) -> Report:
    install = f"`{hook.command('install')}`"
    if hook.predecessor():
        note = f"This hook was written by robo-cortex. {install} replaces its lines, not yours."
    elif os.path.lexists(hook.path):
        note = f"Another hook is there. {install} keeps it and runs it first."
    elif hook.has_kept:
        note = f"Your own hook, kept as {hook.kept_path}, does not run until you run {install}."
    else:
        note = ""
    return _report(hook.path, installed=False, runs=False, note=note)


def _about_kept_hook(hook: Hook) -> str:
    if not hook.has_kept:
        return ""
    # A link may lead to a neighbour, which the kept folder only shows once the shim has run.
    target = hook.kept_path
    if os.path.islink(target):
        target = os.path.join(hook.folder, os.readlink(target))
    if files.is_runnable(target):
        return f"Your own hook is kept as {hook.kept_path}, and runs first."
    reason = "is not executable" if os.path.exists(target) else "is a link that leads nowhere"
    return f"Your own hook is kept as {hook.kept_path}. It {reason}, so it still does not run."


def _fault_in_mode(hook: Hook, path: str) -> str:
    if files.is_runnable(path):
        return ""
    return f"Git skips {path}, because it is not executable. Run `{hook.command('install')}`."


def _fault_in_script(hook: Hook, script: Script) -> str:
    if script.block.rstrip() not in reachable_part(script.text):
        return "The hook ends before it reaches roco's check. Remove its early `exit` or `exec`."
    settings = script.settings
    package = os.path.join(settings.get("import_root", ""), "robo_memory", "__init__.py")
    if files.is_runnable(settings.get("python", "")) and os.path.isfile(package):
        return ""
    # The shim searches these folders too.
    search_path = [*os.get_exec_path(), os.path.expanduser("~/.local/bin"), "/usr/local/bin"]
    if shutil.which("roco", path=os.pathsep.join(search_path)):
        return ""
    return f"The hook cannot find roco, so it only warns. Run `{hook.command('install')}`."


def _fault_in_entry_point(manager: Manager) -> str:
    if files.is_runnable(manager.entry_point):
        return ""
    return f"Git cannot start {manager.entry_point}, so nothing is checked: {manager.revival}."


def _fault_in_program(hook: Hook, manager: Manager) -> str:
    program = os.path.expanduser(os.path.expandvars(manager.program or ""))
    if os.sep in program:
        program = os.path.join(hook.repository.top, program)
    if program == "robo_memory" or shutil.which(program):
        return ""
    return f"{manager.settings} calls {manager.program}, which is not found. Put it on PATH."
