"""This module writes the lines of an export. docs/guide/export-and-import.md gives the keys."""

import json
from collections.abc import Iterable, Sequence

from robo_memory.exchange.imported import ImportedMemory, Usage
from robo_memory.model.events import Event, in_order
from robo_memory.model.fields import DEFAULTS
from robo_memory.model.fold import fold
from robo_memory.model.types import Evidence, Json

VERSION_KEY, VERSION = "roco_export", 1
ROBO_CORTEX_KEYS = (
    *("id", "type", "scope", "statement", "why_it_matters", "assumptions"),
    *("status", "status_reason", "confidence", "created_at", "last_verified_at", "created_by"),
    *("use_count", "last_used_at"),
)
MORE_FIELDS = ("importance", "tags", "private", "details")


def line_of(events: Sequence[Event], usage: Usage) -> Json:
    """Return a memory's line, in which nothing depends on a checkout or on today's date."""
    state = fold(events)
    assert state
    memory = state.memory
    values = memory._asdict() | {"status": memory.standing, "status_reason": memory.standing_reason}
    values |= {"use_count": usage.uses, "last_used_at": usage.last_used_at}
    return {
        **{key: values[key] for key in ROBO_CORTEX_KEYS},
        VERSION_KEY: VERSION,
        **{key: values[key] for key in ("uid", *MORE_FIELDS)},
        "anchors": [anchor.to_json() for anchor in state.anchors],
        "evidence": list(map(_evidence, state.evidence)),
        "links": [{"link_type": link.link_type, "to": link.to_uid} for link in state.links],
        "history": [event.to_json() for event in in_order(events)],
    }


def _evidence(item: Evidence) -> Json:
    """Leave out the content, which can be large and is in the history."""
    found = item._asdict()
    del found["content"], found["facts"]
    return found


def plain_line_of(imported: ImportedMemory) -> Json:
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
    return {key: values.get(key) for key in (*ROBO_CORTEX_KEYS, *more)}


def as_text(lines: Iterable[Json]) -> str:
    # ASCII survives any shell's redirection, and holds no terminal escape.
    return "".join(json.dumps(line) + "\n" for line in lines)
