"""`embed` gets vectors from the configured model. No lock is held while the model works."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from robo_memory import results
from robo_memory.errors import ServiceError
from robo_memory.model import fields
from robo_memory.model.progress import report
from robo_memory.model.vectors import Vector, mean, passage
from robo_memory.model.vocabulary import SCOPES, Scope
from robo_memory.recall.meaning import BASELINE_TEXTS, Meaning
from robo_memory.remote.models import Embedder
from robo_memory.store.store import Store
from robo_memory.store.vectors import BASELINE
from robo_memory.text import secrets
from robo_memory.text.plurals import counted
from robo_memory.workspace.workspace import Workspace

_RETRIEVE_SECONDS = 3.0  # for all of its requests together
_CATCH_UP_SECONDS = 0.5  # after which it begins no further batch
_CATCH_UP_BATCH = 8
_MAX_CAUGHT_UP = 256
_BUILD_SECONDS = 120.0  # for one batch, before which the server may have to load the model
_BUILD_BATCH = 32
_LONGEST_TASK = 4000  # so that a credential at the cut is still seen whole


class _Indexer:
    """An indexer adds to the vectors of one store."""

    def __init__(self, store: Store, embedder: Embedder, timeout: Callable[[], float]) -> None:
        self.store, self.stored = store, store.vectors(embedder.model)
        self._embedder, self._timeout = embedder, timeout
        self._baseline = self.stored.get([BASELINE]).get(BASELINE)

    def baseline(self, like: Vector) -> Vector:
        """It is saved with the first vectors, and so tells the size of all."""
        if self._baseline is None:
            self._baseline = mean(self._embedder.embed(BASELINE_TEXTS, self._timeout()))
        if len(self._baseline) != len(like):
            raise ServiceError(
                f"the model gives {len(like)} dimensions, and gave {len(self._baseline)} before",
                "run `roco embed --rebuild`",
                "bad_reply",
            )
        return self._baseline

    def batches(self, count: int, size: int) -> Iterator[dict[int, str]]:
        """Yield the words of `count` memories that lack a vector, `size` at a time."""
        missing = self.stored.missing(count) if count > 0 else []
        for start in range(0, len(missing), size):
            if passages := self.stored.passages(missing[start : start + size]):
                yield passages

    def make(self, passages: dict[int, str]) -> dict[int, Vector]:
        made = self._embedder.embed(list(passages.values()), self._timeout())
        self.baseline(made[0])
        return dict(zip(passages, made, strict=True))

    def check_server(self) -> None:
        self.make({BASELINE: BASELINE_TEXTS[0]})

    def save(self, made: dict[int, Vector], passages: dict[int, str]) -> None:
        assert self._baseline is not None
        # Someone may have rebuilt them meanwhile, with another model of the same name.
        baseline = self.stored.get([BASELINE]).get(BASELINE, self._baseline)
        if len(baseline) == len(self._baseline):
            self.stored.save(made | {BASELINE: baseline}, passages)


def embed(workspace: Workspace, scope: Scope | None, *, rebuild: bool) -> results.Embedded:
    embedder = Embedder()
    stores = workspace.stores(fields.optional_choice("scope", scope, SCOPES))
    if rebuild:
        # What there is should not be dropped for a server that is down.
        embedder.embed(BASELINE_TEXTS[:1], _BUILD_SECONDS)
    data = [_build(workspace, store, embedder, rebuild=rebuild) for store in stores]
    return {"model": embedder.model, "data": data, "meta": workspace.meta()}


def _build(
    workspace: Workspace, store: Store, embedder: Embedder, *, rebuild: bool
) -> results.EmbeddedStore:
    """Each batch is saved by itself, so an interrupted run goes on where it stopped."""
    if rebuild:
        with store.writing():
            store.vectors(embedder.model).drop_every_model()
    indexer = _Indexer(store, embedder, lambda: _BUILD_SECONDS)
    done, total = 0, indexer.stored.count_missing()
    try:
        for passages in indexer.batches(total, _BUILD_BATCH):
            made = _embed_accepted(workspace, indexer, passages)
            with store.writing():
                indexer.save(made, passages)
            done += len(made)
            report("Embedding", done, total)
    finally:
        report("Embedding", total, total)
    return {"scope": store.scope, "embedded": done, "vectors": indexer.stored.count()}


def _embed_accepted(
    workspace: Workspace, indexer: _Indexer, passages: dict[int, str]
) -> dict[int, Vector]:
    """A server that works may still refuse one text, or so many at once."""
    try:
        return indexer.make(passages)
    except ServiceError as error:
        if error.reason == "rate_limited":
            raise
        indexer.check_server()
        if len(passages) == 1:
            workspace.warn(f"memory {next(iter(passages))} has no vector: {error.message}")
            return {}
    singly = (_embed_accepted(workspace, indexer, dict([each])) for each in passages.items())
    return {key: vector for made in singly for key, vector in made.items()}


def meanings_of(workspace: Workspace, stores: Sequence[Store], task: str) -> dict[Store, Meaning]:
    """Warn and return nothing if the server fails."""
    try:
        return _meanings(workspace, [each for each in stores if each.memories.count()], task)
    except ServiceError as error:
        workspace.warn(f"matched by words alone: {error.message}; {error.hint}")
        return {}


def _meanings(workspace: Workspace, stores: Sequence[Store], task: str) -> dict[Store, Meaning]:
    if not stores:
        return {}
    embedder, deadline = Embedder(), time.monotonic() + _RETRIEVE_SECONDS

    def timeout() -> float:
        return deadline - time.monotonic()

    (asked,) = embedder.embed([passage(secrets.redact(task[:_LONGEST_TASK]))], timeout())
    indexers = [_Indexer(store, embedder, timeout) for store in stores]
    baselines = [indexer.baseline(asked) for indexer in indexers]
    meanings, lacking, until = {}, 0, time.monotonic() + _CATCH_UP_SECONDS
    for indexer, baseline in zip(indexers, baselines, strict=True):
        missing = indexer.stored.count_missing()
        fresh = _catch_up(workspace, indexer, missing, until) if time.monotonic() < until else {}
        meanings[indexer.store] = Meaning(indexer.stored, asked, baseline, fresh)
        lacking += missing - len(fresh)
    if lacking > 0:
        workspace.warn(
            f"{counted(lacking, 'memory lacks', 'memories lack')} a vector; run `roco embed`"
        )
    return meanings


def _catch_up(
    workspace: Workspace, indexer: _Indexer, missing: int, until: float
) -> dict[int, Vector]:
    """One memory that the server refuses must not cost the use of the others."""
    fresh: dict[int, Vector] = {}
    try:
        for passages in indexer.batches(min(missing, _MAX_CAUGHT_UP), _CATCH_UP_BATCH):
            made = indexer.make(passages)
            indexer.store.save_if_free(partial(indexer.save, made, passages))
            fresh |= made
            if time.monotonic() >= until:
                break
    except ServiceError as error:
        workspace.warn(f"new memories are matched by words alone: {error.message}")
    return fresh
