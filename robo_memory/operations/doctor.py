"""The checks of `doctor`. A part that is merely not set up is `off`, which is no problem."""

import os
import sys
from collections.abc import Callable, Iterator

from robo_memory import config
from robo_memory.config import SHARED_FOLDER
from robo_memory.errors import DamagedStoreError, RoboCortexError
from robo_memory.exchange.shared_folder import files_in
from robo_memory.git.process import Git
from robo_memory.installers import git_hooks
from robo_memory.installers.agents import clients, launcher
from robo_memory.installers.agents.clients import Client
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import SCOPES
from robo_memory.store import files
from robo_memory.store.database import damaged
from robo_memory.store.store import Place, Store, repair
from robo_memory.text.plurals import counted
from robo_memory.workspace.workspace import Workspace

OK, OFF, WARNING, PROBLEM = "ok", "off", "warning", "problem"
_MAX_SHARED_FILES = 200
_MODEL_SECONDS = 10.0

Finding = tuple[str, str, str]  # state, detail, remedy
Check = Callable[[Workspace], Iterator[Finding]]


def doctor(workspace: Workspace, *, mend: bool) -> Json:
    checks, stores = of_tools(workspace), []
    if passes(checks):
        places = [workspace.place(scope) for scope in SCOPES if workspace.has_store(scope)]
        stores = [_examined(workspace, place, mend) for place in places if place]
        checks += of_stores(stores) + of_checkout(workspace, stores)
    return {"ok": passes(checks), "stores": stores, "checks": checks}


def _examined(workspace: Workspace, place: Place, mend: bool) -> Json:
    found: Json = {"scope": place.scope, "path": place.path}
    try:
        return found | _measured(workspace, place)
    except DamagedStoreError as error:
        if not mend:
            return found | {"problem": error.message, "hint": error.hint}
    found["damaged_file"] = repair(place, workspace.warn)
    return found | _measured(workspace, place)


def _measured(workspace: Workspace, place: Place) -> Json:
    if not place.exists():
        workspace.store(place.scope)  # A fresh clone has only the shared files so far.
    store = Store(place, workspace.warn)
    try:
        for problem in store.problems():
            raise damaged(place.path, problem)
        counts = {"memories": store.memories.count(), "events": store.log.last_seq()}
    finally:
        store.close()
    return counts | {"bytes": _size(place.path), "journal_bytes": _size(place.journal_path)}


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.exists(path) else 0


def passes(checks: list[Json]) -> bool:
    return all(check["state"] != PROBLEM for check in checks)


def of_tools(workspace: Workspace) -> list[Json]:
    checks = _run("sqlite", _sqlite, workspace) + _run("git", _git, workspace)
    return checks + _run("embeddings", _embeddings, workspace)


def of_stores(stores: list[Json]) -> list[Json]:
    return [_as_json("store", each) for each in _about_stores(stores)]


def of_checkout(workspace: Workspace, stores: list[Json]) -> list[Json]:
    if not workspace.in_repository:
        return []
    checks = _run("policy", _policy, workspace)
    is_sound = any(store["scope"] == "repo" and "problem" not in store for store in stores)
    if is_sound and passes(checks):
        checks += _run("memories", _flags, workspace) + _run("sharing", _sharing, workspace)
    return checks + _run("git hooks", _hooks, workspace) + _run("agents", _agents, workspace)


def _run(name: str, check: Check, workspace: Workspace) -> list[Json]:
    try:
        return [_as_json(name, each) for each in check(workspace)]
    except RoboCortexError as error:
        return [_as_json(name, (PROBLEM, error.message, error.hint))]


def _as_json(name: str, finding: Finding) -> Json:
    state, detail, hint = finding
    return {"check": name, "state": state, "detail": detail, "hint": hint}


def _sqlite(_: Workspace) -> Iterator[Finding]:
    Store.scratch("repo").close()  # It fails, with a remedy, where FTS5 is missing.
    yield OK, f"FTS5 works, in Python {sys.version.split()[0]}", ""


def _git(workspace: Workspace) -> Iterator[Finding]:
    yield OK, Git(".").output("--version").decode(errors="replace").strip(), ""
    if not workspace.in_repository:
        yield OFF, "this is not a git checkout", "go into one, or name one with --repo"


def _embeddings(_: Workspace) -> Iterator[Finding]:
    """A failure is only a warning, since `retrieve` does without."""
    settings = config.service("embed")
    if not (settings.url or settings.model):
        return
    from robo_memory.remote.models import Embedder

    try:
        embedder = Embedder()
        (vector,) = embedder.embed(["Is anyone there?"], _MODEL_SECONDS)
    except RoboCortexError as error:
        yield WARNING, error.message, error.hint
    else:
        yield OK, f"{embedder.model} answers, with {counted(len(vector), 'dimension')}", ""


