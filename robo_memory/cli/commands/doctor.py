from robo_memory.cli.console import Console, counted, styled
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex


def add_arguments(parser: Parser) -> None:
    parser.flag(
        "--repair", help="rebuild a damaged store from its journal, and keep the damaged file"
    )
    parser.common()


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    result = cortex.doctor(repair=arguments.repair)
    console.result(result, _render)
    return 0 if result["ok"] else 1


def _render(console: Console, result: Json) -> None:
    if not result["stores"]:
        console.line("There is no store yet.")
    for store in result["stores"]:
        if "problem" in store:
            console.line(styled("problem  ", "red"), store["problem"])
            console.line("         ", store["hint"])
            continue
        memories = counted(store["memories"], "memory", "memories")
        sizes = f"{memories}, {counted(store['events'], 'event')}, {store['bytes'] // 1024} KiB"
        console.line(styled("ok       ", "green"), f"{store['path']}: {sizes}")
        if "damaged_file" in store:
            console.line(f"         rebuilt; the damaged file is now {store['damaged_file']}")
