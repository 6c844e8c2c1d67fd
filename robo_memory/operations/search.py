"""`search` returns the memories of any status that have one of the query's words."""

from __future__ import annotations

from robo_memory import results
from robo_memory.model import fields
from robo_memory.operations.list import Selection, rows, selected_ids
from robo_memory.recall.search import Search
from robo_memory.workspace.workspace import Workspace


def search(
    workspace: Workspace, query: str, selection: Selection, limit: int
) -> results.SearchResults:
    limit = fields.whole_number("limit", limit, 0)
    selection = selection.checked()
    stores = workspace.stores(selection.scope)
    if any(store.scope == "repo" for store in stores):
        workspace.repository.index.read_ahead()
    text_search = Search(stores, query)
    is_filtered = bool(selection.status or selection.doubt or selection.type or selection.tags)
    ranked, total = [], 0
    for store in stores:
        hits = text_search.hits(store, by_any_word=True, whole=is_filtered)
        if is_filtered:
            kept = selected_ids(workspace, store, selection, among=list(hits.rough))
            hits.rough = {key: hits.rough[key] for key in kept}
        total += hits.count(live=False)
        best = text_search.best(store, hits.rough, limit)
        ranked += [(score, store, key) for key, score in best.items()]
    ranked.sort(key=lambda hit: -hit[0])
    data = [row for _, row in rows(workspace, [hit[1:] for hit in ranked[:limit]])]
    count, meta = len(data), workspace.meta()
    return {"data": data, "matched": count, "returned": count, "total": total, "meta": meta}
