"""This module parses many files in other processes, since threads cannot share that work.

It only saves time. Whatever a worker fails to deliver, the caller parses as usual.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from itertools import islice

from robo_memory.syntax.source import Fragments, read_source

_MAX_WORKERS = 8
_JOBS_PER_CHUNK = 16

Job = tuple[str, bytes, list[str | None]]  # a path, its content, and the names to find


def parse_all(jobs: Iterable[Job]) -> list[Fragments]:
    """Return the fragments of each job in order. The list ends early if the workers fail."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    # A spawned worker would rerun the caller's main script, and import from the current folder,
    # which may be a stranger's. So workers are forked, which is safe only without other threads.
    can_fork = hasattr(os, "fork") and not multiprocessing.current_process().daemon
    if cores == 1 or threading.active_count() > 1 or not can_fork:
        return []
    count, context = min(cores, _MAX_WORKERS), multiprocessing.get_context("fork")
    found: list[Fragments] = []
    with (
        suppress(OSError, NotImplementedError, BrokenExecutor),
        ProcessPoolExecutor(count, context, _start_worker) as pool,
    ):
        # `pool.map` would hold the contents of all the files at once.
        waiting: deque[Future[list[Fragments]]] = deque()
        jobs = iter(jobs)
        while chunk := list(islice(jobs, _JOBS_PER_CHUNK)):
            waiting.append(pool.submit(_parse, chunk))
            if len(waiting) > 2 * count:
                found += waiting.popleft().result()
        for future in waiting:
            found += future.result()
    return found


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The inherited objects, such as database connections, are the parent's to finalise.
    gc.freeze()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Stop once the parent is killed, since a pool's worker would wait for a job for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _parse(jobs: list[Job]) -> list[Fragments]:
    found = [read_source(path, content).fragments(names) for path, content, names in jobs]
    gc.collect(0)
    return found
