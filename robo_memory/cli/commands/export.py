import json

from robo_memory.cli.console import Console
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.exchange.saving import save
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import SCOPES
from robo_memory.operations.export import FORMATS
from robo_memory.sdk.client import RoboCortex


def add_arguments(parser: Parser) -> None:
    parser.epilog = "Inside a repository it exports that one, and elsewhere the global store."
    parser.option("--output", "-o", metavar="FILE", help="write here (default: standard output)")
    parser.choice("--format", FORMATS, "for importing or for reading", "jsonl")
    parser.choice("--scope", SCOPES, "the store to export")
    parser.common()


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> None:
    text = cortex.export(scope=arguments.scope, format=arguments.format)
    if arguments.output not in (None, "-"):
        save(arguments.output, text)
        console.result({"output": arguments.output, "format": arguments.format}, _render)
    elif console.as_json:
        console.raw(json.dumps(_as_json(text, arguments.format)))
    elif text:
        console.raw(text.removesuffix("\n"))


def _as_json(text: str, format: str) -> Json | list[Json]:
    return list(map(json.loads, text.splitlines())) if format == "jsonl" else {format: text}


def _render(_: Console, result: Json) -> None:
    # The output may be /dev/stdout.
    Console.for_errors().line(f"Exported to {result['output']}.")
