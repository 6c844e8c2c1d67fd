"""Set-up gives a new project the gate that we recommend, and advises it to any other."""

import os
from contextlib import suppress

from robo_memory.config import FOLDER, POLICY_FILE, SHARED_FOLDER
from robo_memory.errors import RoboCortexError
from robo_memory.git.repository import Repository

LINE = 'gate = "suspect"'
OLD_RELEASE = "Release 0.1.0 refuses a key that it does not know, so teammates upgrade first"
TEXT = f"""\
# The least doubt that blocks a commit: "any", "suspect", "refuted" or "off".
# {OLD_RELEASE}.
{LINE}
"""
ADVICE = f"put {LINE} in {POLICY_FILE}. {OLD_RELEASE}"
UNTRACKED = f"{POLICY_FILE} is not in git, so every doubt blocks in CI and for teammates"
HOW_TO_TRACK = f"run `git add -f {POLICY_FILE}`. {OLD_RELEASE}"


def location(top: str) -> str:
    return os.path.join(top, *POLICY_FILE.split("/"))


def is_new_here(repository: Repository) -> bool:
    """Tell whether the clone has neither settings nor shared files, nor a link in their way."""
    return not (
        os.path.islink(os.path.join(repository.top, FOLDER))
        or repository.head.entry(POLICY_FILE)
        or any(
            os.path.lexists(os.path.join(checkout, path))
            for checkout in (repository.top, repository.home)
            for path in (POLICY_FILE, SHARED_FOLDER)
        )
    )


def create(top: str) -> None:
    try:
        os.makedirs(os.path.join(top, FOLDER), exist_ok=True)
        with open(location(top), "xb") as file:
            file.write(TEXT.encode())
    except OSError as error:
        raise _refusal(top, error) from None


def is_untouched(top: str) -> bool:
    path = location(top)
    with suppress(OSError, UnicodeError), open(path, encoding="utf-8") as file:
        return os.path.realpath(path) == path and file.read(len(TEXT) + 1) == TEXT
    return False


def remove(top: str) -> None:
    try:
        os.remove(location(top))
    except OSError as error:
        raise _refusal(top, error) from None
    with suppress(OSError):  # The folder stays if it holds a store.
        os.rmdir(os.path.join(top, FOLDER))


def _refusal(top: str, error: OSError) -> RoboCortexError:
    return RoboCortexError(
        f"{location(top)} is left alone: {error.strerror}",
        "check its folder's mode, then run `roco setup` again",
    )
