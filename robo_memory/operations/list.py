"""Lists and searches memories, with their true statuses."""

from collections.abc import Sequence

from robo_memory.drift.statuses import StatusResolver
from robo_memory.model import fields
from robo_memory.model.types import Json, Memory
from robo_memory.model.vocabulary import SCOPES, STATUSES, TYPES, Scope
from robo_memory.recall.search import Search
from robo_memory.store.memories import Filter
from robo_memory.store.store import Store
from robo_memory.workspace import views
from robo_memory.workspace.lookup import about_paths
from robo_memory.workspace.workspace import Workspace


def list_memories(
    workspace: Workspace,
    wanted: Filter,
    *,
    status: str | None,
    scope: Scope | None,
    paths: Sequence[str],
    limit: int | None,
    offset: int,
) -> list[Json]:
    start = fields.whole_number("offset", offset, 0)
    end = None if limit is None else start + fields.whole_number("limit", limit, 0)
    wanted, status = _checked(wanted, status)
    chosen = []
    for store in workspace.stores(fields.optional_choice("scope", scope, SCOPES)):
        ids = matching(workspace, store, wanted, status, paths)
        chosen += [(store, memory_id) for memory_id in ids]
    return [
        row
        | {
            "confidence": memory.confidence,
            "last_verified_at": memory.last_verified_at,
            "uid": memory.uid,
        }
        for memory, row in rows(workspace, chosen[start:end])
    ]


def search(
    workspace: Workspace,
    query: str,
    wanted: Filter,
    status: str | None,
    scope: Scope | None,
    limit: int,
) -> Json:
    limit = fields.whole_number("limit", limit, 0)
    wanted, status = _checked(wanted, status)
    stores = workspace.stores(fields.optional_choice("scope", scope, SCOPES))
    text_search = Search(stores, query)
    is_filtered = bool(status or wanted.type or wanted.tags)
    ranked, total = [], 0
    for store in stores:
        matches = text_search.matches(store, by_any_word=True, whole=is_filtered)
        if is_filtered:
            among = wanted._replace(among=list(matches.rough))
            kept = _with_status(store, workspace.status_resolver(store), among, status)
            matches.rough = {key: matches.rough[key] for key in kept}
        total += matches.count(live=False)
        best = text_search.best(store, matches.rough, limit)
        ranked += [(score, store, key) for key, score in best.items()]
    ranked.sort(key=lambda hit: -hit[0])
    data = [row for _, row in rows(workspace, [hit[1:] for hit in ranked[:limit]])]
    counts = {"matched": len(data), "returned": len(data), "total": total}
    return {"data": data, **counts, "meta": workspace.meta()}


def matching(
    workspace: Workspace, store: Store, wanted: Filter, status: str | None, paths: Sequence[str]
) -> list[int]:
    wanted, status = _checked(wanted, status)
    among = list(about_paths(workspace, store, paths)) if paths else None
    return _with_status(
        store, workspace.status_resolver(store), wanted._replace(among=among), status
    )


def _checked(wanted: Filter, status: str | None) -> tuple[Filter, str | None]:
    kind = fields.optional_choice("type", wanted.type, TYPES)
    tags = fields.checked({"tags": wanted.tags}).get("tags", ())
    return wanted._replace(type=kind, tags=tags), fields.optional_choice("status", status, STATUSES)


def _with_status(
    store: Store, resolver: StatusResolver, wanted: Filter, status: str | None
) -> list[int]:
    if status is None:
        return store.memories.ids(wanted)
    flagged = set(resolver.needing_review())
    if status == "needs_review":
        among = flagged if wanted.among is None else flagged.intersection(wanted.among)
        return store.memories.ids(wanted._replace(among=list(among)))
    return [
        key for key in store.memories.ids(wanted._replace(standing=status)) if key not in flagged
    ]


def rows(workspace: Workspace, chosen: Sequence[tuple[Store, int]]) -> list[tuple[Memory, Json]]:
    found = {}
    for store in {store for store, _ in chosen}:
        memories = store.memories.get(key for owner, key in chosen if owner is store)
        resolver = workspace.status_resolver(store)
        verdicts, dirty = (
            resolver.statuses(memories.values()),
            resolver.with_uncommitted_change(memories),
        )
        for key, memory in memories.items():
            row = dict(views.headline(memory, verdicts[key].status)) | dict(
                views.labels(memory, key in dirty)
            )
            found[store, key] = memory, row
    return [found[each] for each in chosen]
