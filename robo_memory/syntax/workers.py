"""Parses many files in other processes, since Python's threads cannot share that work.

It only saves time. Whatever a worker fails to deliver, the caller parses as usual.
"""

import gc
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, repeat
from typing import IO

from robo_memory import __version__
from robo_memory.syntax.kinds import REVISION
from robo_memory.syntax.source import MAX_PARSED_BYTES, Fragments, read_source

_MOST_WORKERS = 8
# A server may outlive an upgrade of Python or of roco, and its workers would then be newer.
_EDITION = sys.version, __version__, REVISION
_PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_PROGRAM = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import work; work()"
# Isolated, so that nothing is imported from the current folder, which may be a stranger's.
_OPTIONS = "-I", "-S", "-B"

Job = tuple[str, bytes, list[str | None]]  # a path, its content, and the names to find
_NO_JOB: Job = "", b"", []


@contextmanager
def parsing(jobs: Iterable[Job]) -> Iterator[Iterator[Fragments]]:
    """The fragments of each job in turn, with none for a job that failed."""
    with ExitStack() as stack:
        answers: list[Iterator[Fragments]] = []
        with suppress(OSError), ExitStack() as files:
            answers = [_answers(_start(share, stack)) for share in _dealt(jobs, files)]
        yield map(next, cycle(answers))


def work() -> None:
    gc.disable()
    _send(_EDITION)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        path, content, names = pickle.load(sys.stdin.buffer)
        _send(read_source(path, content).fragments(names))


def _send(value: object) -> None:
    pickle.dump(value, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _worker_count() -> int:
    # Where Python is embedded or frozen, `sys.executable` is some other program.
    if not os.path.basename(sys.executable or "").lower().startswith("python"):
        return 0
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS) if cores > 1 else 0


def _dealt(jobs: Iterable[Job], stack: ExitStack) -> list[IO[bytes]]:
    """Into nameless files. With pipes both ways, each side could wait for the other to read."""
    shares: list[IO[bytes]] = [
        stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        for _ in range(_worker_count())
    ]
    for share, job in zip(cycle(shares), jobs, strict=False):
        pickle.dump(job if len(job[1]) <= MAX_PARSED_BYTES else _NO_JOB, share)
    return shares


def _start(share: IO[bytes], stack: ExitStack) -> IO[bytes]:
    share.seek(0)
    command = [sys.executable, *_OPTIONS, "-c", _PROGRAM, _PACKAGE_PARENT]
    worker = stack.enter_context(
        subprocess.Popen(command, stdin=share, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    )
    stack.callback(worker.kill)
    assert worker.stdout
    return worker.stdout


def _answers(output: IO[bytes]) -> Iterator[Fragments]:
    with suppress(EOFError, pickle.UnpicklingError):
        if pickle.load(output) == _EDITION:
            while True:
                yield pickle.load(output)
    yield from repeat({})
