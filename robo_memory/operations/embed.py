"""Gets vectors from the configured model. No lock is held while it works."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from robo_memory.errors import ServiceError
from robo_memory.model import fields
from robo_memory.model.progress import report
from robo_memory.model.types import Json
from robo_memory.model.vectors import Vector, mean, passage
from robo_memory.model.vocabulary import SCOPES, Scope
from robo_memory.recall.meaning import BACKDROP_TEXTS, Meaning
from robo_memory.remote.models import Embedder
from robo_memory.store.store import Store
from robo_memory.store.vectors import BACKDROP, Vectors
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


class _Supply:
    """The vectors of one store, and the means to add to them."""

    def __init__(self, store: Store, embedder: Embedder, timeout: Callable[[], float]) -> None:
        self.store, self.stored = store, Vectors(store, embedder.model)
        self._embedder, self._timeout = embedder, timeout
        self._backdrop = self.stored.get([BACKDROP]).get(BACKDROP)

    def backdrop(self, like: Vector) -> Vector:
        """It is saved with the first vectors, and so tells the size of all."""
        if self._backdrop is None:
            self._backdrop = mean(self._embedder.embed(BACKDROP_TEXTS, self._timeout()))
        if len(self._backdrop) != len(like):
            raise ServiceError(
                f"the model gives {len(like)} dimensions, and gave {len(self._backdrop)} before",
                "run `roco embed --rebuild`",
                "bad_reply",
            )
        return self._backdrop

    def batches(self, count: int, size: int) -> Iterator[dict[int, str]]:
        """The words of so many of the memories that lack a vector."""
        missing = self.stored.missing(count) if count > 0 else []
        for start in range(0, len(missing), size):
            if passages := self.stored.passages(missing[start : start + size]):
                yield passages

    def make(self, passages: dict[int, str]) -> dict[int, Vector]:
        made = self._embedder.embed(list(passages.values()), self._timeout())
        self.backdrop(made[0])
        return dict(zip(passages, made, strict=True))

    def check_server(self) -> None:
        self.make({BACKDROP: BACKDROP_TEXTS[0]})

    def save(self, made: dict[int, Vector], passages: dict[int, str]) -> None:
        assert self._backdrop is not None
        # Someone may have rebuilt them meanwhile, with another model of the same name.
        backdrop = self.stored.get([BACKDROP]).get(BACKDROP, self._backdrop)
        if len(backdrop) == len(self._backdrop):
            self.stored.save(made | {BACKDROP: backdrop}, passages)


def embed(workspace: Workspace, rebuild: bool, scope: Scope | None) -> Json:
    embedder = Embedder()
    stores = workspace.stores(fields.optional_choice("scope", scope, SCOPES))
    if rebuild:
        # What there is should not be dropped for a server that is down.
        embedder.embed(BACKDROP_TEXTS[:1], _BUILD_SECONDS)
    data = [_build(workspace, store, embedder, rebuild) for store in stores]
    return {"model": embedder.model, "data": data, "meta": workspace.meta()}


def _build(workspace: Workspace, store: Store, embedder: Embedder, rebuild: bool) -> Json:
    """Each batch is saved by itself, so an interrupted run goes on where it stopped."""
    if rebuild:
        with store.writing():
            Vectors(store, embedder.model).drop_every_model()
    supply = _Supply(store, embedder, lambda: _BUILD_SECONDS)
    done, total = 0, supply.stored.count_missing()
    try:
        for passages in supply.batches(total, _BUILD_BATCH):
            made = _all_that_it_takes(workspace, supply, passages)
            with store.writing():
                supply.save(made, passages)
            done += len(made)
            report("Embedding", done, total)
    finally:
        report("Embedding", total, total)
    return {"scope": store.scope, "embedded": done, "vectors": supply.stored.count()}


def _all_that_it_takes(
    workspace: Workspace, supply: _Supply, passages: dict[int, str]
) -> dict[int, Vector]:
    """A server that works may still refuse one text, or so many at once."""
    try:
        return supply.make(passages)
    except ServiceError as error:
        if error.reason == "rate_limited":
            raise
        supply.check_server()
        if len(passages) == 1:
            workspace.warn(f"memory {next(iter(passages))} has no vector: {error.message}")
            return {}
    singly = (_all_that_it_takes(workspace, supply, dict([each])) for each in passages.items())
    return {key: vector for made in singly for key, vector in made.items()}


def meanings_of(workspace: Workspace, stores: Sequence[Store], task: str) -> dict[Store, Meaning]:
    """Nothing, and a warning, if the server fails."""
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
    supplies = [_Supply(store, embedder, timeout) for store in stores]
    backdrops = [supply.backdrop(asked) for supply in supplies]
    meanings, lacking, until = {}, 0, time.monotonic() + _CATCH_UP_SECONDS
    for supply, backdrop in zip(supplies, backdrops, strict=True):
        missing = supply.stored.count_missing()
        fresh = _catch_up(workspace, supply, missing, until) if time.monotonic() < until else {}
        meanings[supply.store] = Meaning(supply.stored, asked, backdrop, fresh)
        lacking += missing - len(fresh)
    if lacking > 0:
        workspace.warn(
            f"{counted(lacking, 'memory lacks', 'memories lack')} a vector; run `roco embed`"
        )
    return meanings


def _catch_up(
    workspace: Workspace, supply: _Supply, missing: int, until: float
) -> dict[int, Vector]:
    """One memory that the server refuses must not cost the use of the others."""
    fresh: dict[int, Vector] = {}
    try:
        for passages in supply.batches(min(missing, _MAX_CAUGHT_UP), _CATCH_UP_BATCH):
            made = supply.make(passages)
            supply.store.save_if_free(partial(supply.save, made, passages))
            fresh |= made
            if time.monotonic() >= until:
                break
    except ServiceError as error:
        workspace.warn(f"new memories are matched by words alone: {error.message}")
    return fresh
