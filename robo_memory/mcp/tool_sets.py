"""The sets of tools that `--tools` chooses from."""

from collections.abc import Iterable

from robo_memory.mcp import default_tools
from robo_memory.mcp.tool import Tool

TOOL_SETS = {"default": default_tools.TOOLS}


def tools_of(opted_in: Iterable[str]) -> list[Tool]:
    """The default set and those named, in an order that does not depend on how they were named."""
    wanted = {"default", *opted_in}
    return [tool for name, tools in TOOL_SETS.items() if name in wanted for tool in tools]
