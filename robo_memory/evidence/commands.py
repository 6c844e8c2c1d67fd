"""A command runs with no shell and a time limit, and the end of its output is kept."""

import json
import os
import re
import signal
import subprocess
import threading
from contextlib import suppress
from typing import IO

from robo_memory.errors import ValidationError
from robo_memory.git.process import outside_a_hook
from robo_memory.model.checks import Command, Run
from robo_memory.store.files import open_private
from robo_memory.text import secrets

_KEPT_CHARACTERS = 4000
# More is read than kept, so that a secret which the cut would halve is still recognised.
_READ_BYTES = 64 * 1024
_GRACE_SECONDS = 2


def run(command: Command, top: str, seconds: float, **variables: str) -> Run:
    # Python takes bytecode for current if the source has the same size and second of change.
    environment = outside_a_hook() | {"PYTHONDONTWRITEBYTECODE": "1"} | variables
    try:
        process = subprocess.Popen(
            command.argv,
            cwd=os.path.join(top, command.folder),
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        raise ValidationError(
            f"cannot run {command.argv[0]}: {error.strerror}",
            "there is no shell: give the program and its arguments as separate words",
        ) from None
    tail = bytearray()
    reader = threading.Thread(target=_keep_tail, args=(process.stdout, tail), daemon=True)
    reader.start()
    status = None
    try:
        with suppress(subprocess.TimeoutExpired):
            status = process.wait(seconds)
    finally:
        _kill_process_group(process)
    reader.join(_GRACE_SECONDS)
    output = secrets.redact(bytes(tail).decode(errors="replace").replace("\0", ""))
    return Run(status, output[-_KEPT_CHARACTERS:])


def run_in_copy(command: Command, top: str, copy: str, seconds: float) -> Run:
    """Run on a copy of the checkout at `top`, ahead of any editable install of the original."""

    def moved(text: str) -> str:
        return re.sub(rf"{re.escape(top)}(?![\w.-])", lambda _: copy, text)

    inherited = moved(os.environ.get("PYTHONPATH", ""))
    search = os.pathsep.join(filter(None, [copy, os.path.join(copy, "src"), inherited]))
    argv = tuple(map(moved, command.argv))
    path = moved(os.environ.get("PATH", os.defpath))
    return run(command._replace(argv=argv), copy, seconds, PYTHONPATH=search, PATH=path)


def _keep_tail(stream: IO[bytes], tail: bytearray) -> None:
    with stream:
        while chunk := os.read(stream.fileno(), _READ_BYTES):
            tail += chunk
            del tail[:-_READ_BYTES]


def _kill_process_group(process: subprocess.Popen[bytes]) -> None:
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


class Approvals:
    """Only commands that were typed or approved in this clone are ever run.

    They are kept in git's own directory, which nothing that is pulled or imported can write to.
    """

    def __init__(self, git_common_dir: str) -> None:
        self._path = os.path.join(git_common_dir, "roco", "approved.jsonl")

    def __contains__(self, command: Command) -> bool:
        try:
            with open(self._path, encoding="utf-8", errors="replace") as file:
                return _approval_line(command) in file
        except FileNotFoundError:
            return False

    def add(self, command: Command) -> None:
        if command not in self:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(self._path, "a", encoding="utf-8", opener=open_private) as file:
                file.write(_approval_line(command))


def _approval_line(command: Command) -> str:
    return json.dumps({"argv": command.argv, "folder": command.folder}) + "\n"
