from robo_memory.cli.console import Console, styled
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.model.finds import REPOSITORY_SOURCES
from robo_memory.model.plurals import counted
from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex


def add_arguments(parser: Parser) -> None:
    parser.epilog = "What it finds waits in `roco inbox`, and is no memory until it is accepted."
    parser.option(
        "--source",
        metavar="SOURCE",
        action="append",
        choices=list(REPOSITORY_SOURCES),
        help=f"read only this (repeats): {', '.join(REPOSITORY_SOURCES)}",
    )
    parser.option("--limit", metavar="N", type=int, default=30, help="fill the inbox up to N (30)")
    parser.common()


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> None:
    console.result(cortex.harvest(arguments.source or (), limit=arguments.limit), _render)


def _render(console: Console, result: Json) -> None:
    more = f", and {result['waiting']} more wait for room" if result["waiting"] else ""
    console.line(
        f"Proposed {counted(result['proposed'], 'candidate')}.",
        f" The inbox holds {result['inbox']}{more}.",
    )
    if result["inbox"]:
        console.line(styled("To judge them:  ", "dim"), "roco inbox")
