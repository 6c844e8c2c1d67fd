"""Writes memories as a page for reading. Stored text can add no markup to it."""

import re
from collections.abc import Iterator, Sequence

from robo_memory.model.types import Json, Target

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_MARKUP = re.compile(r"[\\`*_\[\]#|~$&<>{}]|^[-+=]")
_JOINERS = "\u200c\u200d"


def page(lines: Sequence[Json]) -> str:
    """Takes the lines of an export."""
    sections = ["\n".join(_section(line)) for line in lines] or ["There are none."]
    return "\n\n".join(["# Memories", *sections]) + "\n"


def _section(line: Json) -> Iterator[str]:
    yield f"## {_inert(line['statement'])}\n"
    yield f"- {line['uid']}: {line['type']}, {line['confidence']} confidence"
    for label, text in _facts(line):
        if text:
            yield f"- {label}: {_inert(text)}"
    if line["details"]:
        yield ""
        yield from (f"> {_inert(each)}".rstrip() for each in line["details"].splitlines())


def _facts(line: Json) -> Iterator[tuple[str, str | None]]:
    reason = line["status_reason"]
    yield "Status", line["status"].replace("_", " ") + (f" ({reason})" if reason else "")
    yield "Why it matters", line["why_it_matters"]
    yield "Assumes", line["assumptions"]
    yield "Tags", ", ".join(line["tags"])
    for anchor in line["anchors"]:
        yield "Anchor", Target.from_json(anchor).label
    for item in line["evidence"]:
        yield "Evidence", f"{item['description']} ({item['kind']}, {item['status']})"
    for link in line["links"]:
        name = "superseded by" if link["link_type"] == "supersedes" else link["link_type"]
        yield "Link", f"{name.replace('_', ' ')} {link['to']}"
    yield "Recorded", f"{line['created_at'][:10]} by {line['created_by']}"
    yield "Last verified", line["last_verified_at"][:10]


def _inert(text: str) -> str:
    visible = "".join(
        each if each.isprintable() or each in _JOINERS else each.encode("unicode_escape").decode()
        for each in " ".join(text.split())
    )
    return _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), visible)
