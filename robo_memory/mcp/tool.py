"""What a tool is."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from robo_memory.mcp.parameters import LABEL, TEXT, Parameter, converted, schema_of
from robo_memory.model.types import Json

# Unless told otherwise, clients take a tool to be destructive and to reach the outside world.
READS = {"readOnlyHint": True, "openWorldHint": False}
ADDS_TO_HISTORY = {"destructiveHint": False, "openWorldHint": False}
READS_SERVICES = {"readOnlyHint": True}
ASKS_SERVICES = {"destructiveHint": False}
MAY_RETIRE = {"openWorldHint": False}


Call = Callable[..., Mapping[str, object]]  # takes a RoboCortex, then the arguments by name


class Tool(NamedTuple):
    name: str
    description: str
    annotations: Mapping[str, bool]
    call: Call
    required: Mapping[str, Parameter]
    optional: Mapping[str, Parameter]
    for_work: Mapping[str, Parameter] | None = None

    def listing(self, *, in_full: bool) -> Json:
        """What only matters to several agents is always taken, but listed only for them."""
        optional = self._all_optional() if in_full else {**self.optional, "repo": TEXT}
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": schema_of(self.required, optional),
            "annotations": self.annotations,
        }

    def arguments(self, given: object) -> Json:
        return converted(given, self.required, self._all_optional())

    def _all_optional(self) -> dict[str, Parameter]:
        retrying = {} if self.annotations.get("readOnlyHint") else {"operation_id": LABEL}
        return {**self.optional, **(self.for_work or {}), **retrying, "actor": LABEL, "repo": TEXT}
