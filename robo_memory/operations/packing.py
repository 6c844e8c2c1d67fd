"""The JSON form of retrieved memories, in full or as pointers."""

from collections.abc import Sequence

from robo_memory.model.types import Evidence, Json, Memory
from robo_memory.recall import budget
from robo_memory.recall.matches import Candidate
from robo_memory.workspace import views
from robo_memory.workspace.workspace import Workspace

_MAX_ANCHORS = 8
_POINTER_KEYS = ("id", "statement", "status", "status_reason", "labels", "contradicted_by")
_POINTER_WIDTHS = (600, 400, 300, 220, 160, 130, 110, 95, 80, 70, 60)


def items(workspace: Workspace, candidates: Sequence[Candidate]) -> list[Json]:
    found = {}
    for store in {candidate.store for candidate in candidates}:
        own = {each.memory.id: each for each in candidates if each.store is store}
        targets, evidence = store.memories.targets(own), store.memories.evidence(own)
        dirty = workspace.status_resolver(store).with_uncommitted_change(own)
        for key, candidate in own.items():
            memory = candidate.memory
            found[candidate] = dict(views.headline(memory, candidate.status)) | {
                "why_it_matters": memory.why_it_matters,
                "confidence": memory.confidence,
                "score": candidate.breakdown["total"],
                "anchors": [each.label for each in targets.get(key, [])[:_MAX_ANCHORS]],
                "evidence": _summary(memory, evidence.get(key, [])),
                **_cautions(candidate, key in dirty),
            }
    return [found[candidate] for candidate in candidates]


def pointers(full: Sequence[Json], room: int) -> list[Json]:
    """Cut no shorter than it takes for all to fit, and never too short to recognise."""
    for width in _POINTER_WIDTHS:
        found = [_pointer(item, width) for item in full]
        if len(budget.within_budget(found, room)) == len(found):
            break
    return found


def _pointer(item: Json, width: int) -> Json:
    found = {key: item[key] for key in (*_POINTER_KEYS, "score_breakdown") if key in item}
    return found | {
        key: budget.clipped(found[key], width)
        for key in ("statement", "status_reason")
        if found.get(key)
    }


def _summary(memory: Memory, evidence: Sequence[Evidence]) -> Json:
    kinds = {"kinds": sorted({item.kind for item in evidence})} if evidence else {}
    return {"count": len(evidence), "strength": memory.evidence_strength} | kinds


def _cautions(candidate: Candidate, has_uncommitted_change: bool) -> Json:
    found: Json = dict(views.labels(candidate.memory, has_uncommitted_change))
    if candidate.status in ("needs_review", "abandoned"):
        found["status_reason"] = candidate.reason
    if candidate.status == "abandoned":
        found["labels"] = ["dead_end", *found.get("labels", ())]
    if candidate.replaces:
        found["replaces"] = sorted(candidate.replaces)
    if candidate.contradicted_by:
        found["contradicted_by"] = candidate.contradicted_by
    return found
