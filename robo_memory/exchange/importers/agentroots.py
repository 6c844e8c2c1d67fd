"""This module turns the tables of an agentroots database into memories."""

from collections import defaultdict
from collections.abc import Callable

from robo_memory.exchange.imported import Addition, ImportedMemory, uid_for
from robo_memory.exchange.importers.coercion import FieldCoercer, titled
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import MANUAL_LINKS
from robo_memory.store.foreign import AGENTROOTS, Tables, grouped

_TYPES = {
    **{name: name for name in ("goal", "hypothesis", "experiment", "observation", "decision")},
    "origin": "project",
    "question": "open_question",
    "claim": "fact",
    "finding": "fact",
    "evidence": "observation",
    "run_ref": "note",
    "artifact_ref": "note",
    "agent": "note",
    "session": "session_summary",
}
_STATUSES = {
    "candidate": "provisional",
    "provisional": "provisional",
    "accepted": "active",
    "disputed": "needs_review",
    "stale": "needs_review",
    "rejected": "invalidated",
    "superseded": "superseded",
}


def read_tables(tables: Tables, warn: Callable[[str], None]) -> list[ImportedMemory]:
    evidence = grouped(tables["evidence"], "record_id")
    reviews = grouped(tables["reviews"], "record_id")
    links = _links(tables["links"], warn)
    found = []
    for row in tables["records"]:
        coercer, key = FieldCoercer(), row["id"]
        additions = [*(_evidence(item, coercer) for item in evidence[key]), *links[key]]
        found.append(_imported_memory(row, reviews[key], coercer)._replace(additions=additions))
        for change in coercer.changes:
            warn(f"record {key}: {change}")
    if len(projects := {row["project"] for row in tables["records"]}) > 1:
        warn(f"it holds {len(projects)} projects; each memory has a tag project:NAME")
    return found


def _imported_memory(row: Json, reviews: list[Json], coercer: FieldCoercer) -> ImportedMemory:
    kind, status = _TYPES.get(row["type"], "note"), row["status"]
    given = titled(row["title"], row["body"])
    tags = [f"project:{row['project']}", row["type"] if kind != row["type"] else ""]
    given |= {
        "type": kind,
        "confidence": "low" if status == "candidate" else "medium",
        "tags": coercer.tags([*tags, row["mode"] if row["mode"] != "exploratory" else ""]),
        "details": "\n\n".join(filter(None, [given["details"], *_notes(row, reviews)])),
    }
    created_at = coercer.time("created_at", row["created_at"])
    accepted_at = coercer.time("updated_at", row["updated_at"]) if status == "accepted" else None
    return ImportedMemory(
        uid=uid_for(AGENTROOTS, row["id"]),
        scope="repo",
        actor=coercer.text("actor", row["creator"]) or AGENTROOTS,
        created_at=created_at,
        verified_at=accepted_at,
        status=_STATUSES.get(status, "needs_review"),
        reason=coercer.text("reason", f"{status} in {AGENTROOTS}"),
        fields=coercer.fields("repo", given),
    )


def _notes(row: Json, reviews: list[Json]) -> list[str]:
    metadata = [] if row["metadata"] in (None, "", "{}") else [f"Metadata: {row['metadata']}"]
    return metadata + [
        f"Review by {each['actor']} at {each['at']}: {each['verdict']}. {each['comment'] or ''}"
        for each in reviews
    ]


def _evidence(row: Json, coercer: FieldCoercer) -> Addition:
    """Return unverified evidence, since what agentroots checked has not been seen here."""
    uri = coercer.text("ref", row["uri"])
    summary = ": ".join(str(part) for part in (row["kind"], row["summary"]) if part)
    payload = {
        "kind": "url" if uri and uri.startswith(("https://", "http://")) else "free_text",
        "description": coercer.required_text("description", summary),
        "ref": uri,
        "expected_outcome": coercer.text("expected_outcome", row["content_hash"]),
    }
    return Addition("evidence_added", {key: value for key, value in payload.items() if value})


def _links(rows: list[Json], warn: Callable[[str], None]) -> dict[object, list[Addition]]:
    found: dict[object, list[Addition]] = defaultdict(list)
    for row in rows:
        source, target, relation = row["source_id"], row["target_id"], row["relation"]
        if relation == "supersedes":
            # Here that link runs from the old memory to its replacement.
            source, target = target, source
        elif relation not in MANUAL_LINKS:
            warn(f"links of the unknown type {relation!r} were left behind")
            continue
        link = {"link_type": relation, "to": uid_for(AGENTROOTS, target)}
        found[source].append(Addition("linked", link))
    return found
