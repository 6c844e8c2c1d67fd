import sys

from robo_memory.cli.console import Console
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.errors import UsageError
from robo_memory.exchange.saving import save
from robo_memory.graph.formats import RENDERERS, format_of
from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex
from robo_memory.text.plurals import counted


def add_arguments(parser: Parser) -> None:
    parser.epilog = (
        "The HTML is one file that works offline. Without --format, the file's ending decides.\n"
        "Inside a repository it draws that one, and elsewhere the global store."
    )
    parser.option("--output", "-o", metavar="FILE", help="write here (default: standard output)")
    parser.choice("--format", RENDERERS, "what to write")
    parser.filters()
    parser.option(
        "--path", metavar="PATH", action="append", help="only about this file or folder (repeats)"
    )
    parser.flag("--no-retired", help="leave out retired and expired memories")
    parser.flag("--no-private", help="leave out private and scratch memories")
    parser.common()


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> None:
    output = None if arguments.output == "-" else arguments.output
    format = _format(arguments.format, output, console)
    graph = cortex.graph(
        format,
        status=arguments.status,
        scope=arguments.scope,
        type=arguments.type,
        tags=arguments.tag,
        paths=arguments.path,
        retired=not arguments.no_retired,
        private=not arguments.no_private,
    )
    if output is not None:
        save(output, graph["text"])
        counts = {name: len(graph[name]) for name in ("memories", "links")}
        console.result({"output": output, "format": format, **counts}, _render_saved)
    else:
        console.result(graph, _render_text)


def _format(chosen: str | None, output: str | None, console: Console) -> str | None:
    if output is not None:
        return chosen or format_of(output)
    if console.as_json:
        return None if chosen == "json" else chosen
    if chosen is None and sys.stdout and sys.stdout.isatty():
        raise UsageError(
            "the map is a page for a browser", "write it with `roco graph -o map.html`"
        )
    return chosen or "html"


def _render_text(console: Console, graph: Json) -> None:
    console.raw(graph["text"].removesuffix("\n"))


def _render_saved(_: Console, result: Json) -> None:
    memories = counted(result["memories"], "memory", "memories")
    # The output may be /dev/stdout.
    Console.for_errors().line(
        f"Wrote {memories} and {counted(result['links'], 'link')} to {result['output']}."
    )
