from robo_memory.cli.console import Console, as_failure
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.mcp.idling import releasing_when_idle
from robo_memory.mcp.jsonrpc import serve
from robo_memory.mcp.observing import observed
from robo_memory.mcp.server import Server
from robo_memory.mcp.stdio import take_streams
from robo_memory.mcp.tool_sets import TOOL_SETS, offer_of
from robo_memory.sdk.client import RoboCortex


def add_arguments(parser: Parser) -> None:
    parser.option(
        "--tools",
        metavar="SET",
        action="append",
        choices=list(TOOL_SETS),
        help=f"offer this set of tools too (repeats): {', '.join(TOOL_SETS)}",
    )
    parser.option("--actor", metavar="NAME", help="who makes changes (default: the client's name)")
    parser.flag("--log", help="write a line of JSON to standard error for each request")
    parser.common(json=False)


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> None:
    offer = offer_of(arguments.tools or ())
    server = Server(offer, folder=arguments.repo, actor=arguments.actor, as_failure=as_failure)
    handle = releasing_when_idle(server.handle, server.keeper.release)
    streams, names = take_streams(), [tool.name for tool in offer.tools]
    try:
        with observed(handle, names, logs=arguments.log, warn=console.warn) as handle:
            serve(*streams, handle)
    finally:
        server.keeper.release()
