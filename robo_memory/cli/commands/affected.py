from robo_memory.cli import remedies
from robo_memory.cli.console import Console, styled
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex


def add_arguments(parser: Parser) -> None:
    parser.epilog = (
        "With none of the first three: all whose code is unverified at HEAD, staged or on disk."
    )
    parser.option("--diff-range", metavar="RANGE", help="by the change from A to B: A..B or A...B")
    parser.flag("--staged", help="by what is staged, as the pre-commit hook sees it")
    parser.flag("--working", help="by the files on disk, against HEAD")
    parser.flag("--exit-code", help="exit 1 if any memory is affected")
    parser.common()


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    result = cortex.affected(arguments.diff_range, arguments.staged, arguments.working)
    console.result(result, _render)
    return 1 if arguments.exit_code and result["data"] else 0


def _render(console: Console, result: Json) -> None:
    for item in result["data"]:
        console.line(styled(item["id"], "bold"), "  ", item["statement"])
        remedies.changes(console, item)
    if not result["data"]:
        console.line("No memories are affected.")
