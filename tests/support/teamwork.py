"""Workers that share out dependent tasks while they are killed, and an audit of what they did.

Run as a script, this is one worker.
"""

import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
LEASE_SECONDS = 1


def work(name, log):
    from robo_memory import BusyError, LeaseError, NotFoundError, RoboCortex

    tasks, rng = RoboCortex(actor=name).tasks, random.Random(name)
    while True:
        try:
            task = tasks.claim(lease=LEASE_SECONDS)
            if rng.random() < 0.1:
                time.sleep(LEASE_SECONDS * 1.2)  # It will come back with a stale token.
            tasks.done(task["id"], task["token"], f"fence {task['fence']}")
            os.write(log, f"done {task['id']} {task['fence']}\n".encode())
        except LeaseError:
            os.write(log, b"refused 0 0\n")
        except (BusyError, NotFoundError):
            time.sleep(0.2)


def run_crowd(repo, *, workers, count, seed):
    """Returns how many workers were killed, and how many stale tokens were refused."""
    from robo_memory import RoboCortex

    rng, tasks = random.Random(seed), RoboCortex(repo.root).tasks
    for number in range(count):
        needs = rng.sample(range(1, number + 1), min(number // 20, 2))
        tasks.add(f"Task {number + 1}", depends_on=needs)
    log, started = repo.root.parent / "acknowledged", 0

    def start():
        nonlocal started
        started += 1
        return subprocess.Popen([sys.executable, __file__, f"w{started}", log], cwd=repo.root)

    crowd, deadline = [start() for _ in range(workers)], time.monotonic() + 240
    try:
        while tasks.list()["data"]:
            assert time.monotonic() < deadline
            time.sleep(rng.uniform(0, 0.3))
            victim = crowd.pop(rng.randrange(workers))
            crowd.append(start())
            victim.kill()
            assert victim.wait() == -signal.SIGKILL
    finally:
        for worker in crowd:
            worker.kill()
            worker.wait()
    lines = [line.split() for line in log.read_text().splitlines()]
    audit(repo, count, [(int(task), int(fence)) for word, task, fence in lines if word == "done"])
    return started - workers, sum(word == "refused" for word, *_ in lines)


def audit(repo, count, acknowledged):
    from support import query

    repo.roco("doctor")
    rows = query(repo.root / ".cortex/memory.db", "SELECT uid, kind, at, payload FROM event")
    states, finished = {}, Counter()
    for uid, kind, at, payload in rows:
        task, changes = states.setdefault(uid, {}), json.loads(payload)
        if kind == "task_claimed":
            assert all(finished[each] for each in task["depends_on"])
            assert changes["fence"] == task.get("fence", 0) + 1 and at >= task.get("expires_at", "")
        elif kind == "task_done":
            assert changes["note"] == f"fence {task['fence']}"
            finished[task["number"]] += 1
        task |= changes
    assert finished == dict.fromkeys(range(1, count + 1), 1)
    winners = {(task["number"], task["fence"]) for task in states.values()}
    assert len(set(acknowledged)) == len(acknowledged) and set(acknowledged) <= winners


if __name__ == "__main__":
    sys.path[0] = str(PROJECT)
    work(sys.argv[1], os.open(sys.argv[2], os.O_WRONLY | os.O_APPEND | os.O_CREAT))
