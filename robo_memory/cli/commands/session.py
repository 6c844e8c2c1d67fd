from __future__ import annotations

import shlex

from robo_memory import results
from robo_memory.cli import rendering
from robo_memory.cli.commands.task import task_table
from robo_memory.cli.console import Console, status, styled
from robo_memory.cli.parser import Arguments, Parser, one_of, standard_input, text_or_input
from robo_memory.errors import UsageError
from robo_memory.model import defaults
from robo_memory.model.vocabulary import ARTIFACT_KINDS
from robo_memory.sdk.arguments import Records
from robo_memory.sdk.client import RoboCortex


def add_arguments(parser: Parser) -> None:
    parser.epilog = "Give each agent its own --actor, or ROBO_CORTEX_ACTOR."
    start = parser.action("start", "open or rejoin a session, and print the brief")
    start.option("name", metavar="NAME", nargs="?", help="the session (default: a new one)")

    put = parser.action("put", "write named texts for others, or for your own restart")
    put.option("name", metavar="NAME", nargs="?", help="the artifact")
    put.option("words", metavar="TEXT", nargs="?", help="up to 64 KiB; - reads standard input")
    put.option("--text", metavar="TEXT", help="the same, as an option")
    put.choice("--kind", ARTIFACT_KINDS, "unless the name is one of these")
    put.option("--expected-revision", metavar="N", help="the one it replaces (default: it is new)")
    put.option("--task", metavar="ID", help="the task that it is for")
    put.option("--token", metavar="TOKEN", help="of that task's lease")
    put.flag("--batch", help="write all the JSON lines on standard input, or none")

    get = parser.action("get", "read an artifact")
    get.option("name", metavar="NAME", help="the artifact")
    get.option("--revision", metavar="N", help="an earlier one")

    resume = parser.action("resume", "the artifacts, the tasks and what changed, page by page")
    resume.option("--cursor", metavar="CURSOR", help="from the page before")
    resume.option(
        "--page-size",
        metavar="N",
        type=int,
        default=defaults.PAGE_SIZE,
        help=f"the most entries ({defaults.PAGE_SIZE})",
    )

    checkpoint = parser.action("checkpoint", "acknowledge a snapshot that was read to the end")
    checkpoint.option("snapshot", metavar="SNAPSHOT", help="from the last page of `resume`")

    end = parser.action("end", "leave a session, with a summary for the next brief")
    end.option("--summary", metavar="TEXT", help="what was done and what is left; - reads input")

    listing = parser.action("list", "list the open sessions")
    listing.flag("--all", help="the closed ones too")

    for each in (put, get, resume, checkpoint, end):
        each.session("the session (default: yours, or the only open one)")
    for each in (get, resume):
        each.actor()
    for each in parser.actions.values():
        each.common(writes=each not in (get, resume, listing))


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> None:
    sessions, session = cortex.sessions, getattr(arguments, "session", None)
    operation_id = getattr(arguments, "operation_id", None)
    match arguments.action:
        case "start":
            console.result(sessions.start(arguments.name, operation_id=operation_id), _render_start)
        case "put":
            written = sessions.put(
                _artifacts(arguments), session=session, operation_id=operation_id
            )
            console.result(written, _render_put)
        case "get":
            found = sessions.get(arguments.name, revision=arguments.revision, session=session)
            console.result(found, _render_artifact)
        case "resume":
            page = sessions.resume(
                session=session, cursor=arguments.cursor, page_size=arguments.page_size
            )
            console.result(page, lambda out, _: _render_page(out, page, arguments))
        case "checkpoint":
            mark = sessions.checkpoint(
                arguments.snapshot, session=session, operation_id=operation_id
            )
            console.result(mark, _render_checkpoint)
        case "end":
            summary = text_or_input(arguments.summary)
            ended = sessions.end(summary, session=session, operation_id=operation_id)
            console.result(ended, _render_end)
        case "list":
            console.result(sessions.list(all=arguments.all), _render_list)


