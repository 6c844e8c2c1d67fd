"""Parses many files in other processes, since Python's threads cannot share that work.

It only saves time. Whatever a worker fails to deliver, the caller parses as usual.
"""

import gc
import marshal
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, repeat
from typing import IO, Any

from robo_memory import __version__
from robo_memory.syntax.kinds import REVISION
from robo_memory.syntax.source import MAX_PARSED_BYTES, Fragment, Fragments, read_source

_MAX_WORKERS = 8
# A worker's stack is shallow. It must not succeed with nesting that its caller would give up on.
_RECURSION_LIMIT = 500
_SIZE_BYTES = 4
# A server may outlive an upgrade of Python or of roco, and its workers would then be newer.
_EDITION = f"{sys.hexversion} {__version__} {REVISION}\n".encode()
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
    sys.setrecursionlimit(_RECURSION_LIMIT)
    sys.stdout.buffer.write(_EDITION)
    for path, content, names in _received(sys.stdin.buffer):
        found = read_source(path, content).fragments(names)
        _send({name: tuple(fragment) for name, fragment in found.items()}, sys.stdout.buffer)
        gc.collect(0)


def _send(value: Any, stream: IO[bytes]) -> None:
    message = marshal.dumps(value)
    stream.write(len(message).to_bytes(_SIZE_BYTES) + message)
    stream.flush()


def _received(stream: IO[bytes]) -> Iterator[Any]:
    """Up to the end, or to a message that was cut short."""
    while size := int.from_bytes(stream.read(_SIZE_BYTES)):
        if len(message := stream.read(size)) < size:
            return
        yield marshal.loads(message)


def _worker_count() -> int:
    # Where Python is embedded or frozen, `sys.executable` is some other program.
    if not os.path.basename(sys.executable or "").lower().startswith("python"):
        return 0
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MAX_WORKERS) if cores > 1 else 0


def _dealt(jobs: Iterable[Job], stack: ExitStack) -> list[IO[bytes]]:
    """Into nameless files. With pipes both ways, each side could wait for the other to read."""
    shares: list[IO[bytes]] = [
        stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        for _ in range(_worker_count())
    ]
    for share, job in zip(cycle(shares), jobs, strict=False):
        _send(job if len(job[1]) <= MAX_PARSED_BYTES else _NO_JOB, share)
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
    if output.readline() == _EDITION:
        for found in _received(output):
            yield {name: Fragment._make(fields) for name, fields in found.items()}
    yield from repeat({})
