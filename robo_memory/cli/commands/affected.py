from robo_memory.cli.console import Console, styled
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex

_FORMATS = ("text", "json", "markdown", "github", "gitlab", "sarif")


def add_arguments(parser: Parser) -> None:
    parser.epilog = (
        "With none of the first three: all whose code is unverified at HEAD, staged or on disk."
    )
    parser.option("--diff-range", metavar="RANGE", help="by the change from A to B: A..B or A...B")
    parser.flag("--staged", help="by what is staged, as the pre-commit hook sees it")
    parser.flag("--working", help="by the files on disk, against HEAD")
    parser.flag("--exit-code", help="exit 1 if any memory is affected, or there are none to check")
    parser.choice("--format", _FORMATS, "how to print them", "text")
    parser.common()


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    chosen = arguments.diff_range, arguments.staged, arguments.working
    is_for_people = not console.as_json
    result = cortex.affected(*chosen, explain=is_for_people, strict=arguments.exit_code)
    if console.as_json or arguments.format == "text":
        console.result(
            result, _render if arguments.diff_range is None else _render_for_other_machines
        )
    else:
        from robo_memory.cli.annotations import FORMATS

        console.raw(FORMATS[arguments.format](result))
    return 1 if arguments.exit_code and result["data"] else 0


def _render(console: Console, result: Json) -> None:
    from robo_memory.cli import remedies

    for item in result["data"]:
        console.line(styled(item["id"], "bold"), "  ", item["statement"])
        remedies.changes(console, item)
    if result["data"]:
        console.line()
        console.line(styled("To settle them:  ", "dim"), "roco review")
    else:
        console.line("No memories are affected.")


def _render_for_other_machines(console: Console, result: Json) -> None:
    """A memory's number differs from clone to clone, and its uid does not."""
    _render(console, result | {"data": [item | {"id": item["uid"]} for item in result["data"]]})
