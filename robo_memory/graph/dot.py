"""The map for Graphviz."""

from robo_memory.graph.diagram import COLOURS, grouped, label_lines, link_words, tone
from robo_memory.model.types import Json
from robo_memory.text.escaping import inert

# Graphviz reads backslash sequences and HTML entities inside a quoted label.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def render(graph: Json) -> str:
    lines = [
        "digraph memories {",
        '  graph [rankdir=LR, fontname=Helvetica, labeljust=l, style=rounded, color="#b8bfca"];',
        '  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11];',
        '  edge [fontname=Helvetica, fontsize=10, color="#7a8494"];',
    ]
    for number, (folder, files) in enumerate(grouped(graph).items()):
        lines.append(f"  subgraph cluster_{number} {{ label={_quoted(folder)};")
        for place, (file, memories) in enumerate(files.items()):
            nodes = [f"      {_node(memory)}" for memory in memories]
            opening = f"    subgraph cluster_{number}_{place} {{ label={_quoted(file)};"
            lines += [opening, *nodes, "    }"] if file else nodes
        lines.append("  }")
    lines += [
        f"  m{link['from']} -> m{link['to']} [label={_quoted(link_words(link))}];"
        for link in graph["links"]
    ]
    return "\n".join([*lines, "}", ""])


def _node(memory: Json) -> str:
    fill, outline = COLOURS[tone(memory)]
    label = _quoted(*label_lines(memory))
    return f'm{memory["id"]} [label={label}, fillcolor="{fill}", color="{outline}"];'


def _quoted(*lines: str) -> str:
    return '"' + "\\n".join(inert(line).translate(_ESCAPES) for line in lines) + '"'
