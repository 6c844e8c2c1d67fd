"""This module turns the tables of a robo-cortex store into memories."""

import codecs
import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress

from robo_memory.errors import ValidationError
from robo_memory.exchange.imported import (
    UNKNOWN_ACTOR,
    Addition,
    ImportedMemory,
    UidAssigner,
    Usage,
    digest,
)
from robo_memory.exchange.importers.coercion import FieldCoercer
from robo_memory.model.events import IMPORTED, next_event
from robo_memory.model.incoming import checked_event
from robo_memory.model.types import Anchor, Json, Version
from robo_memory.model.vocabulary import CONFIDENCES, STATUSES, TYPES, Scope
from robo_memory.store.foreign import Tables, grouped

# It returns the version of a path's code that has the given blob or tree id.
VersionFinder = Callable[[str, str], Version]

_LONG_AGO = "1970-01-01T00:00:00.000Z"
_OPTIONAL = ("command", "expected_outcome", "ref")


def read_tables(
    tables: Tables,
    scope: Scope | None,
    find_version: VersionFinder | None,
    warn: Callable[[str], None],
) -> list[ImportedMemory]:
    """Return the memories, all in `scope`, or without one, each in its own."""
    converter = _Converter(tables, find_version)
    found: dict[int, ImportedMemory] = {}
    for row in tables["memory"]:
        coercer = FieldCoercer()
        home = scope or ("global" if row["scope"] == "global" else "repo")
        found[row["id"]] = converter.convert(row, home, coercer)
        for change in coercer.changes:
            warn(f"memory {row['id']}: {change}")
    if orphans := _orphans(tables):
        warn(f"rows that belong to no memory were left behind: {orphans}")
    links = grouped(tables["memory_link"], "from_id")
    return [
        memory._replace(additions=[*memory.additions, *_links(links[number], found)])
        for number, memory in found.items()
    ]


class _Converter:
    def __init__(self, tables: Tables, find_version: VersionFinder | None) -> None:
        self._paths = grouped(tables["memory_path"], "memory_id")
        self._evidence = grouped(tables["evidence"], "memory_id")
        self._cold = {str(row["id"]): row["content"] for row in tables["cold_storage"]}
        self._find_version, self._uids = find_version, UidAssigner()

    def convert(self, row: Json, scope: Scope, coercer: FieldCoercer) -> ImportedMemory:
        number = row["id"]
        verified_at = coercer.time("last_verified_at", row["last_verified_at"])
        created_at = coercer.time("created_at", row["created_at"]) or verified_at or _LONG_AGO
        status, reason = _status(row, coercer)
        actor = coercer.text("actor", row["created_by"]) or UNKNOWN_ACTOR
        additions = self._anchors(self._paths[number], scope, coercer)
        additions += self._evidence_items(self._evidence[number], coercer)
        usage = _usage(row, coercer)
        choices = {
            "type": coercer.choice("type", row["type"], TYPES, "note"),
            "confidence": coercer.choice("confidence", row["confidence"], CONFIDENCES, "medium"),
        }
        values = coercer.fields(scope, row | choices)
        uid = self._uids.uid(scope, number, created_at, values)
        return ImportedMemory(
            uid, scope, values, number if number > 0 else None, actor,
            created_at, verified_at, status, reason, additions, usage,
        )  # fmt: skip

    def _anchors(self, rows: list[Json], scope: Scope, coercer: FieldCoercer) -> list[Addition]:
        anchors = []
        for row in rows:
            path = _unquoted(str(row["path"]))
            if anchor := self._anchor(path, str(row["blob_hash"]), scope):
                anchors.append(anchor)
            else:
                coercer.set_aside("unusable path", f"{path} at {row['blob_hash']}")
        return [Addition("anchored", {"anchors": anchors})] if anchors else []

    def _anchor(self, path: str, blob: str, scope: Scope) -> Json | None:
        if self._find_version and scope == "repo":
            folder_mark = "/" if path.endswith("/") else ""
            with suppress(ValidationError):
                version = self._find_version(posixpath.normpath(path) + folder_mark, blob)
                anchor = Anchor(digest(version.target)[:8], version.target, (version,)).to_json()
                trial = next_event("mtrialuid", [], "anchored", "roco", None, {"anchors": [anchor]})
                checked_event(trial.to_json(), scope, IMPORTED)
                return anchor
        return None

    def _evidence_items(self, rows: list[Json], coercer: FieldCoercer) -> Iterator[Addition]:
        for row in rows:
            content = self._cold.get(str(row["ref"])) if _is_cold(row) else None
            texts = {name: row[name] for name in _OPTIONAL} | {"content": content}
            payload = {
                "kind": row["kind"],
                "description": coercer.required_text("description", row["description"]),
                **{name: text for name in texts if (text := coercer.text(name, texts[name]))},
                # It keeps two items apart that were added with the same words at once.
                "former_id": row["id"],
            }
            at, checked_at = coercer.time("evidence time", row["created_at"]), None
            if row["status"] != "unverified":
                payload["status"] = row["status"]
                checked_at = coercer.time("evidence time", row["checked_at"])
            yield Addition("evidence_added", payload, at, row["id"], checked_at)


def _status(row: Json, coercer: FieldCoercer) -> tuple[str, str | None]:
    """Return the status and reason, without a flag that robo-cortex raised by itself."""
    if row["status"] == "needs_review" and row["pre_review_status"]:
        return coercer.choice("status", row["pre_review_status"], STATUSES, "provisional"), None
    status = coercer.choice("status", row["status"], STATUSES, "needs_review")
    return status, coercer.text("reason", row["status_reason"])


def _usage(row: Json, coercer: FieldCoercer) -> Usage:
    """Return the usage, for which schema 1 has no columns."""
    uses = row.get("use_count")
    last_used_at = coercer.time("last_used_at", row.get("last_used_at"))
    return Usage(max(uses, 0) if isinstance(uses, int) else 0, last_used_at)


def _links(rows: list[Json], memories: dict[int, ImportedMemory]) -> Iterator[Addition]:
    for row in rows:
        if other := memories.get(row["to_id"]):
            at = FieldCoercer().time("created_at", row["created_at"])
            yield Addition("linked", {"link_type": row["link_type"], "to": other.uid}, at)


def _is_cold(evidence: Json) -> bool:
    return bool(evidence["kind"] == "cold_storage_ref")


def _orphans(tables: Tables) -> str:
    numbers = {row["id"] for row in tables["memory"]}
    cited = {str(row["ref"]) for row in tables["evidence"] if _is_cold(row)}
    counts = {
        "memory_path": sum(row["memory_id"] not in numbers for row in tables["memory_path"]),
        "evidence": sum(row["memory_id"] not in numbers for row in tables["evidence"]),
        "memory_link": sum(
            not {e["from_id"], e["to_id"]} <= numbers for e in tables["memory_link"]
        ),
        "cold_storage": sum(str(row["id"]) not in cited for row in tables["cold_storage"]),
    }
    return ", ".join(f"{count} of {table}" for table, count in counts.items() if count)


def _unquoted(path: str) -> str:
    """Undo git's quotes and C escapes, with which robo-cortex stored some paths."""
    if len(path) > 2 and path[0] == path[-1] == '"' and "\\" in path:
        with suppress(UnicodeError):
            return codecs.decode(path[1:-1].encode(), "unicode_escape").encode("latin-1").decode()
    return path
