"""What does comparing a task with every memory's vector cost?

    PYTHONPATH=. python tests/benchmarks/vector_scan.py [SIZE ...]

Random vectors of 384 dimensions are put into a real store. The time is the median CPU time of
all that `retrieve` does with them, on a new connection. No server takes part.
"""

import json
import os
import random
import statistics
import sys
import tempfile
import time
from contextlib import closing

from robo_memory.model.events import new_uid, next_event
from robo_memory.model.fields import DEFAULTS
from robo_memory.model.vectors import unit
from robo_memory.recall.meaning import Meaning
from robo_memory.store.place import Place
from robo_memory.store.store import Store

DIMENSIONS = 384
AT_ONCE = 1000


def random_vector():
    return unit([random.random() - 0.5 for _ in range(DIMENSIONS)])


def grow(store, size):
    """Returns how many bytes the vectors took."""
    payload = DEFAULTS | {"scope": "repo", "statement": "A memory", "tags": []}
    with store.writing():
        lacking = range(size - store.memories.count())
        store.append([next_event(new_uid(), [], "recorded", "me", None, payload) for _ in lacking])
    store.detach()
    before, stored = os.path.getsize(store.path), store.vectors("all-MiniLM-L6-v2")
    missing = stored.missing(size)
    for start in range(0, len(missing), AT_ONCE):
        passages = stored.passages(missing[start : start + AT_ONCE])
        with store.writing():
            stored.save({key: random_vector() for key in passages}, passages)
    store.detach()
    return (os.path.getsize(store.path) - before) // len(missing)


def scan_seconds(place, size):
    with closing(Store(place, print)) as store:
        stored, task = store.vectors("all-MiniLM-L6-v2"), random_vector()
        started = time.process_time()
        assert stored.count_missing() == 0
        Meaning(stored, task, [0.0] * DIMENSIONS, {}).matches(())
        seconds = time.process_time() - started
        assert stored.count() == size
        return seconds


def main(sizes):
    with tempfile.TemporaryDirectory() as folder:
        place = Place("repo", f"{folder}/.cortex/memory.db", f"{folder}/journal.jsonl")
        for size in sizes:
            with closing(Store(place, print)) as store:
                each = grow(store, size)
            seconds = statistics.median(scan_seconds(place, size) for _ in range(9))
            print(
                json.dumps({"memories": size, "ms": round(1000 * seconds, 1), "bytes_each": each})
            )


if __name__ == "__main__":
    main(sorted(map(int, sys.argv[1:])) or [1000, 10_000, 100_000])
