"""The map as a Mermaid flowchart."""

import re

from robo_memory.graph.diagram import COLOURS, grouped, label_lines, link_words, tone
from robo_memory.model.types import Json
from robo_memory.text.escaping import inert

# Mermaid's default `maxTextSize` and `maxEdges`.
_MAX_CHARACTERS, _MAX_EDGES = 50_000, 500
# A label may hold HTML, Markdown and directives, and "direction TB" is obeyed even in quotes.
_MEANINGFUL = re.compile(r"[^\w .,/-]|_|(?<=direction) ")


def render(graph: Json) -> str:
    lines = ["flowchart LR"]
    for number, (folder, files) in enumerate(grouped(graph).items()):
        lines.append(f"  subgraph g{number}[{_quoted(folder)}]")
        for place, (file, memories) in enumerate(files.items()):
            nodes = [
                f"      m{memory['id']}[{_quoted(*label_lines(memory))}]:::{tone(memory)}"
                for memory in memories
            ]
            opening = f"    subgraph g{number}_{place}[{_quoted(file)}]"
            lines += [opening, *nodes, "    end"] if file else nodes
        lines.append("  end")
    lines += [
        f"  m{link['from']} -->|{_quoted(link_words(link))}| m{link['to']}"
        for link in graph["links"]
    ]
    lines += [
        f"  classDef {name} fill:{fill},stroke:{outline},color:#1b2230"
        for name, (fill, outline) in COLOURS.items()
    ]
    return "\n".join([*lines, ""])


def is_too_large(graph: Json, text: str) -> bool:
    return len(text) > _MAX_CHARACTERS or len(graph["links"]) > _MAX_EDGES


def _quoted(*lines: str) -> str:
    escaped = (_MEANINGFUL.sub(lambda found: f"#{ord(found[0])};", inert(line)) for line in lines)
    return f'"{"<br>".join(escaped)}"'
