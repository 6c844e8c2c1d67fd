"""The first questions to git, which a command can ask before it has loaded the rest of roco."""

import os

from robo_memory.git.process import Git

LOCATION = (
    "rev-parse",
    *("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format"),
    *("--revs-only", "HEAD", "HEAD^{tree}"),
)
OBJECTS = ("cat-file", "--batch")
USER_NAME = ("config", "user.name")
# With rename detection on, the old path of a moved file would not be listed.
RAW_DIFF = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty")

_asked_early: list[Git] = []


def staged_since(revision: str) -> tuple[str, ...]:
    # `git add -N` only announces a file, and a commit leaves it out.
    return ("diff-index", *RAW_DIFF, "--cached", "--ita-invisible-in-index", revision, "--")


def ask_early(*, about_index: bool, about_user: bool) -> None:
    """For a process that will open the current folder's repository, and then end."""
    git = git_for(None)
    git.foresee(*LOCATION)
    git.foresee(*OBJECTS, conversation=True)
    if about_index:
        git.foresee(*staged_since("HEAD"))
    if about_user:
        git.foresee(*USER_NAME)
    _asked_early.append(git)


def git_for(folder: str | None) -> Git:
    if _asked_early and folder is None:
        return _asked_early.pop()
    start = start_of(folder)
    return Git(start, inherit_repository=start == start_of(None))


def start_of(folder: str | None) -> str:
    try:
        return os.path.realpath(folder) if folder else os.getcwd()
    except FileNotFoundError:
        return os.sep
