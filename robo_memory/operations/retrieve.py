"""The memories that matter for a task, best first and within a budget."""

from collections.abc import Sequence
from typing import NamedTuple

from robo_memory import config
from robo_memory.errors import ValidationError
from robo_memory.model import fields
from robo_memory.model.types import Json, Memory
from robo_memory.model.vocabulary import LIVE, Status
from robo_memory.operations import packing
from robo_memory.recall import budget, score
from robo_memory.recall.matches import Candidate, StoreMatches
from robo_memory.recall.search import Search
from robo_memory.store.store import Store
from robo_memory.text.words import tokens
from robo_memory.workspace.lookup import about_paths
from robo_memory.workspace.workspace import Workspace

# Trust moves a score by less than a third, so the best of all are among the best by text.
_MIN_CANDIDATES = 30
_MAX_POINTERS = 5
_POINTER_TOKENS = 200


class Request(NamedTuple):
    task: str
    paths: Sequence[str]
    budget_items: int
    budget_tokens: int
    explain: bool
    compact: bool
    strict: bool
    exclude: Sequence[int]
    may_wait: bool = True  # for an embedding server


class _Best(NamedTuple):
    """Of all candidates. Each one's match is a share of these."""

    text_score: float
    closeness: float = 0.0
    semantic_share: float = 0.0


def retrieve(workspace: Workspace, request: Request) -> Json:
    request = _checked(request)
    gatherings = _gather(workspace, request)
    ranked = _ranked(workspace, gatherings, request.budget_items)
    gated = [each for each in _found(gatherings) if not each.applies]
    matched = sum(gathering.total() for gathering in gatherings) - len(gated)

    offered = ranked[: request.budget_items]
    items = packing.items(workspace, offered)
    if request.explain:
        for item, candidate in zip(items, offered, strict=True):
            item["score_breakdown"] = candidate.breakdown

    def pack(data: list[Json]) -> Json:
        meta = _meta(data, matched, len(gated), request.explain)
        return {"data": data, "meta": meta | dict(workspace.meta())}

    # The counts in `meta` are not known yet, and may each grow by a few digits.
    room = budget.room(request.budget_tokens, pack([])) - 3 * (len(str(len(items))) - 1)
    if request.compact:
        items = packing.pointers(items, room)
    kept = budget.within_budget(items, room)
    result = pack([items[position] for position in kept])
    returned = [offered[position] for position in kept]
    if "omitted_details" in result["meta"]:
        left_out = [*gated, *(each for each in ranked if each not in returned)]
        _name_omissions(result, left_out, request.budget_tokens)
    for store in {candidate.store for candidate in returned}:
        _note_use(store, [each.memory.id for each in returned if each.store is store])
    return result


def explain(store: Store, memory: Memory, status: Status, task: str) -> Json:
    search = Search([store], task)
    gathering = StoreMatches(store, search, task, (), strict=False)
    gathering.gather({}, _MIN_CANDIDATES)
    (candidate,) = gathering.bring([memory.id])
    candidate.status = status
    candidate.inherit(memory.id, search.scores(store, [memory.id])[memory.id], 0.0)
    _score(candidate, _Best(max(candidate.text_score, _best([gathering]).text_score)))
    return candidate.breakdown


def _checked(request: Request) -> Request:
    most_items = fields.whole_number("budget_items", request.budget_items, 0)
    most_tokens = fields.whole_number("budget_tokens", request.budget_tokens, 0)
    if not (request.paths or request.strict or tokens(request.task)):
        raise ValidationError("the task has no word to search for", "describe it, or give --path")
    if request.compact:
        most_items, most_tokens = min(most_items, _MAX_POINTERS), min(most_tokens, _POINTER_TOKENS)
    return request._replace(budget_items=most_items, budget_tokens=most_tokens)


def _gather(workspace: Workspace, request: Request) -> list[StoreMatches]:
    stores = workspace.stores() or [workspace.store("repo")]
    if workspace.in_repository and not request.strict:  # which mostly finds nothing
        workspace.repository.index.read_ahead()
    meanings = {}
    if config.service("embed").url and _is_worth_a_wait(request):
        from robo_memory.operations.embed import meanings_of

        meanings = meanings_of(workspace, stores, request.task)
    search = Search(stores, request.task, guessing=not request.strict)
    gatherings = [
        StoreMatches(store, search, request.task, set(request.exclude), strict=request.strict)
        for store in stores
    ]
    for gathering in gatherings:
        on_path = about_paths(workspace, gathering.store, request.paths)
        count = max(_MIN_CANDIDATES, 2 * request.budget_items)
        gathering.gather(on_path, count, meanings.get(gathering.store))
    return gatherings