def _about_stores(stores: list[Json]) -> Iterator[Finding]:
    if not stores:
        yield OFF, "there is no store yet", 'start with `roco record "what you learned"`'
    for store in stores:
        if "problem" in store:
            yield PROBLEM, store["problem"], store["hint"]
            continue
        memories = counted(store["memories"], "memory", "memories")
        sizes = f"{store['bytes'] // 1024} KiB, journal {store['journal_bytes'] // 1024} KiB"
        yield OK, f"{store['path']}: {memories}, {counted(store['events'], 'event')}, {sizes}", ""
        if "damaged_file" in store:
            yield OK, f"rebuilt; the damaged file is now {store['damaged_file']}", ""
        yield from _about_place(store["path"])


def _about_place(path: str) -> Iterator[Finding]:
    if files.is_on_network(path):
        remedy = "use it from one machine only, and reach the others with `roco share`"
        yield WARNING, f"{path} is on a network file system, where locks are unreliable", remedy
    if not files.can_write(path):
        yield WARNING, f"{path} is read-only", "make the file and its folder writable"


def _policy(workspace: Workspace) -> Iterator[Finding]:
    days = workspace.policy.review_after_days
    due = f"after {counted(days, 'day')}" if days else "never"
    yield OK, f"memories without anchors are due for review {due}", ""
    rules = workspace.policy._asdict()
    if turned_on := [name for name in rules if rules[name] and name != "review_after_days"]:
        yield OK, f"in force: {', '.join(turned_on)}", ""


def _flags(workspace: Workspace) -> Iterator[Finding]:
    if flagged := len(workspace.status_resolver(workspace.store("repo")).needing_review()):
        yield WARNING, f"{counted(flagged, 'needs', 'need')} review", "run `roco review`"
    else:
        yield OK, "none needs review", ""


def _sharing(workspace: Workspace) -> Iterator[Finding]:
    workspace.hints_at_sync = False
    repository = workspace.repository
    shared = files_in(repository.index)
    if not shared:
        yield OFF, "nothing is shared here, so teammates and CI see no memories", "run `roco share`"
        return
    yield OK, f"{counted(len(shared), 'file')} in {SHARED_FOLDER}", ""
    for problem in workspace.shared.problems(shared):
        yield PROBLEM, problem, "restore the file from git's history, or remove it"
    if news := workspace.shared.news(shared):
        yield WARNING, f"{counted(len(news), 'shared event')} not taken in", "run `roco sync`"
    if shared != files_in(repository.head):
        yield WARNING, "shared files are staged, and not committed yet", "run `git commit`"
    if len(shared) > _MAX_SHARED_FILES:
        yield WARNING, "there are many shared files", "run `roco share --fold`"


def _hooks(workspace: Workspace) -> Iterator[Finding]:
    for name, option in (("pre-commit", ""), ("post-commit", " --post-commit")):
        status = git_hooks.status(workspace.repository, post_commit=bool(option))
        note = str(status.get("note", ""))
        if status["runs"]:
            yield OK, f"{name} runs on every commit", ""
        elif status["installed"]:
            yield PROBLEM, f"{name} is installed, but does not run", note
        else:
            remedy = f"{note} {status.get('line_to_add', '')}".strip()
            yield OFF, f"{name} is not installed", remedy or f"run `roco hooks install{option}`"


def _agents(workspace: Workspace) -> Iterator[Finding]:
    top = workspace.repository.top
    findings = [each for client in clients.known() for each in _about_client(client, top)]
    yield from findings or [(OFF, "no coding agent was found", "run `roco setup CLIENT`")]


def _about_client(client: Client, top: str) -> Iterator[Finding]:
    set_up = f"`roco setup {client.name}`"
    try:
        found = {
            entry: program
            for file in client.files(top)
            for entry, program in file.present(file.read()).items()
        }
    except RoboCortexError as error:
        yield WARNING, f"{client.title}: {error.message}", error.hint
        return
    wanted = [entry.title for file in client.files(top) for entry in file.entries]
    lost = sorted({each or "" for each in found.values() if not launcher.can_start(each, top)})
    if lost:
        remedy = f"put it on PATH, or run `roco setup --remove {client.name}` and then {set_up}"
        yield (
            PROBLEM,
            f"{client.title} cannot start {lost[0] or 'an entry with no command'}",
            remedy,
        )
    elif len(found) == len(wanted):
        yield OK, f"{client.title}: {', '.join(dict.fromkeys(wanted))}", ""
    elif found:
        yield WARNING, f"{client.title} is only partly connected", f"run {set_up}"
    elif client.is_found(top):
        yield OFF, f"{client.title} is not connected", f"run {set_up}"
