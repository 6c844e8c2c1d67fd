"""The brief and each memory, for clients that attach them to a conversation."""

from collections.abc import Sequence

from robo_memory.errors import NotFoundError
from robo_memory.mcp import rendering
from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex

_BRIEF, _MEMORY = "roco://brief", "roco://memory/"
RESOURCES = [
    {
        "uri": _BRIEF,
        "name": "brief",
        "description": "The project on one page.",
        "mimeType": "text/plain",
    }
]
TEMPLATES = [
    {
        "uriTemplate": _MEMORY + "{id}",
        "name": "memory",
        "description": "One memory, by its number or uid.",
        "mimeType": "application/json",
    }
]


def read(cortex: RoboCortex, uri: str, warnings: Sequence[str]) -> Json:
    """`warnings` is where `cortex` puts them."""
    if uri == _BRIEF:
        kind, text = "text/plain", rendering.page(cortex.brief()["text"], warnings)
    elif uri.startswith(_MEMORY):
        memory = cortex.get_memory(uri.removeprefix(_MEMORY))
        kind, text = "application/json", rendering.result(dict(memory), warnings)
    else:
        raise NotFoundError(
            f"there is no resource {rendering.quoted(uri)}", f"use {_BRIEF} or {_MEMORY}ID"
        )
    return {"uri": uri, "mimeType": kind, "text": text}
