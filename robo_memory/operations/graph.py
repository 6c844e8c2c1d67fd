"""Gathers all that a map shows, for all its memories at once."""

import os
from collections.abc import Sequence

from robo_memory.drift.targets import folder_of
from robo_memory.graph import mermaid
from robo_memory.graph.formats import RENDERERS
from robo_memory.model import fields
from robo_memory.model.events import in_order
from robo_memory.model.times import now
from robo_memory.model.types import Anchor, Evidence, Json, Memory, Target
from robo_memory.model.vocabulary import LIVE, Scope
from robo_memory.operations.hooks import protection
from robo_memory.operations.list import matching
from robo_memory.operations.review import review
from robo_memory.operations.show import history, present_sighting
from robo_memory.store.memories import Filter
from robo_memory.store.store import Store
from robo_memory.workspace import remedies, views
from robo_memory.workspace.workspace import Workspace

_LONGEST_EXCERPT = 2000
_INTERNAL_FIELDS = ("standing_reason", "anchor_count")


def graph(
    workspace: Workspace,
    format: str | None,
    wanted: Filter,
    *,
    status: str | None,
    scope: Scope | None,
    paths: Sequence[str],
    retired: bool,
    private: bool,
) -> Json:
    format = fields.optional_choice("format", format, RENDERERS)
    store = workspace.store(workspace.chosen_scope(scope))
    found = store.memories.get(matching(workspace, store, wanted, status, paths))
    memories = [
        memory
        for memory in sorted(found.values())
        if (retired or memory.standing in LIVE) and (private or not _is_private(memory))
    ]
    if count := sum(map(_is_private, memories)):
        workspace.warn(
            f"the map includes private or scratch memories ({count}); --no-private leaves them out"
        )
    is_repo = store.scope == "repo"
    result = {
        "title": os.path.basename(workspace.repository.home) if is_repo else "Global memories",
        "generated_at": now(),
        "memories": _described(workspace, store, memories),
        "links": _links(store, {memory.id for memory in memories}),
    }
    if format:
        text = result["text"] = RENDERERS[format](result)
        if format == "mermaid" and mermaid.is_too_large(result, text):
            workspace.warn("Mermaid refuses a chart this large by default; narrow it with --path")
    return result | {"meta": dict(workspace.meta())}


def _is_private(memory: Memory) -> bool:
    return bool(memory.private or memory.expires_at)


def _described(workspace: Workspace, store: Store, memories: list[Memory]) -> list[Json]:
    ids = [memory.id for memory in memories]
    resolver = workspace.status_resolver(store)
    verdicts, dirty = resolver.statuses(memories), resolver.with_uncommitted_change(ids)
    anchors, evidence = store.memories.anchors(ids), store.memories.evidence(ids)
    events = store.log.histories(memory.uid for memory in memories)
    observations = store.local.observations(ids)
    cases = {case["id"]: case for case in review(workspace, (), None)["data"]}
    return [
        {name: value for name, value in memory._asdict().items() if name not in _INTERNAL_FIELDS}
        | {
            "tags": list(memory.tags),
            "status": verdicts[key].status,
            "status_reason": verdicts[key].reason,
            "labels": dict(views.labels(memory, key in dirty)).get("labels", []),
            "paths": [_anchor(workspace, memory, anchor) for anchor in anchors.get(key, ())],
            "evidence": [_evidence(item) for item in evidence.get(key, ())],
            "history": history(in_order(events[memory.uid]), observations.get(key, ())),
            "changes": case.get("changes", []),
            "conflicts": case.get("conflicts", []),
            "commands": _commands(workspace, memory, case),
        }
        for memory in memories
        for key, case in [(memory.id, cases.get(memory.id, {}))]
    ]


def _anchor(workspace: Workspace, memory: Memory, anchor: Anchor) -> Json:
    if memory.standing not in LIVE:
        return {"path": anchor.target.label} | _place(anchor.target)
    seen = present_sighting(workspace, anchor)
    return dict(views.anchor_state(anchor, seen)) | _place(seen.target)


def _place(target: Target) -> Json:
    """A directory has no file, and a glob has the rest of its pattern for one."""
    parent = target.path[: target.path.rfind("/") + 1]
    folder = folder_of(target) if target.spans_files else parent
    return {"folder": folder, "file": target.path.removeprefix(folder), "part": target.selector}


def _evidence(item: Evidence) -> Json:
    if item.content and len(item.content) > _LONGEST_EXCERPT:
        item = item._replace(content="..." + item.content[-_LONGEST_EXCERPT:])
    return dict(views.evidence(item))


def _commands(workspace: Workspace, memory: Memory, case: Json) -> dict[str, str]:
    """They name the uid, since the map may be read beside another clone."""
    uid = remedies.quoted(memory.uid)
    found = {"review": f"roco review {uid}"} if case else {}
    if memory.standing in LIVE:
        item = {"id": uid, "changes": case.get("changes", [])} | protection(workspace, memory)
        found |= remedies.commands(item)
    return found | {"show": f"roco show {uid}"}


def _links(store: Store, ids: set[int]) -> list[Json]:
    return [
        {"from": each.memory_id, "link_type": each.link_type, "to": each.other_id}
        for each in store.memories.relations(ids)
        if each.direction == "outgoing" and each.other_id in ids
    ]
