"""Lists and searches memories, with their true statuses."""

from collections.abc import Sequence

from robo_memory.drift.verdicts import Judge
from robo_memory.model import fields
from robo_memory.model.types import Json, Memory
from robo_memory.model.vocabulary import SCOPES, STATUSES, TYPES
from robo_memory.model.words import query_words
from robo_memory.sdk import views
from robo_memory.sdk.workspace import Workspace
from robo_memory.store.memories import Filter
from robo_memory.store.store import Store


def list_memories(
    workspace: Workspace,
    wanted: Filter,
    *,
    status: str | None,
    scope: str | None,
    paths: Sequence[str],
    limit: int | None,
    offset: int,
) -> list[Json]:
    start = fields.whole_number("offset", offset, 0)
    end = None if limit is None else start + fields.whole_number("limit", limit, 0)
    wanted, status = _checked(wanted, status)
    chosen = []
    for store in workspace.stores(fields.optional_choice("scope", scope, SCOPES)):
        among = list(about_paths(workspace, store, paths)) if paths else None
        ids = _with_status(store, workspace.judge(store), wanted._replace(among=among), status)
        chosen += [(store, memory_id) for memory_id in ids]
    return [
        row
        | {
            "confidence": memory.confidence,
            "last_verified_at": memory.last_verified_at,
            "uid": memory.uid,
        }
        for memory, row in _rows(workspace, chosen[start:end])
    ]


def search(
    workspace: Workspace,
    query: str,
    wanted: Filter,
    status: str | None,
    scope: str | None,
    limit: int,
) -> Json:
    limit = fields.whole_number("limit", limit, 0)
    wanted, status = _checked(wanted, status)
    terms = query_words(query)
    filtered = bool(status or wanted.type or wanted.tags)
    ranked, total = [], 0
    for store in workspace.stores(fields.optional_choice("scope", scope, SCOPES)):
        scores = store.text.best(terms, -1 if filtered else limit, live=False)
        if filtered:
            among = wanted._replace(among=list(scores))
            scores = {
                key: scores[key]
                for key in _with_status(store, workspace.judge(store), among, status)
            }
        total += (
            len(scores) if filtered or len(scores) < limit else store.text.count(terms, live=False)
        )
        best = max(scores.values(), default=1.0)
        ranked += [(score / best, store, key) for key, score in scores.items()]
    ranked.sort(key=lambda hit: -hit[0])
    data = [row for _, row in _rows(workspace, [hit[1:] for hit in ranked[:limit]])]
    counts = {"matched": len(data), "returned": len(data), "total": total}
    return {"data": data, **counts, "meta": workspace.meta()}


def about_paths(workspace: Workspace, store: Store, paths: Sequence[str]) -> set[int]:
    """The memories anchored to these files, or to anything in these folders."""
    from robo_memory.drift.targets import spellings_of

    found: set[int] = set()
    for text in paths if store.scope == "repo" else ():
        for path in spellings_of(text, workspace.repository):
            below = store.memories.anchored_below(f"{path}/" if path else "")
            if here := workspace.survey().on_paths({path}) | set(below):
                found |= here
                break
    return found


def _checked(wanted: Filter, status: str | None) -> tuple[Filter, str | None]:
    kind = fields.optional_choice("type", wanted.type, TYPES)
    tags = fields.checked({"tags": wanted.tags}).get("tags", ())
    return wanted._replace(type=kind, tags=tags), fields.optional_choice("status", status, STATUSES)


def _with_status(store: Store, judge: Judge, wanted: Filter, status: str | None) -> list[int]:
    if status is None:
        return store.memories.ids(wanted)
    flagged = set(judge.needing_review())
    if status == "needs_review":
        among = flagged if wanted.among is None else flagged.intersection(wanted.among)
        return store.memories.ids(wanted._replace(among=list(among)))
    return [
        key for key in store.memories.ids(wanted._replace(standing=status)) if key not in flagged
    ]


def _rows(workspace: Workspace, chosen: Sequence[tuple[Store, int]]) -> list[tuple[Memory, Json]]:
    rows = {}
    for store in {store for store, _ in chosen}:
        memories = store.memories.get(key for owner, key in chosen if owner is store)
        judge = workspace.judge(store)
        verdicts, dirty = judge.verdicts(memories.values()), judge.with_uncommitted_change(memories)
        for key, memory in memories.items():
            row = views.headline(memory, verdicts[key].status) | views.labels(memory, key in dirty)
            rows[store, key] = memory, row
    return [rows[each] for each in chosen]
