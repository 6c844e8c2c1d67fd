"""`graph` gathers all that a map shows, for all its memories at once."""

from __future__ import annotations

import os
import shlex

from robo_memory import results
from robo_memory.drift.targets import folder_of
from robo_memory.graph.diagrams import is_too_large_for_mermaid
from robo_memory.graph.formats import RENDERERS
from robo_memory.model import fields
from robo_memory.model.events import in_order
from robo_memory.model.times import now
from robo_memory.model.types import Anchor, Evidence, Memory, Target
from robo_memory.model.vocabulary import LIVE, RETIRED, GraphFormat
from robo_memory.operations.list import Selection, selected_ids
from robo_memory.operations.review import review
from robo_memory.operations.show import current_check, history, stored_fields
from robo_memory.store.store import Store
from robo_memory.workspace import remedies, views
from robo_memory.workspace.affected import protection
from robo_memory.workspace.workspace import Workspace

_LONGEST_EXCERPT = 2000


def graph(
    workspace: Workspace,
    format: GraphFormat | None,
    selection: Selection,
    *,
    retired: bool,
    private: bool,
) -> results.Graph:
    format = fields.optional_choice("format", format, RENDERERS)
    store = workspace.store(workspace.chosen_scope(selection.scope))
    found = store.memories.get(selected_ids(workspace, store, selection.checked()))
    memories = [
        memory
        for memory in sorted(found.values())
        if (retired or memory.standing in LIVE) and (private or not _is_private(memory))
    ]
    if count := sum(map(_is_private, memories)):
        workspace.warn(
            f"the map includes private or scratch memories ({count});"
            " `roco graph --no-private` leaves them out"
        )
    is_repo = store.scope == "repo"
    data: results.GraphData = {
        "title": os.path.basename(workspace.repository.home) if is_repo else "Global memories",
        "generated_at": now(),
        "memories": _described(workspace, store, memories),
        "links": _links(store, {memory.id for memory in memories}),
    }
    drawn: results.GraphText = {"text": RENDERERS[format](data)} if format else {}
    if format == "mermaid" and is_too_large_for_mermaid(data, drawn["text"]):
        workspace.warn("Mermaid refuses a chart this large by default; narrow it to a path")
    return {**data, **drawn, "meta": workspace.meta()}


def _is_private(memory: Memory) -> bool:
    return bool(memory.private or memory.expires_at)


def _described(
    workspace: Workspace, store: Store, memories: list[Memory]
) -> list[results.GraphMemory]:
    ids = [memory.id for memory in memories]
    resolver = workspace.status_resolver(store)
    statuses, dirty = resolver.statuses(memories), resolver.with_uncommitted_change(ids)
    anchors, evidence = store.memories.anchors(ids), store.memories.evidence(ids)
    events = store.log.histories(memory.uid for memory in memories)
    observations = store.local.observations(ids)
    cases = {case["id"]: case for case in review(workspace, (), None)["data"]}
    return [
        {
            **stored_fields(memory),
            "status": statuses[key].status,
            **views.doubt(statuses[key].doubt),
            "status_reason": statuses[key].reason,
            "labels": views.labels(memory, key in dirty).get("labels", []),
            "paths": [_anchor(workspace, memory, anchor) for anchor in anchors.get(key, ())],
            "about_places": [_place(Target.of_place(place)) for place in memory.about],
            "evidence": [_evidence(item) for item in evidence.get(key, ())],
            "history": history(in_order(events[memory.uid]), observations.get(key, ())),
            "changes": case["changes"] if case else [],
            "refutations": case["refutations"] if case else [],
            "conflicts": case["conflicts"] if case else [],
            "commands": _commands(workspace, memory, case),
        }
        for memory in memories
        for key, case in [(memory.id, cases.get(memory.id))]
    ]


def _anchor(workspace: Workspace, memory: Memory, anchor: Anchor) -> results.GraphAnchor:
    seen = current_check(workspace, anchor) if memory.standing in LIVE else None
    if seen is None:
        return _place(anchor.target)
    return {**_place(seen.target), **views.anchor_state(anchor, seen)}


def _place(target: Target) -> results.GraphAnchor:
    # A directory has no file, and a glob has the rest of its pattern for one.
    folder = folder_of(target) if target.spans_files else target.path[: target.path.rfind("/") + 1]
    file, part = target.path.removeprefix(folder), target.selector
    return {"path": target.label, "folder": folder, "file": file, "part": part}


def _evidence(item: Evidence) -> results.Evidence:
    if item.content and len(item.content) > _LONGEST_EXCERPT:
        item = item._replace(content="..." + item.content[-_LONGEST_EXCERPT:])
    return views.evidence(item)


def _commands(
    workspace: Workspace, memory: Memory, case: results.ReviewItem | None
) -> dict[str, str]:
    """The commands name the uid, since the map may be read beside another clone."""
    uid = shlex.quote(memory.uid)
    found = {"review": f"roco review {uid}"} if case else {}
    if case:
        found |= remedies.commands(uid, case)
    elif memory.standing in LIVE:
        found |= remedies.commands_without_flag(uid, protection(workspace, memory))
    elif memory.standing in RETIRED:
        found |= remedies.commands_when_retired(uid, protection(workspace, memory))
    return found | {"show": f"roco show {uid}"}


def _links(store: Store, ids: set[int]) -> list[results.GraphLink]:
    return [
        {"from": each.memory_id, "link_type": each.link_type, "to": each.other_id}
        for each in store.memories.relations(ids)
        if each.direction == "outgoing" and each.other_id in ids
    ]