def _is_worth_a_wait(request: Request) -> bool:
    """A lone name or code is meant literally. The agent hooks look up error codes that way."""
    task = request.task.strip()
    is_plain_word = task.isalpha() and task[1:] == task[1:].lower()
    is_prose = is_plain_word or (len(task.split()) > 1 or not task.isascii())
    return request.may_wait and not request.strict and is_prose and bool(tokens(task))


def _found(gatherings: Sequence[StoreMatches]) -> list[Candidate]:
    return [candidate for gathering in gatherings for candidate in gathering.found.values()]


def _best(gatherings: Sequence[StoreMatches]) -> _Best:
    matches = [each for each in _found(gatherings) if each.applies]
    text_score = max((each.text_score for each in matches), default=0.0)
    if not (closeness := max((each.closeness for each in matches if each.closeness), default=0.0)):
        return _Best(text_score)
    coverage = gatherings[0].search.coverage(text_score)
    return _Best(text_score, closeness, score.semantic_share(coverage))


def _ranked(
    workspace: Workspace, gatherings: Sequence[StoreMatches], count: int
) -> list[Candidate]:
    """Best first, except that the first `count` are each followed by what contradicts them."""
    best = _best(gatherings)
    matches = [each for each in _found(gatherings) if each.applies]
    _assess(workspace, matches, best)
    matches.sort(key=lambda each: (-each.breakdown["total"], -each.memory.id))
    gathering_of = {gathering.store: gathering for gathering in gatherings}
    order: dict[Candidate, None] = {}
    for candidate in matches:
        order[candidate] = None
        if candidate.contradicted_by and len(order) <= count:
            opponents = gathering_of[candidate.store].bring(candidate.contradicted_by)
            _assess(workspace, [each for each in opponents if not each.breakdown], best)
            order |= dict.fromkeys(each for each in opponents if each.applies)
    return list(order)


def _assess(workspace: Workspace, candidates: Sequence[Candidate], best: _Best) -> None:
    """Gives each its true status, its contradictions and its score."""
    for store in {candidate.store for candidate in candidates}:
        own = {each.memory.id: each for each in candidates if each.store is store}
        verdicts = workspace.status_resolver(store).statuses([each.memory for each in own.values()])
        for key, candidate in own.items():
            candidate.status, candidate.reason = verdicts[key].status, verdicts[key].reason
            _score(candidate, best)
        for link in store.memories.relations(own):
            opponents = own[link.memory_id].contradicted_by
            is_dispute = link.link_type == "contradicts" and link.other_standing in LIVE
            if is_dispute and link.other_id not in opponents:
                opponents.append(link.other_id)


def _score(candidate: Candidate, best: _Best) -> None:
    text_match, closeness = candidate.text_score / (best.text_score or 1.0), candidate.closeness
    semantic_match = None if closeness is None else closeness / (best.closeness or 1.0)
    matches = text_match, candidate.path_overlap, semantic_match, best.semantic_share
    parts = score.breakdown(candidate.memory, candidate.status, *matches)
    candidate.breakdown = parts | {"assumptions_gate": candidate.gate} if candidate.gate else parts


def _meta(data: list[Json], matched: int, gated: int, explained: bool) -> Json:
    counts = {"budget": matched - len(data), "assumptions_gate": gated}
    omitted = [{"reason": why, "count": count} for why, count in counts.items() if count]
    return {
        "matched": matched,
        "returned": len(data),
        "omitted": omitted,
        "needs_review": sum(item["status"] == "needs_review" for item in data),
        "contradicted": sum("contradicted_by" in item for item in data),
    } | ({"omitted_details": []} if explained and omitted else {})


def _name_omissions(result: Json, left_out: Sequence[Candidate], most_tokens: int) -> None:
    """Names as many as the budget still has room for."""
    details = [
        {
            "id": each.memory.id,
            "scope": each.memory.scope,
            "reason": "budget" if each.applies else "assumptions_gate",
        }
        for each in left_out
    ]
    kept = budget.within_budget(details, budget.room(most_tokens, result))
    result["meta"]["omitted_details"] = [details[position] for position in kept]


def _note_use(store: Store, memory_ids: list[int]) -> None:
    store.save_if_free(lambda: store.local.note_use(memory_ids))
