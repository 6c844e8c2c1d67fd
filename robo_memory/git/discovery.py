"""The first question to git, which a command can ask before it has loaded the rest of roco."""

import os

from robo_memory.git.process import Child, Git

_asked_early: list[tuple[Git, Child]] = []


def ask_early() -> None:
    """For a process that will open the current folder's repository, and then end."""
    _asked_early.append(_ask(None))


def ask(folder: str | None) -> tuple[Git, Child]:
    """A git for the folder, and the run that says where its repository is and what HEAD is."""
    return _asked_early.pop() if _asked_early and folder is None else _ask(folder)


def _ask(folder: str | None) -> tuple[Git, Child]:
    here = _current_folder()
    start = os.path.realpath(folder) if folder else here
    git = Git(start, inherit_repository=start == here)
    return git, git.start(
        "rev-parse",
        *("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format"),
        *("--revs-only", "HEAD", "HEAD^{tree}"),
    )


def _current_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return os.sep
