from __future__ import annotations

from robo_memory import results
from robo_memory.cli.console import Console, styled
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.model.defaults import TIDY_LIMIT
from robo_memory.model.vocabulary import CHORES
from robo_memory.sdk.client import RoboCortex

_TITLES = {
    "duplicate": "Near-duplicates",
    "contradiction": "Contradictions",
    "provisional": "Provisional for long",
    "unused": "Never used",
    "dead_end": "Dead ends without a lesson",
    "expired": "Expired",
    "noisy": "Noisy anchors",
}


def add_arguments(parser: Parser) -> None:
    parser.epilog = (
        "It changes nothing without --apply, which links duplicates, flags contradictions,\n"
        "repairs noisy anchors, and archives what is provisional for long, unused or expired."
    )
    parser.option("ids", metavar="ID", nargs="*", help="only what concerns these memories")
    kinds = [kind for kind in CHORES if kind != "dead_end"]
    parser.option(
        "--apply",
        metavar="KIND",
        action="append",
        choices=kinds,
        help=f"deal with all that is due of a kind (repeats): {', '.join(kinds)}",
    )
    parser.option("--reason", metavar="TEXT", help="for the history (default: why it was due)")
    parser.option(
        "--limit",
        metavar="N",
        type=int,
        default=TIDY_LIMIT,
        help=f"the most of a kind ({TIDY_LIMIT})",
    )
    parser.scope()
    parser.common(writes=True)


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> None:
    result = cortex.tidy(
        arguments.ids,
        apply=arguments.apply or (),
        reason=arguments.reason,
        limit=arguments.limit,
        scope=arguments.scope,
        operation_id=arguments.operation_id,
    )
    console.result(result, _render_changes if arguments.apply else _render)


def _render_changes(console: Console, result: results.TidyReport) -> None:
    if not result["changed"]:
        console.line("Nothing was changed.")
    rows = [(styled(e["id"], "bold"), e["action"], e["reason"]) for e in result["changed"]]
    console.table(rows)


def _render(console: Console, result: results.TidyReport) -> None:
    if not any(result["counts"].values()):
        console.line("Nothing is due.")
    for kind, count in result["counts"].items():
        chores = [each for each in result["data"] if each["kind"] == kind]
        if count:
            console.line(styled(f"{_TITLES[kind]} ({count})", "bold"))
        for chore in chores:
            console.table([(each["id"], each["statement"]) for each in chore["memories"]], "  ")
            console.line("    ", styled(f"{chore['why']}:  ", "dim"), chore["remedy"])
        if count > len(chores):
            console.line(styled(f"  ... and {count - len(chores)} more; raise --limit.", "dim"))
