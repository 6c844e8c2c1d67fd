"""How tasks and artifacts look."""

from collections.abc import Sequence

from robo_memory.cli import rendering
from robo_memory.cli.console import Console, status, styled
from robo_memory.model.types import Json

_LONGEST_NOTE = 200


def task_table(console: Console, tasks: Sequence[Json], indent: str = "") -> None:
    rows = [
        (styled(each["id"], "bold"), status(each["status"]), _with_remark(each)) for each in tasks
    ]
    console.table(rows, indent)


def _with_remark(task: Json) -> str:
    return f"{task['title']} ({said})" if (said := remark(task)) else str(task["title"])


def remark(task: Json) -> str:
    if task["status"] == "claimed":
        return f"by {task['owner']} until {rendering.time(task['expires_at'])}"
    if "lease_lost_by" in task:
        return f"the lease of {task['lease_lost_by']} ran out"
    if task["waiting_on"] and task["status"] == "open":
        return f"waits on {', '.join(map(str, task['waiting_on']))}"
    note = " ".join((task["note"] or "").split())
    return note if len(note) <= _LONGEST_NOTE else f"{note[:_LONGEST_NOTE]}..."


def artifact(console: Console, found: Json) -> None:
    task = f", for task {found['task']}" if found["task"] else ""
    about = f"  {found['kind']}, revision {found['revision']}, by {found['by']}{task}"
    console.line(styled(found["name"], "bold"), styled(about, "dim"))
    console.table(rendering.quoted_lines(found["text"]), "  ")
