"""This module reads and replaces hook files, which may be links, programs, or any text."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from robo_memory.errors import RoboCortexError
from robo_memory.store.files import atomic_write


def read(path: str) -> str:
    """Return text that gives the same bytes when it is written, or "" if there is no such file."""
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.read())


def write(path: str, text: str, mode: int) -> None:
    """Replace the file in one step, since a commit may be running it."""
    with atomic_write(path) as draft, open(draft, "xb") as file:
        file.write(os.fsencode(text))
        os.chmod(draft, mode)


def mode_of(path: str) -> int:
    return stat.S_IMODE(os.stat(path).st_mode)


def is_runnable(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)


def unused_name(path: str) -> str:
    names = (path if number == 1 else f"{path}-{number}" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def explaining_failure() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RoboCortexError(
            f"cannot use {error.filename or 'the hooks folder'}: {error.strerror}",
            "check that git's hooks folder is a folder that you can read and write",
        ) from error


@contextmanager
def locked(git_folder: str) -> Iterator[None]:
    """Of two installs at once, the second would take the first one's script for the user's."""
    lock = os.path.join(git_folder, "roco-hooks.lock")
    try:
        open(lock, "x").close()
    except FileExistsError:
        raise RoboCortexError(
            "another roco is changing the hooks", f"try again; if none is running, remove {lock}"
        ) from None
    try:
        yield
    finally:
        os.remove(lock)