def _artifacts(arguments: Arguments) -> Records:
    names = ("name", "kind", "expected_revision", "task", "token")
    one = {name: getattr(arguments, name) for name in names}
    one["text"] = one_of("text", arguments.words, arguments.text)
    if arguments.batch:
        if any(one.values()):
            raise UsageError(
                "--batch takes its artifacts from standard input", "put the fields in its lines"
            )
        return standard_input()
    if one["name"] is None or one["text"] is None:
        raise UsageError(
            "an artifact needs a name and a text", 'as in: roco session put plan "First..."'
        )
    return [one | {"text": text_or_input(one["text"])}]


def _render_start(console: Console, result: results.StartedSession) -> None:
    console.line(
        "Joined session " if result["rejoined"] else "Started session ",
        styled(result["session"], "bold"),
        ". `roco session resume` tells where it stands." if result["rejoined"] else ".",
    )
    for name in result["closed"]:
        notice = f"Closed the dangling session {name}; `roco session start {name}` reopens it."
        console.line(styled(notice, "dim"))
    if result["brief"]:
        console.line()
        rendering.brief(console, result["brief"])


def _render_put(console: Console, result: results.WrittenArtifacts) -> None:
    for each in result["data"]:
        console.line(f"{each['name']} is at revision {each['revision']} in {result['session']}.")


def _render_artifact(console: Console, found: results.Artifact) -> None:
    task = f", for task {found['task']}" if found["task"] else ""
    about = f"  {found['kind']}, revision {found['revision']}, by {found['by']}{task}"
    console.line(styled(found["name"], "bold"), styled(about, "dim"))
    console.table(rendering.quoted_lines(found["text"]), "  ")


def _render_page(console: Console, page: results.SessionPage, arguments: Arguments) -> None:
    console.line(styled(f"Session {page['session']}", "bold"), f" ({page['status']})")
    for each in page["artifacts"]:
        console.line()
        _render_artifact(console, each)
    if page["tasks"]:
        console.line()
        console.line(styled("Tasks", "bold"))
        task_table(console, page["tasks"], "  ")
    rendering.section(console, "Changed since your checkpoint", list(map(_change, page["changes"])))
    console.line()
    if page["never_recorded"]:
        console.line(styled("Never recorded: ", "yellow"), ", ".join(page["never_recorded"]))
    who = f" --actor={shlex.quote(arguments.actor)}" if arguments.actor else ""
    where = f"--session {page['session']}{who}"
    if page["cursor"]:
        onward = f"roco session resume --cursor {page['cursor']} {where}"
        console.line(styled(f"{page['remaining']} more:  ", "dim"), onward)
    else:
        onward = f"roco session checkpoint {page['snapshot']} {where}"
        console.line(styled("Once you have taken it in:  ", "dim"), onward)


def _change(change: results.TaskChange | results.ArtifactChange) -> tuple[object, ...]:
    subject = f"task {change['task']}" if "task" in change else change["artifact"]
    return subject, change["kind"], change["actor"], change.get("note", "")


def _render_checkpoint(console: Console, result: results.SessionCheckpoint) -> None:
    console.line(f"{result['actor']} is caught up with that snapshot of {result['session']}.")


def _render_end(console: Console, result: results.EndedSession) -> None:
    if result["status"] == "open":
        others = ", ".join(result["present"])
        console.line(f"Left session {result['session']}, which stays open for {others}.")
    else:
        console.line(f"Ended session {result['session']}.")
    if result["summary_id"]:
        console.line(f"The summary is memory {result['summary_id']}.")


def _render_list(console: Console, result: results.SessionList) -> None:
    if not result["data"]:
        console.line("No sessions found.")
    console.table(
        [
            (styled(each["session"], "bold"), status(each["status"]), ", ".join(each["present"]))
            for each in result["data"]
        ]
    )
