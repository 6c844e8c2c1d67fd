"""These methods of `RoboCortex` read memories."""

from __future__ import annotations

from collections.abc import Sequence

from robo_memory.model.types import Json
from robo_memory.model.vocabulary import Scope
from robo_memory.sdk import arguments
from robo_memory.sdk.arguments import Id
from robo_memory.workspace.runner import Runner


class RecallMethods:
    _runner: Runner

    def retrieve(
        self,
        task: str,
        paths: Sequence[str] | None = None,
        budget_items: int = 15,
        budget_tokens: int = 2000,
        explain: bool = False,
        *,
        compact: bool = False,
        strict: bool = False,
        exclude: Sequence[int] = (),
    ) -> Json:
        """The live memories that matter for a task, best first.

        `compact` gives a few short pointers. `strict` keeps only plain matches, for callers that
        would rather stay silent. `exclude` leaves out memories that the caller already has.
        """
        from robo_memory.operations.retrieve import Request, retrieve

        task, exclude = arguments.text("task", task), arguments.many("exclude", exclude)
        budgets = budget_items, budget_tokens
        return self._runner.run(
            retrieve,
            Request(task, arguments.paths(paths), *budgets, explain, compact, strict, exclude),
        )

    def embed(self, *, rebuild: bool = False, scope: Scope | None = None) -> Json:
        """Give each memory a vector from the configured model. `rebuild` drops them all first."""
        from robo_memory.operations.embed import embed

        return self._runner.run(embed, rebuild, scope)

    def brief(self, budget_tokens: int = 1200) -> Json:
        """The project on one page, as sections and as `text`, which may be empty."""
        from robo_memory.operations.brief import brief

        return self._runner.run(brief, budget_tokens)

    def graph(
        self,
        format: str | None = None,
        *,
        status: str | None = None,
        scope: Scope | None = None,
        type: str | None = None,
        tags: Sequence[str] | None = None,
        paths: Sequence[str] | None = None,
        retired: bool = True,
        private: bool = True,
    ) -> Json:
        """The `memories` and `links` of a map; with a `format`, also the map itself as `text`."""
        from robo_memory.operations.graph import graph
        from robo_memory.store.memories import Filter

        return self._runner.run(
            graph,
            format,
            Filter(type, tags=tags or ()),
            status=status,
            scope=scope,
            paths=arguments.paths(paths),
            retired=retired,
            private=private,
        )

    def search(
        self,
        query: str,
        scope: Scope | None = None,
        type: str | None = None,
        status: str | None = None,
        limit: int = 50,
        *,
        tags: Sequence[str] | None = None,
    ) -> Json:
        """Memories of any status that have one of the query's words."""
        from robo_memory.operations.list import search
        from robo_memory.store.memories import Filter

        query = arguments.text("query", query)
        return self._runner.run(search, query, Filter(type, tags=tags or ()), status, scope, limit)

    def list_memories(
        self,
        status: str | None = None,
        scope: Scope | None = None,
        type: str | None = None,
        *,
        tags: Sequence[str] | None = None,
        paths: Sequence[str] | None = None,
        needs_consolidation: bool = False,
        abandoned_without_lesson: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Json]:
        from robo_memory.operations.list import list_memories
        from robo_memory.store.memories import Filter

        wanted = Filter(type, None, tags or (), None, needs_consolidation, abandoned_without_lesson)
        return self._runner.run(
            list_memories,
            wanted,
            status=status,
            scope=scope,
            paths=arguments.paths(paths),
            limit=limit,
            offset=offset,
        )

    def get_memory(
        self, id: Id, scope: Scope | None = None, *, explain_against: str | None = None
    ) -> Json:
        """One memory, with its anchors, evidence, links and history."""
        from robo_memory.operations.show import show

        return self._runner.run(
            show, id, scope, arguments.text("task", explain_against, optional=True)
        )
