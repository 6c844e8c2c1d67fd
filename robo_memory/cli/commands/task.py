from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

from robo_memory import results
from robo_memory.cli import rendering, work_rendering
from robo_memory.cli.console import Console, status, styled
from robo_memory.cli.parser import Arguments, Parser, text_or_input
from robo_memory.model import defaults
from robo_memory.model.vocabulary import TASK_STATUSES
from robo_memory.sdk.client import RoboCortex

# Each option here is an argument of the same name in the SDK.
_NOT_PASSED_ON = {"action", "actor", "allow_secret", "command_line", "json", "repo"}
_METHOD_FOR = {"show": "get", "evidence": "attach_evidence", "run": "run_evidence"}


def add_arguments(parser: Parser) -> None:
    add = parser.action("add", "add a task")
    add.option("title", metavar="TITLE", help="what is to be done")
    add.option("--key", metavar="KEY", help="a name that keeps it from being added twice")
    add.option("--parent", metavar="ID", help="the task that it is a part of")
    add.option(
        "--depends-on",
        metavar="ID",
        action="append",
        default=[],
        help="a task that must be done first (repeats)",
    )
    _describe(add)
    add.session("its session (default: its parent's, or yours)")

    listing = parser.action("list", "list the unfinished tasks")
    listing.choice("--status", TASK_STATUSES, "only these")
    listing.flag("--all", help="the finished ones too")
    ready = parser.action("ready", "list the tasks that can be claimed now")
    show = _about_one(parser, "show", "one task, with its evidence and history")
    show.flag("--verify", help="also ask forges and trackers about its evidence")

    claim = parser.action("claim", "take a task, and get its token and the memories for it")
    claim.option("id", metavar="ID", nargs="?", help="the task (default: the first that is ready)")
    claim.option(
        "--lease",
        metavar="TIME",
        default=defaults.LEASE,
        help=f"how long it is yours ({defaults.LEASE})",
    )
    for each in (listing, ready):
        each.option("--limit", metavar="N", type=int, help="the most tasks (default: all)")
    for each in (listing, ready, claim):
        each.session("only tasks of this session")

    renew = _held(parser, "renew", "start the lease again from now")
    renew.option("--lease", metavar="TIME", help="a new length for it")
    _held(parser, "evidence", "attach evidence to a task").evidence_fields()
    _held(parser, "run", "run a command, and keep the result as evidence").evidence_run()
    done = _held(parser, "done", "finish a task")
    done.option("--summary", metavar="TEXT", help="what was done (required)")
    block = _held(parser, "block", "stop work on a task that cannot go on")
    release = _held(parser, "release", "give a task back")
    reopen = _about_one(parser, "reopen", "make a blocked or finished task open again")
    cancel = _about_one(parser, "cancel", "give a task up, even if someone holds it")
    for each in (block, release, reopen, cancel):
        each.option("--reason", metavar="TEXT", help="why" + " (required)" * (each is not release))
    edit = _about_one(parser, "edit", "change what a task says")
    edit.option("--title", metavar="TEXT", help="what is to be done")
    _describe(edit)
    edit.option(
        "--drop-dependency",
        dest="drop_dependencies",
        metavar="ID",
        action="append",
        default=[],
        help="a task that it need not wait on (repeats)",
    )

    for each in (claim, done, block, release, reopen, cancel, edit):
        each.expected_revision()
    for each in parser.actions.values():
        each.common(writes=each not in (listing, ready, show))


def _about_one(parser: Parser, name: str, summary: str) -> Parser:
    action = parser.action(name, summary)
    action.option("id", metavar="ID", help="the task")
    return action


def _held(parser: Parser, name: str, summary: str) -> Parser:
    action = _about_one(parser, name, summary)
    action.option("--token", metavar="TOKEN", help="from `task claim` (required)")
    return action


def _describe(action: Parser) -> None:
    action.option("--details", metavar="TEXT", help="up to 64 KiB more; - reads standard input")
    many = {"action": "append"}
    action.option("--cite", dest="cites", metavar="ID", help="a memory for it (repeats)", **many)
    action.option("--path", dest="paths", metavar="PATH", help="code for it (repeats)", **many)


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    action = arguments.action
    given = {name: value for name, value in vars(arguments).items() if name not in _NOT_PASSED_ON}
    given |= {name: text_or_input(given[name]) for name in ("details", "summary") if name in given}
    if action == "run":
        given["argv"] = arguments.command_line
    if action == "add":
        given |= {name: given[name] or [] for name in ("cites", "paths")}
    result = getattr(cortex.tasks, _METHOD_FOR.get(action, action))(**given)
    console.result(result, _RENDER.get(action, _render_change))
    return int(result.get("status") == "failed")


def _render_change(console: Console, task: results.Task) -> None:
    said = " was there already, and is " if task.get("created") is False else " is "
    console.line(f"Task {task['id']}{said}", status(task["status"]), f": {task['title']}")
    if remark := work_rendering.remark(task):
        console.line("  ", styled(remark, "dim"))


def _render_claim(console: Console, task: results.ClaimedTask) -> None:
    _render_change(console, task)
    console.line(f"  token {task['token']}, fence {task['fence']}")
    _render_background(console, task)
    earlier = [(each["id"], each["title"], each["note"] or "") for each in task["after"]]
    rendering.section(console, "Done before it", earlier)


def _render_task(console: Console, task: results.TaskDetails) -> None:
    _render_change(console, task)
    names = ("revision", "key", "session", "parent", "children", "depends_on", "fence")
    facts = {name: value for name in names if (value := task.get(name))}
    console.table([(styled(name, "dim"), _plain(value)) for name, value in facts.items()], "  ")
    _render_background(console, task)
    evidence = [(each["kind"], each["status"], each["description"]) for each in task["evidence"]]
    rendering.section(console, "Evidence", evidence)
    history = [
        (
            styled(rendering.time(each["at"]), "dim"),
            each["actor"],
            each["kind"],
            each.get("note", ""),
        )
        for each in task["history"]
    ]
    rendering.section(console, "History", history)


def _render_background(console: Console, task: results.ClaimedTask | results.TaskDetails) -> None:
    rendering.section(console, "Details", rendering.quoted_lines(task["details"]))
    rendering.section(console, "Code", [(path,) for path in task["paths"]])
    memories = cast("list[results.MemorySummary]", task["memories"])  # None of them is compact.
    rendering.section(console, "Memories", list(map(rendering.memory_row, memories)))


def _plain(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _render_list(console: Console, result: results.TaskList) -> None:
    if not result["total"]:
        console.line("No tasks found.")
    work_rendering.task_table(console, result["data"])
    if more := result["total"] - len(result["data"]):
        console.line(styled(f"... and {more} more.", "dim"))


def _render_evidence(console: Console, result: results.AttachedTaskEvidence) -> None:
    if "exit_status" in result:
        rendering.run_result(console, result["output"], result["exit_status"])
    console.line(f"Added evidence to task {result['task_id']}: {result['status']}.")


_RENDER: dict[str, Callable[[Console, Any], None]] = {
    "claim": _render_claim,
    "show": _render_task,
    "list": _render_list,
    "ready": _render_list,
    "evidence": _render_evidence,
    "run": _render_evidence,
}
