"""The formats of a map, and the file endings that name them."""

import json
import os
from collections.abc import Callable

from robo_memory.errors import ValidationError
from robo_memory.graph import dot, html, mermaid
from robo_memory.model.types import Json

RENDERERS: dict[str, Callable[[Json], str]] = {
    "html": html.render,
    "json": lambda graph: json.dumps(graph) + "\n",
    "dot": dot.render,
    "mermaid": mermaid.render,
}
_BY_ENDING = {f".{name}": name for name in RENDERERS} | {
    "": "html",
    ".htm": "html",
    ".gv": "dot",
    ".mmd": "mermaid",
}


def format_of(path: str) -> str:
    ending = os.path.splitext(path)[1].lower()
    if ending not in _BY_ENDING:
        raise ValidationError(
            f"cannot tell a format from the ending of {path}",
            "end it in .html, .json, .dot or .mmd, or give --format",
        )
    return _BY_ENDING[ending]
