"""Everything about one memory."""

from collections.abc import Iterable

from robo_memory.drift.anchor_check import AnchorCheck, check_anchor
from robo_memory.drift.index import holds_uncommitted
from robo_memory.model.events import Event, in_order
from robo_memory.model.fields import EDITABLE
from robo_memory.model.types import Anchor, Json, Target
from robo_memory.model.vocabulary import Scope
from robo_memory.store.local import Observation
from robo_memory.store.store import Store
from robo_memory.workspace import views
from robo_memory.workspace.lookup import find
from robo_memory.workspace.workspace import Workspace


def show(workspace: Workspace, reference: int | str, scope: Scope | None, task: str | None) -> Json:
    store, memory = find(workspace, reference, scope)
    found = describe(workspace, store, memory.id)
    if task is not None:
        from robo_memory.operations.retrieve import explain

        found["score_breakdown"] = explain(store, memory, found["status"], task)
    return found


def describe(workspace: Workspace, store: Store, memory_id: int) -> Json:
    ids = [memory_id]
    memory = store.memories.get(ids)[memory_id]
    resolver = workspace.status_resolver(store)
    verdict = resolver.statuses([memory])[memory_id]
    use_count, last_used_at = store.local.usage(memory_id)
    anchors = store.memories.anchors(ids).get(memory_id, [])
    evidence = store.memories.evidence(ids).get(memory_id, ())
    events = in_order(store.log.history(memory.uid))
    # Evidence is only as local as the last word on it.
    origins = {
        event.payload["evidence"] if event.kind == "evidence_checked" else event.id: event.origin
        for event in events
    }
    stored = memory._asdict()
    del stored["standing_reason"], stored["anchor_count"]
    found = dict(views.headline(memory, verdict.status)) | stored
    found |= {
        "tags": list(memory.tags),
        "conflicts": list(memory.conflicts),
        "status_reason": verdict.reason,
        "labels": [],
        "use_count": use_count,
        "last_used_at": last_used_at,
        "paths": [_anchor(workspace, anchor) for anchor in anchors],
        "evidence": [
            dict(views.evidence(item)) | {"origin": origins[item.uid]} for item in evidence
        ],
        "links": [
            {"link_type": each.link_type, "memory_id": each.other_id, "direction": each.direction}
            for each in store.memories.relations(ids)
        ],
        "history": history(events, store.local.observations(ids).get(memory_id, ())),
    }
    found |= dict(views.labels(memory, bool(resolver.with_uncommitted_change(ids))))
    return found | {"meta": dict(workspace.meta())}


def _anchor(workspace: Workspace, anchor: Anchor) -> Json:
    return dict(views.path(anchor)) | dict(
        views.anchor_state(anchor, present_sighting(workspace, anchor))
    )


def present_sighting(workspace: Workspace, anchor: Anchor) -> AnchorCheck:
    reader = workspace.reader
    return holds_uncommitted(reader, anchor) or check_anchor(
        reader, anchor, workspace.repository.head
    )


def history(events: list[Event], observations: Iterable[Observation]) -> list[Json]:
    entries: list[Json] = [
        {"at": event.at, "actor": event.actor, "kind": event.kind, "reason": event.reason}
        | {"origin": event.origin}
        | _particulars(event)
        for event in events
    ]
    for seen in observations:
        later = (place for place, entry in enumerate(entries) if entry["at"] > seen.at)
        entry = {"at": seen.at, "actor": "git", "kind": seen.kind, "reason": seen.reason}
        entries.insert(next(later, len(entries)), entry | {"commit": seen.head})
    return entries


def _particulars(event: Event) -> Json:
    payload = event.payload
    match event.kind:
        case "recorded":
            return {"changes": {"statement": payload["statement"]}}
        case "edited":
            return {"changes": {name: payload[name] for name in EDITABLE if name in payload}}
        case "retired":
            return {"kind": payload["status"]}
        case "anchored":
            return {"paths": [Target.from_json(anchor).label for anchor in payload["anchors"]]}
        case "unanchored":
            return {"paths": [Target.from_json(payload).label]}
        case "served":
            return {"kind": "outcome", "changes": {"outcome": payload.get("outcome")}}
        case "evidence_checked":
            return {"changes": {"evidence": payload["status"]}}
        case "evidence_added":
            return {"evidence_id": event.number}
        case "linked" | "unlinked":
            return {"link_type": payload["link_type"], "to": payload["to"]}
    return {}
