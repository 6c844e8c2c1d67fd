from collections.abc import Iterable

from robo_memory.cli.console import Console, status, styled
from robo_memory.cli.parser import Arguments, Parser, one_of
from robo_memory.cli.rendering import labelled, score_parts
from robo_memory.errors import UsageError
from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex

_WHY_LEFT_OUT = {"budget": "over the budget", "assumptions_gate": "global, with other assumptions"}


def add_arguments(parser: Parser) -> None:
    parser.option("text", metavar="TASK", nargs="?", help="what you are about to do")
    parser.option("--task", metavar="TEXT", help="the same, as an option")
    parser.option(
        "--path",
        metavar="PATH",
        action="append",
        help="a file, folder or FILE::SYMBOL in play (repeats)",
    )
    parser.option(
        "--budget-items", metavar="N", type=int, default=15, help="the most memories (15)"
    )
    parser.option(
        "--budget-tokens", metavar="N", type=int, default=2000, help="the most tokens (2000)"
    )
    parser.flag("--compact", help="up to five pointers, in about 200 tokens")
    parser.flag("--strict", help="only memories that plainly match")
    parser.flag("--explain", help="show the parts of each score")
    parser.common()


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> None:
    task = one_of("task", arguments.text, arguments.task)
    if task is None and not arguments.path:
        raise UsageError(
            "there is no task", 'describe it, as in: roco retrieve "speed up the scanner"'
        )
    budgets = arguments.budget_items, arguments.budget_tokens
    options = {"compact": arguments.compact, "strict": arguments.strict}
    pack = cortex.retrieve(task or "", arguments.path, *budgets, arguments.explain, **options)
    console.result(pack, _render)


def _render(console: Console, pack: Json) -> None:
    # The budget is reckoned on the JSON, so the text must stay shorter: no padded columns.
    for item in pack["data"]:
        kind = f" {item['type']}" if "type" in item else ""
        console.line(
            styled(item["id"], "bold"), " ", status(item["status"]), f"{kind}: ", labelled(item)
        )
        for note in _notes(item):
            console.line("    ", note)
    if omitted := pack["meta"]["omitted"]:
        counts = ", ".join(f"{each['count']} {_WHY_LEFT_OUT[each['reason']]}" for each in omitted)
        console.line(styled(f"Left out: {counts}", "dim"))
    elif not pack["data"]:
        console.line("No memories match.")


def _notes(item: Json) -> list[str]:
    cautions = {
        "given up" if item["status"] == "abandoned" else "flagged": item.get("status_reason"),
        "contradicts": _listed(item.get("contradicted_by", ())),
    }
    details = {
        "why": item.get("why_it_matters"),
        "at": _listed(item.get("anchors", ())),
        "evidence": _listed(item.get("evidence", {}).get("kinds", ())),
        "replaces": _listed(item.get("replaces", ())),
        "score": score_parts(item.get("score_breakdown", {})),
    }
    return [
        styled(f"{name}: {text}", style)
        for notes, style in ((cautions, "yellow"), (details, "dim"))
        for name, text in notes.items()
        if text
    ]


def _listed(values: Iterable[object]) -> str:
    return ", ".join(map(str, values))
