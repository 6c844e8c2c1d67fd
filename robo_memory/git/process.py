"""Starting git and talking to it, in bytes."""

from __future__ import annotations

import os
import select
from contextlib import suppress
from typing import IO, NamedTuple

from robo_memory.errors import GitError

# Hooks inherit these from git. They describe the hook's repository and no other.
_REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_PREFIX",
)
_SIGKILL = 9


class Outcome(NamedTuple):
    status: int
    output: bytes
    errors: bytes

    @property
    def complaint(self) -> str:
        """Git's own words for what went wrong."""
        lines = self.errors.decode(errors="replace").strip().splitlines()
        fatal = [line for line in lines if line.startswith("fatal: ")]
        return (fatal or lines or [f"exit status {self.status}"])[0].removeprefix("fatal: ")

    def checked(self) -> bytes:
        if self.status:
            raise GitError(f"git failed: {self.complaint}", "check that `git status` works here")
        return self.output


class Git:
    """Runs git in one folder."""

    def __init__(self, folder: str, *, inherit_repository: bool = True) -> None:
        self.folder = folder
        self._environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
        self._foreseen: dict[tuple[str, ...], Child] = {}
        if not inherit_repository:
            for name in _REPOSITORY_VARIABLES:
                self._environment.pop(name, None)

    def close(self) -> None:
        while self._foreseen:
            self._foreseen.popitem()[1].stop()

    def foresee(self, *arguments: str, conversation: bool = False) -> None:
        """Start now what `start` or `converse` is going to be asked for."""
        self._foreseen[arguments] = self._start(arguments, keep_errors=not conversation)

    def has_foreseen(self, *arguments: str) -> bool:
        return arguments in self._foreseen

    def variable(self, name: str) -> str | None:
        return self._environment.get(name)

    def attempt(self, *arguments: str, given: bytes = b"") -> Outcome:
        """`given` is for a command that reads all its input before it says much."""
        child = self.start(*arguments)
        with suppress(BrokenPipeError):
            child.requests.write(given)
        return child.finish()

    def output(self, *arguments: str) -> bytes:
        return self.attempt(*arguments).checked()

    def start(self, *arguments: str) -> Child:
        """Start a git whose outcome is collected later."""
        return self._start(arguments, keep_errors=True)

    def line(self, *arguments: str) -> str | None:
        """The answer to a question that git may decline, such as an unset option."""
        outcome = self.attempt(*arguments)
        return None if outcome.status else os.fsdecode(outcome.output).rstrip("\n")

    def converse(self, *arguments: str) -> Child:
        """Start a git that answers one request after another."""
        return self._start(arguments, keep_errors=False)

    def _start(self, arguments: tuple[str, ...], *, keep_errors: bool) -> Child:
        if arguments in self._foreseen:
            return self._foreseen.pop(arguments)
        command = ["git", "-C", self.folder, *arguments]
        kind = _Spawned if hasattr(os, "posix_spawnp") else _Portable
        try:
            return kind(command, self._environment, keep_errors)
        except OSError as error:
            raise GitError(
                f"cannot start git: {error.strerror}", "install git and put it on PATH"
            ) from error


class Child:
    requests: IO[bytes]
    replies: IO[bytes]

    def ask(self, request: bytes) -> bytes:
        """Send one line and return the first line of the reply."""
        self.tell(request)
        return self.hear()

    def tell(self, request: bytes) -> None:
        # If git has stopped, `hear` says so.
        with suppress(BrokenPipeError):
            self.requests.write(request + b"\n")
            self.requests.flush()

    def hear(self) -> bytes:
        if not (reply := self.replies.readline()):
            raise GitError("git stopped while reading this repository", "run `git fsck`")
        return reply.rstrip(b"\n")

    def finish(self) -> Outcome:
        raise NotImplementedError

    def stop(self) -> None:
        """End a git whose remaining output is not wanted."""
        raise NotImplementedError


class _Spawned(Child):
    """Importing `subprocess` takes longer than running git twice, so POSIX does without it."""

    def __init__(self, command: list[str], environment: dict[str, str], keep_errors: bool) -> None:
        their_input, requests = os.pipe()
        replies, their_output = os.pipe()
        self._errors: int | None
        self._errors, their_errors = os.pipe() if keep_errors else (None, _open_null())
        self.requests, self.replies = open(requests, "wb"), open(replies, "rb")  # noqa: SIM115
        theirs = (their_input, their_output, their_errors)
        wiring = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(theirs)]
        try:
            self._pid = os.posix_spawnp(command[0], command, environment, file_actions=wiring)
        except OSError:
            self._hang_up()
            self._release()
            raise
        finally:
            for end in theirs:
                os.close(end)

    def finish(self) -> Outcome:
        self._hang_up()
        output: list[bytes] = []
        errors: list[bytes] = []
        pending = {self.replies.fileno(): output}
        if self._errors is not None:
            pending[self._errors] = errors
        poller = select.poll()
        for end in pending:
            poller.register(end, select.POLLIN)
        while pending:
            for end, _ in poller.poll():
                if chunk := os.read(end, 1 << 16):
                    pending[end].append(chunk)
                else:
                    poller.unregister(end)
                    del pending[end]
        self._release()
        status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return Outcome(status, b"".join(output), b"".join(errors))

    def stop(self) -> None:
        os.kill(self._pid, _SIGKILL)
        self.finish()

    def _hang_up(self) -> None:
        with suppress(BrokenPipeError):
            self.requests.close()

    def _release(self) -> None:
        self.replies.close()
        if self._errors is not None:
            os.close(self._errors)


def _open_null() -> int:
    return os.open(os.devnull, os.O_WRONLY)


class _Portable(Child):
    def __init__(self, command: list[str], environment: dict[str, str], keep_errors: bool) -> None:
        from subprocess import DEVNULL, PIPE, Popen

        errors = PIPE if keep_errors else DEVNULL
        self._process = Popen(command, env=environment, stdin=PIPE, stdout=PIPE, stderr=errors)
        assert self._process.stdin and self._process.stdout
        self.requests, self.replies = self._process.stdin, self._process.stdout

    def finish(self) -> Outcome:
        output, errors = self._process.communicate()
        return Outcome(self._process.returncode, output, errors or b"")

    def stop(self) -> None:
        self._process.kill()
        self.finish()
