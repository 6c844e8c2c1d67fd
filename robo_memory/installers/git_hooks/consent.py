"""The consent that lets the hook run checks belongs to one clone, and no commit can give it."""

import os
from contextlib import suppress

from robo_memory.config import beside_journal


def check_seconds(git_common_dir: str) -> int | None:
    """Return the time that a commit's checks may take together, or None without consent."""
    with suppress(OSError, ValueError), open(_path(git_common_dir)) as file:
        return max(0, int(file.read())) or None
    return None


def give(git_common_dir: str, seconds: int) -> None:
    os.makedirs(os.path.dirname(_path(git_common_dir)), exist_ok=True)
    with open(_path(git_common_dir), "w") as file:
        file.write(f"{seconds}\n")


def withdraw(git_common_dir: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(_path(git_common_dir))


def _path(git_common_dir: str) -> str:
    return beside_journal(git_common_dir, "check-seconds")
