"""The sets of tools that `--tools` chooses from."""

from collections.abc import Collection
from importlib import import_module
from typing import NamedTuple

from robo_memory.mcp.tool import Tool

TOOL_SETS = ("default", "work", "inbox", "runs")


class Offer(NamedTuple):
    tools: list[Tool]
    instructions: str
    lists_all_arguments: bool


def offer_of(opted_in: Collection[str]) -> Offer:
    """The default set and those named, in an order that does not depend on how they were named."""
    wanted = [name for name in TOOL_SETS if name in ("default", *opted_in)]
    modules = [import_module(f"robo_memory.mcp.{name}_tools") for name in wanted]
    return Offer(
        [tool for module in modules for tool in module.TOOLS],
        "".join(module.INSTRUCTIONS for module in modules),
        "work" in wanted,
    )
