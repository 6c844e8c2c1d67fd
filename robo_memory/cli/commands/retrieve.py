from robo_memory.cli.console import Console, status, styled
from robo_memory.cli.parser import Arguments, Parser, one_of
from robo_memory.cli.rendering import labelled, score_parts
from robo_memory.errors import UsageError
from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex


def add_arguments(parser: Parser) -> None:
    parser.option("text", metavar="TASK", nargs="?", help="what you are about to do")
    parser.option("--task", metavar="TEXT", help="the same, as an option")
    parser.option(
        "--path", metavar="PATH", action="append", help="a file or folder in play (repeats)"
    )
    parser.option(
        "--budget-items", metavar="N", type=int, default=15, help="the most memories (15)"
    )
    parser.option(
        "--budget-tokens", metavar="N", type=int, default=2000, help="the most tokens (2000)"
    )
    parser.flag("--explain", help="show the parts of each score")
    parser.common()


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> None:
    task = one_of("task", arguments.text, arguments.task)
    if task is None and not arguments.path:
        raise UsageError(
            "there is no task", 'describe it, as in: roco retrieve "speed up the scanner"'
        )
    budgets = arguments.budget_items, arguments.budget_tokens
    console.result(
        cortex.retrieve(task or "", arguments.path, *budgets, arguments.explain), _render
    )


def _render(console: Console, pack: Json) -> None:
    rows: list[tuple[object, ...]] = []
    for item in pack["data"]:
        rows.append(
            (styled(item["id"], "bold"), status(item["status"]), item["type"], labelled(item))
        )
        rows += [("", "", "", note) for note in _notes(item)]
    console.table(rows)
    meta = pack["meta"]
    if meta["omitted"]:
        omitted = ", ".join(f"{each['count']} ({each['reason']})" for each in meta["omitted"])
        console.line(styled(f"Left out: {omitted}", "dim"))
    elif not rows:
        console.line("No memories match.")


def _notes(item: Json) -> list[str]:
    notes: list[str] = []
    if item["why_it_matters"]:
        notes.append(styled(f"why: {item['why_it_matters']}", "dim"))
    if "status_reason" in item:
        notes.append(styled(f"flagged: {item['status_reason']}", "yellow"))
    if "contradicted_by" in item:
        notes.append(
            styled(f"contradicts: {', '.join(map(str, item['contradicted_by']))}", "yellow")
        )
    if "score_breakdown" in item:
        notes.append(styled(score_parts(item["score_breakdown"]), "dim"))
    return notes
