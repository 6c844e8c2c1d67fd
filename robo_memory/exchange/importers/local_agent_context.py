"""This module turns the tables of a local-agent-context database into memories."""

import json
from collections.abc import Callable

from robo_memory.exchange.imported import ImportedMemory, uid_for
from robo_memory.exchange.importers.coercion import FieldCoercer, titled
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import Scope
from robo_memory.store.foreign import LOCAL_AGENT_CONTEXT, Tables

_TYPES = {
    **{name: name for name in ("project", "convention", "decision", "lesson", "note")},
    "session_summary": "session_summary",
    "task": "goal",
    "resource": "note",
    "research": "observation",
}


def read_tables(tables: Tables, warn: Callable[[str], None]) -> list[ImportedMemory]:
    found = []
    for row in tables["memories"]:
        coercer = FieldCoercer()
        found.append(_imported_memory(row, coercer))
        for change in coercer.changes:
            warn(f"memory {row['id']}: {change}")
    return found


def _imported_memory(row: Json, coercer: FieldCoercer) -> ImportedMemory:
    scope: Scope = "global" if row["scope"] == "global" else "repo"
    kind, tags = _TYPES.get(row["type"], "note"), _tags(row["tags"])
    importance = row["importance"]
    created_at = coercer.time("created_at", row["created_at"])
    given = titled(row["title"], row["content"]) | {
        "type": kind,
        "tags": coercer.tags(tags if kind == row["type"] else [row["type"], *tags]),
        "importance": min(max(importance, 1), 10) if isinstance(importance, int) else None,
        "assumptions": (", ".join(tags) or row["title"]) if scope == "global" else None,
    }
    is_open = row["status"] == "active"
    reason = (
        None if is_open else coercer.text("reason", f"{row['status']} in {LOCAL_AGENT_CONTEXT}")
    )
    return ImportedMemory(
        uid=uid_for(LOCAL_AGENT_CONTEXT, row["id"]),
        scope=scope,
        fields=coercer.fields(scope, given),
        actor=LOCAL_AGENT_CONTEXT,
        created_at=created_at,
        status="provisional" if is_open else "archived",
        reason=reason,
    )


def _tags(stored: object) -> list[str]:
    try:
        tags = json.loads(str(stored or "[]"))
    except (ValueError, RecursionError):
        tags = None
    return list(map(str, tags if isinstance(tags, list) else [stored]))
