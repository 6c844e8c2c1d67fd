"""What a tool is."""

from collections.abc import Callable, Mapping

from robo_memory.lean import NamedTuple
from robo_memory.mcp.parameters import TEXT, Parameter, converted
from robo_memory.model.types import Json

# Unless told otherwise, clients take a tool to be destructive and to reach the outside world.
READS = {"readOnlyHint": True, "openWorldHint": False}
ADDS_TO_HISTORY = {"destructiveHint": False, "openWorldHint": False}
MAY_RETIRE = {"openWorldHint": False}


class Tool(NamedTuple):
    name: str
    description: str
    annotations: Mapping[str, bool]
    call: Callable[..., Json]  # takes a RoboCortex, then the arguments by name
    required: Mapping[str, Parameter]
    optional: Mapping[str, Parameter]

    def listing(self) -> Json:
        parameters = {**self.required, **self.optional, "repo": TEXT}
        properties = {name: parameter.schema for name, parameter in parameters.items()}
        required = {"required": list(self.required)} if self.required else {}
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": {"type": "object", "properties": properties} | required,
            "annotations": self.annotations,
        }

    def arguments(self, given: object) -> Json:
        return converted(given, self.required, {**self.optional, "repo": TEXT})
