from __future__ import annotations

from collections.abc import Iterable

from robo_memory import results
from robo_memory.cli.console import Console, status, styled
from robo_memory.cli.parser import Arguments, Parser, one_of
from robo_memory.cli.rendering import labelled, score_parts
from robo_memory.errors import UsageError
from robo_memory.model import defaults
from robo_memory.model.vocabulary import DISTRUSTED, PROVENANCE_WORDS
from robo_memory.sdk.client import RoboCortex

_WHY_LEFT_OUT = {"budget": "over the budget", "assumptions_gate": "global, with other assumptions"}


def add_arguments(parser: Parser) -> None:
    items, tokens = defaults.BUDGET_ITEMS, defaults.BUDGET_TOKENS
    parser.option("text", metavar="TASK", nargs="?", help="what you are about to do")
    parser.option("--task", metavar="TEXT", help="the same, as an option")
    parser.option(
        "--path",
        metavar="PATH",
        action="append",
        help="a file, folder or FILE::SYMBOL in play (repeats)",
    )
    parser.option(
        "--budget-items", metavar="N", type=int, default=items, help=f"the most memories ({items})"
    )
    parser.option(
        "--budget-tokens", metavar="N", type=int, default=tokens, help=f"the most tokens ({tokens})"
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
    result = cortex.retrieve(
        task or "",
        arguments.path,
        arguments.budget_items,
        arguments.budget_tokens,
        explain=arguments.explain,
        compact=arguments.compact,
        strict=arguments.strict,
    )
    console.result(result, _render)


def _render(console: Console, result: results.Retrieval) -> None:
    # The budget is reckoned on the JSON, so the text must stay shorter: no padded columns.
    for item in result["data"]:
        kind = f" {item['type']}" if "type" in item else ""
        console.line(
            styled(item["id"], "bold"), " ", status(item["status"]), f"{kind}: ", labelled(item)
        )
        for note in _notes(item):
            console.line("    ", note)
    if omitted := result["meta"]["omitted"]:
        counts = ", ".join(f"{each['count']} {_WHY_LEFT_OUT[each['reason']]}" for each in omitted)
        console.line(styled(f"Left out: {counts}", "dim"))
    elif not result["data"]:
        console.line("No memories match.")


def _notes(item: results.RetrievedMemory) -> list[str]:
    is_distrusted = item["doubt"] in DISTRUSTED
    cautions = {
        "distrust": is_distrusted and item.get("doubt_reason"),
        "flagged": is_distrusted and item.get("status_reason"),
        "given up": item["status"] == "abandoned" and item.get("status_reason"),
        "contradicts": _listed(item.get("contradicted_by", ())),
    }
    details = {
        "why": item.get("why_it_matters"),
        "at": _listed(item.get("anchors", ())),
        "evidence": "evidence" in item and _evidence(item["evidence"]),
        "replaces": _listed(item.get("replaces", ())),
        "score": score_parts(item.get("score_breakdown")),
    }
    return [
        styled(f"{name}: {text}", style)
        for notes, style in ((cautions, "yellow"), (details, "dim"))
        for name, text in notes.items()
        if text
    ]


def _evidence(summary: results.EvidenceSummary) -> str:
    how = "; ".join(PROVENANCE_WORDS[each] for each in summary.get("provenance", ()))
    return how and f"{_listed(summary['kinds'])} ({how})"


def _listed(values: Iterable[object]) -> str:
    return ", ".join(map(str, values))
