"""Connects coding agents to a repository, and disconnects them."""

from collections.abc import Callable, Sequence

from robo_memory.errors import RoboCortexError
from robo_memory.installers import git_hooks
from robo_memory.installers.agents import clients, launcher
from robo_memory.installers.agents.clients import Client
from robo_memory.installers.agents.consent import Consent
from robo_memory.installers.agents.editor import Editor
from robo_memory.installers.agents.receipt import Receipt
from robo_memory.installers.agents.settings_file import SettingsFile
from robo_memory.model.fields import text_list
from robo_memory.model.times import now
from robo_memory.model.types import Json
from robo_memory.workspace.workspace import Workspace

_GIT_HOOKS = ("pre-commit", "post-commit")
_HOOK = "git hook"
_CONSENT = "your consent to the agent hooks reading finished turns in this clone"
_NOT_ON_PATH = (
    "roco is not on PATH, so the settings name this machine's copy. Before you commit them, "
    "put it on PATH, run `roco setup --remove`, and set up again."
)


def setup(
    workspace: Workspace,
    names: Sequence[str],
    *,
    remove: bool,
    dry_run: bool,
    with_turns: bool = False,
) -> Json:
    named = clients.named(text_list("clients", names))
    run = _Run(workspace, dry_run)
    if with_turns:
        run.give_consent()
    chosen = run.disconnect(named) if remove else run.connect(named, with_turns)
    return _result(run, chosen, remove=remove, dry_run=dry_run)


def forbid_turns(workspace: Workspace, *, dry_run: bool) -> Json:
    """The hook stays in the settings: it does nothing here, and a teammate may have agreed."""
    run = _Run(workspace, dry_run)
    run.withdraw_consent()
    return _result(run, [], remove=False, dry_run=dry_run)


def _result(run: "_Run", chosen: list[Client], *, remove: bool, dry_run: bool) -> Json:
    return {
        "clients": [client.name for client in chosen],
        "remove": remove,
        "dry_run": dry_run,
        "changes": run.changes,
        "problems": run.problems,
        "notes": run.notes,
    }


class _Run:
    """A file that cannot be changed is reported, and does not hold up the others."""

    def __init__(self, workspace: Workspace, dry_run: bool) -> None:
        self.changes: list[Json] = []
        self.problems: list[Json] = []
        self.notes: list[str] = []
        self._repository, self._top = workspace.repository, workspace.repository.top
        self._dry_run = dry_run
        self._receipt = Receipt(self._repository.git_dir)
        self._editor = Editor(self._top, self._receipt, dry_run=dry_run)
        self._consent = Consent(self._repository.common_dir)

    def give_consent(self) -> None:
        if not self._consent.since():
            self._note_consent("create")
            if not self._dry_run:
                self._consent.give(now())
            self.notes.append("To withdraw your consent:  roco setup --no-conversations")

    def withdraw_consent(self) -> None:
        if self._consent.since():
            self._note_consent("delete")
            if not self._dry_run:
                self._consent.withdraw()
            self.notes.append("To delete what was kept:  roco harvest --conversations --drop")

    def _note_consent(self, action: str) -> None:
        path = self._consent.path
        self.changes.append(
            {"path": path, "action": action, "what": _CONSENT, "diff": [], "client": None}
        )

    def connect(self, named: list[Client], with_turns: bool) -> list[Client]:
        with_turns = with_turns or bool(self._consent.since())
        chosen = named or [client for client in clients.known() if client.is_found(self._top)]
        for hook in _GIT_HOOKS:
            self._attempt(self._install_hook, hook)
        self._attempt(self._editor.add, clients.instructions(self._top))
        for client in chosen:
            files = client.all_files(self._top) if with_turns else client.files(self._top)
            changed = [self._attempt(self._editor.add, file, client) for file in files]
            if any(changed) and client.last_step:
                self.notes.append(f"{client.title}: {client.last_step}.")
        if not chosen:
            known = ", ".join(client.name for client in clients.known())
            self.notes.append(f"No coding agent was found. Name yours: {known}.")
        elif self.changes and launcher.for_project() != launcher.PORTABLE:
            self.notes.append(_NOT_ON_PATH)
        return chosen

    def disconnect(self, named: list[Client]) -> list[Client]:
        connected = [client for client in clients.known() if self._is_connected(client)]
        chosen = named or connected
        for client in chosen:
            for file in client.all_files(self._top):
                self._attempt(self._remove_from, file, client)
        # What all clients use goes with the last of them.
        others = [client for client in connected if client not in chosen]
        if not named or (connected and not others):
            self.withdraw_consent()
            self._attempt(self._remove_from, clients.instructions(self._top))
            for hook in _GIT_HOOKS:
                self._attempt(self._uninstall_hook, hook)
        return chosen

    def _attempt(
        self, step: Callable[..., Json | None], subject: object, client: Client | None = None
    ) -> bool:
        try:
            change = step(subject)
        except RoboCortexError as error:
            self.problems.append({"problem": error.message, "hint": error.hint})
            return False
        if change:
            self.changes.append(change | {"client": client and client.title})
        return bool(change)

    def _is_connected(self, client: Client) -> bool:
        return any(
            self._editor.has_receipt_for(file) or _has_entries(file)
            for file in client.all_files(self._top)
        )

    def _remove_from(self, file: SettingsFile) -> Json | None:
        if not (self._editor.has_receipt_for(file) or _has_entries(file)):
            return None
        change = self._editor.remove(file)
        if file.present(self._editor.text_of(file)):
            self.notes.append(f"{file.path} keeps an entry for roco that set-up did not write.")
        return change

    def _install_hook(self, hook: str) -> Json | None:
        post_commit = hook == "post-commit"
        before = git_hooks.status(self._repository, post_commit=post_commit)
        if "line_to_add" in before:
            self.notes += [str(before["note"]), f"    {before['line_to_add']}"]
            return None
        self._receipt.made.setdefault(hook, set()).update(() if before["installed"] else [_HOOK])
        if not self._dry_run:
            self._receipt.save()
        if before["runs"]:
            return None
        if not self._dry_run:
            after = git_hooks.install(self._repository, post_commit=post_commit)
            self.notes += [str(after["note"])] if "note" in after else []
            if after == before:
                return None
        return _hook_change(before, "install")

    def _uninstall_hook(self, hook: str) -> Json | None:
        post_commit = hook == "post-commit"
        before = git_hooks.status(self._repository, post_commit=post_commit)
        is_ours = _HOOK in self._receipt.made.pop(hook, [_HOOK])
        change = _hook_change(before, "uninstall") if before["installed"] and is_ours else None
        if before["installed"] and not is_ours:
            self.notes.append(f"The {hook} hook is older than the set-up, so it stays.")
        if self._dry_run:
            return change
        after = git_hooks.uninstall(self._repository, post_commit=post_commit) if change else {}
        self._receipt.save()
        self.notes += [str(after[key]) for key in ("note", "reason") if key in after]
        return change if after.get("uninstalled") else None


def _has_entries(file: SettingsFile) -> bool:
    try:
        return bool(file.present(file.read()))
    except RoboCortexError:
        return False


def _hook_change(status: Json, action: str) -> Json:
    return {"path": status["path"], "action": action, "what": _HOOK, "diff": []}
