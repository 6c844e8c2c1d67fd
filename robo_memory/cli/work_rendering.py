"""`roco session` and `roco task` both show tasks in this way."""

from __future__ import annotations

from collections.abc import Sequence

from robo_memory import results
from robo_memory.cli import rendering
from robo_memory.cli.console import Console, status, styled

_LONGEST_NOTE = 200


def task_table(console: Console, tasks: Sequence[results.Task], indent: str = "") -> None:
    rows = [
        (styled(each["id"], "bold"), status(each["status"]), _with_remark(each)) for each in tasks
    ]
    console.table(rows, indent)


def _with_remark(task: results.Task) -> str:
    return f"{task['title']} ({said})" if (said := remark(task)) else task["title"]


def remark(task: results.Task) -> str:
    if task["status"] == "claimed" and task["expires_at"]:
        return f"by {task['owner']} until {rendering.time(task['expires_at'])}"
    if "lease_lost_by" in task:
        return f"the lease of {task['lease_lost_by']} ran out"
    if task["waiting_on"] and task["status"] == "open":
        return f"waits on {', '.join(map(str, task['waiting_on']))}"
    note = " ".join((task["note"] or "").split())
    return note if len(note) <= _LONGEST_NOTE else f"{note[:_LONGEST_NOTE]}..."
