"""This module writes the lines of an export. docs/guide/export-and-import.md gives the keys."""

import json
from collections.abc import Iterable, Sequence
from typing import TypedDict, cast

from robo_memory.exchange.imported import ImportedMemory, Usage
from robo_memory.model.events import Event, in_order
from robo_memory.model.fields import DEFAULTS, ON_CODE
from robo_memory.model.fold import fold
from robo_memory.model.types import Evidence, Json
from robo_memory.model.vocabulary import Scope

VERSION_KEY, VERSION = "roco_export", 1
MORE_FIELDS = ("importance", "tags", "private", "details", *ON_CODE)
# What is left out can be large, and is in the history.
_EVIDENCE_KEYS = [key for key in Evidence._fields if key not in ("content", "facts")]


class Numbered(TypedDict):
    id: int | None


class _RoboCortexLine(Numbered):
    type: str
    scope: Scope
    statement: str
    why_it_matters: str | None
    assumptions: str | None
    status: str
    status_reason: str | None
    confidence: str
    created_at: str | None
    last_verified_at: str | None
    created_by: str
    use_count: int
    last_used_at: str | None


class ExportLine(_RoboCortexLine, total=False):
    roco_export: int
    uid: str
    importance: int
    tags: list[str]
    private: bool
    details: str | None
    about: list[str]
    forbid: list[str]
    require: list[str]
    anchors: list[Json]
    evidence: list[Numbered]
    links: list[dict[str, str]]
    history: list[Json]
    former_id: int | None  # the id that it had before a merge gave it another


ROBO_CORTEX_KEYS = tuple(_RoboCortexLine.__annotations__)


def line_of(events: Sequence[Event], usage: Usage) -> ExportLine:
    """Return a memory's line, in which nothing depends on a checkout or on today's date."""
    state = fold(events)
    assert state
    memory = state.memory
    values = memory._asdict() | {"status": memory.standing, "status_reason": memory.standing_reason}
    values |= {"use_count": usage.uses, "last_used_at": usage.last_used_at}
    line = {
        **{key: values[key] for key in ROBO_CORTEX_KEYS},
        VERSION_KEY: VERSION,
        **{key: values[key] for key in ("uid", *MORE_FIELDS)},
        "anchors": [anchor.to_json() for anchor in state.anchors],
        "evidence": [{key: getattr(e, key) for key in _EVIDENCE_KEYS} for e in state.evidence],
        "links": [{"link_type": link.link_type, "to": link.to_uid} for link in state.links],
        "history": [event.to_json() for event in in_order(events)],
    }
    return cast(ExportLine, line)


def plain_line_of(imported: ImportedMemory) -> ExportLine:
    """Return a line as robo-cortex writes it, with any further fields that are set."""
    values = imported.fields | {
        "id": imported.number,
        "scope": imported.scope,
        "status": imported.status,
        "status_reason": imported.reason,
        "created_at": imported.created_at,
        "last_verified_at": imported.verified_at,
        "created_by": imported.actor,
        "use_count": imported.usage.uses,
        "last_used_at": imported.usage.last_used_at,
    }
    more = [key for key in MORE_FIELDS if key in values and values[key] != DEFAULTS.get(key)]
    return cast(ExportLine, {key: values.get(key) for key in (*ROBO_CORTEX_KEYS, *more)})


def as_text(lines: Iterable[ExportLine]) -> str:
    # ASCII survives any shell's redirection, and holds no terminal escape.
    return "".join(json.dumps(line) + "\n" for line in lines)
