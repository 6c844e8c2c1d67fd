"""The memories that matter for a task, best first and within a budget."""

from collections.abc import Sequence
from typing import NamedTuple

from robo_memory.drift.verdicts import Verdict
from robo_memory.errors import ValidationError
from robo_memory.model import fields
from robo_memory.model.types import Json, Memory
from robo_memory.model.vocabulary import LIVE
from robo_memory.model.words import query_words, stems
from robo_memory.recall import assumptions, budget, score
from robo_memory.sdk import views
from robo_memory.sdk.listing import about_paths
from robo_memory.sdk.workspace import Workspace
from robo_memory.store.store import Store

# Trust moves a score by less than a third, so the best of all are among the best by text.
_LEAST_POOL = 50


class _Hit(NamedTuple):
    store: Store
    memory: Memory
    verdict: Verdict
    text_match: float
    on_path: bool
    gate: Json | None

    def breakdown(self, text_scale: float) -> Json:
        text_match = self.text_match * text_scale
        parts = score.breakdown(self.memory, self.verdict.status, text_match, float(self.on_path))
        return parts | {"assumptions_gate": self.gate} if self.gate else parts


class Request(NamedTuple):
    task: str
    paths: Sequence[str]
    budget_items: int
    budget_tokens: int
    explain: bool
    compact: bool
    strict: bool
    exclude: Sequence[int]


def retrieve(workspace: Workspace, request: Request) -> Json:
    task, paths, budget_items, budget_tokens, explained, *_ = request
    most_items = fields.whole_number("budget_items", budget_items, 0)
    most_tokens = fields.whole_number("budget_tokens", budget_tokens, 0)
    if not (query_words(task) or paths):
        raise ValidationError("the task has no word to search for", "describe it, or give --path")
    hits, matched = [], 0
    for store in workspace.stores() or [workspace.store("repo")]:
        found, count = _hits_in(workspace, store, task, paths, max(_LEAST_POOL, 2 * most_items))
        hits += found
        matched += count
    hits = [hit for hit in hits if hit.memory.id not in request.exclude]
    if request.strict:
        asked = stems(task)
        hits = [hit for hit in hits if hit.on_path or len(asked & stems(hit.memory.statement)) > 1]
        matched = len(hits)
    if request.compact:
        most_items, most_tokens = min(most_items, 5), min(most_tokens, 400)
    gated = [hit for hit in hits if hit.gate and not hit.gate["passed"]]
    ranked = _ranked([hit for hit in hits if hit.gate is None or hit.gate["passed"]], task)
    chosen = _within(workspace, ranked[:most_items], most_tokens, explained)
    matched -= len(gated)
    omitted = {"budget": matched - len(chosen), "assumptions_gate": len(gated)}
    meta: Json = {
        "matched": matched,
        "returned": len(chosen),
        "omitted": [{"reason": why, "count": count} for why, count in omitted.items() if count],
        "needs_review": sum(item["status"] == "needs_review" for _, item in chosen),
        "contradicted": sum("contradicted_by" in item for _, item in chosen),
    }
    if explained and meta["omitted"]:
        returned = [hit for hit, _ in chosen]
        left_out = [(hit, "budget") for hit, _ in ranked if hit not in returned]
        meta["omitted_details"] = [
            {"id": hit.memory.id, "scope": hit.memory.scope, "reason": why}
            for hit, why in left_out + [(hit, "assumptions_gate") for hit in gated]
        ]
    for store in {hit.store for hit, _ in chosen}:
        _note_use(store, [hit.memory.id for hit, _ in chosen if hit.store is store])
    return {"data": [item for _, item in chosen], "meta": meta | workspace.meta()}


def explain(store: Store, memory: Memory, status: str, task: str) -> Json:
    terms = query_words(task)
    own = store.text.scores(terms, [memory.id]).get(memory.id, 0.0)
    best = max([own, *store.text.best(terms, 1, live=True).values()]) or 1.0
    hit = _Hit(store, memory, Verdict(status, None), own / best, False, _gate(memory, task))
    return hit.breakdown(1.0)


def _hits_in(
    workspace: Workspace, store: Store, task: str, paths: Sequence[str], pool: int
) -> tuple[list[_Hit], int]:
    """The best candidates in one store, and how many it has in all."""
    terms = query_words(task)
    # Any global match may be held back by its assumptions, so all of them are looked at.
    scores = store.text.best(terms, pool if store.scope == "repo" else -1, live=True)
    count = store.text.count(terms, live=True) if len(scores) == pool else len(scores)
    on_path = about_paths(workspace, store, paths)
    if on_path - scores.keys():
        scores |= store.text.scores(terms, on_path)
    found = store.memories.get(on_path | scores.keys()).values()
    memories = [memory for memory in found if memory.standing in LIVE]
    count += sum(memory.id not in scores for memory in memories)
    verdicts = workspace.judge(store).verdicts(memories)
    best = max((scores.get(memory.id, 0.0) for memory in memories), default=0.0) or 1.0
    hits = [
        _Hit(
            store, m, verdicts[m.id], scores.get(m.id, 0.0) / best, m.id in on_path, _gate(m, task)
        )
        for m in memories
    ]
    return hits, count


def _gate(memory: Memory, task: str) -> Json | None:
    return assumptions.gate(memory.assumptions, task) if memory.assumptions else None


def _ranked(hits: list[_Hit], task: str) -> list[tuple[_Hit, Json]]:
    # BM25 scores of two indexes cannot be compared. Each store's best match sets its scale, by
    # how many of the task's words it has.
    leaders = {hit.store: hit.memory for hit in sorted(hits, key=lambda hit: hit.text_match)}
    shared = {
        store: 1 + len(stems(task) & stems(best.statement)) for store, best in leaders.items()
    }
    scored = [(hit, hit.breakdown(shared[hit.store] / max(shared.values()))) for hit in hits]
    return sorted(scored, key=lambda each: (-each[1]["total"], -each[0].memory.id))


def _within(
    workspace: Workspace, ranked: list[tuple[_Hit, Json]], most_tokens: int, explained: bool
) -> list[tuple[_Hit, Json]]:
    cautions = {}
    for store in {hit.store for hit, _ in ranked}:
        memories = [hit.memory for hit, _ in ranked if hit.store is store]
        cautions[store] = _cautions(workspace, store, memories)
    chosen = []
    for hit, parts in ranked:
        memory, verdict = hit.memory, hit.verdict
        item = views.headline(memory, verdict.status) | {
            "why_it_matters": memory.why_it_matters,
            "confidence": memory.confidence,
            "score": parts["total"],
        }
        if verdict.status == "needs_review":
            item["status_reason"] = verdict.reason
        item |= cautions[hit.store][memory.id]
        # An explanation must not change the answer that it explains, so it is not counted.
        if (cost := budget.tokens(item)) <= most_tokens:
            most_tokens -= cost
            chosen.append((hit, item | {"score_breakdown": parts} if explained else item))
    return chosen


def _cautions(workspace: Workspace, store: Store, memories: list[Memory]) -> dict[int, Json]:
    ids = [memory.id for memory in memories]
    dirty = workspace.judge(store).with_uncommitted_change(ids)
    found = {memory.id: views.labels(memory, memory.id in dirty) for memory in memories}
    for relation in store.memories.relations(ids):
        if relation.link_type == "contradicts" and relation.other_standing in LIVE:
            found[relation.memory_id].setdefault("contradicted_by", []).append(relation.other_id)
    return found


def _note_use(store: Store, memory_ids: list[int]) -> None:
    store.save_if_free(lambda: store.local.note_use(memory_ids))
