"""What the DOT and Mermaid diagrams have in common: groups, words and colours."""

from textwrap import wrap

from robo_memory.model.types import Json
from robo_memory.text.escaping import inert

UNANCHORED = "no anchor"
# Fill and outline, by `tone`.
COLOURS = {
    "active": ("#e3f5ec", "#17835a"),
    "provisional": ("#e6effd", "#2f6fd6"),
    "needs_review": ("#fdeedd", "#c2570a"),
    "retired": ("#eef0f3", "#7a8494"),
}
# A `supersedes` link runs from the old memory to its replacement.
_LINK_WORDS = {"supersedes": "superseded by"}


def grouped(graph: Json) -> dict[str, dict[str, list[Json]]]:
    """By folder, then file. A node can be in one box only, so its first anchor decides."""
    folders: dict[str, dict[str, list[Json]]] = {}
    for memory in sorted(graph["memories"], key=_place):
        folder, file = _place(memory)
        folders.setdefault(folder, {}).setdefault(file, []).append(memory)
    return folders


def _place(memory: Json) -> tuple[str, str]:
    if not memory["paths"]:
        return UNANCHORED, ""
    first = memory["paths"][0]
    return first["folder"] or "./", first["file"]


def tone(memory: Json) -> str:
    return memory["status"] if memory["status"] in COLOURS else "retired"


def label_lines(memory: Json) -> list[str]:
    heading = f"{memory['status'].replace('_', ' ')}, {memory['type']}, {memory['uid']}"
    statement = wrap(inert(memory["statement"]), 44, max_lines=4, placeholder="...")
    others = [f"also {each['path']}" for each in memory["paths"][1:4]]
    if len(memory["paths"]) > 4:
        others.append(f"and {len(memory['paths']) - 4} more")
    return [heading, *statement, *others]


def link_words(link: Json) -> str:
    kind: str = link["link_type"]
    return _LINK_WORDS.get(kind, kind.replace("_", " "))
