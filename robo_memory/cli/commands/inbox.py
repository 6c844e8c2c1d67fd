from robo_memory.cli import inbox_walk, prompts
from robo_memory.cli.console import Console, styled
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.model.finds import CONVERSATIONS, REPOSITORY_SOURCES
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import TYPES
from robo_memory.sdk.client import RoboCortex


def add_arguments(parser: Parser) -> None:
    parser.usual_action = "review"
    parser.epilog = "Without an action, it is `review`."
    review = parser.action("review", "judge them one key at a time; off a terminal, list them")
    listing = parser.action("list", "list the candidates, the best first")
    for each in (review, listing):
        each.choice("--source", (*REPOSITORY_SOURCES, CONVERSATIONS), "only from here")
        each.option("--limit", metavar="N", type=int, help="the most candidates (default: all)")
    review.actor()

    accept = parser.action("accept", "make provisional memories of candidates")
    merge = parser.action("merge", "make one memory of several, or add them to a memory")
    reject = parser.action("reject", "drop candidates for good")
    for each in (accept, merge, reject):
        each.option("ids", metavar="ID", nargs="+", help="candidates")
    edit = parser.action("edit", "change a candidate, and leave it in the inbox")
    edit.option("id", metavar="ID", help="a candidate")
    merge.option("--into", metavar="ID", help="the memory that gets their anchors and commits")
    reject.option("--reason", metavar="TEXT", help="why")
    for each in (accept, edit, merge):
        each.option("--statement", metavar="TEXT", help="other words")
        each.choice("--type", TYPES, "another kind")
        each.option("--why", metavar="TEXT", help="why it matters")
        each.option(
            "--path", metavar="ANCHOR", action="append", help='other anchors (repeats; "" for none)'
        )
    for each in parser.actions.values():
        each.common(writes=each not in (review, listing))


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> None:
    inbox = cortex.inbox
    if arguments.action in ("review", "list"):
        found = inbox.list(source=arguments.source, limit=arguments.limit)
        is_walk = arguments.action == "review" and prompts.is_interactive() and not console.as_json
        if is_walk and found["data"]:
            inbox_walk.walk(console, cortex, found["data"])
        else:
            console.result(found, _render_list)
        return
    if arguments.action == "reject":
        result = inbox.reject(arguments.ids, arguments.reason, operation_id=arguments.operation_id)
        console.result(result, _render_rejected)
        return
    changes = {name: getattr(arguments, name) for name in ("statement", "type", "operation_id")}
    changes |= {"why_it_matters": arguments.why, "paths": arguments.path}
    if arguments.action == "edit":
        console.result(inbox.edit(arguments.id, **changes), inbox_walk.candidate)
    elif arguments.action == "merge":
        console.result(inbox.merge(arguments.ids, into=arguments.into, **changes), _render_memories)
    else:
        console.result(inbox.accept(arguments.ids, **changes), _render_memories)


def _render_list(console: Console, result: Json) -> None:
    for item in result["data"]:
        inbox_walk.candidate(console, item)
    if result["data"]:
        console.line()
        console.line(styled("To judge them:  ", "dim"), "roco inbox accept|edit|merge|reject ID")
    else:
        more = (
            f"proposes more of the {result['waiting']} that wait"
            if result["waiting"]
            else "fills it"
        )
        console.line(f"The inbox is empty. `roco harvest` {more}.")


def _render_memories(console: Console, result: Json) -> None:
    for memory in result.get("data", [result]):
        console.line(f"Memory {memory['id']}: {memory['statement']}")


def _render_rejected(console: Console, result: Json) -> None:
    console.line(f"Rejected {', '.join(map(str, result['rejected']))}.")
