"""This module tells what is known of memories' checks on some code. It runs nothing."""

import json
from collections.abc import Collection, Iterable, Sequence
from weakref import WeakKeyDictionary

from robo_memory.config import FOLDER
from robo_memory.drift.reader import Reader
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.checks import Checks, Command, Run, checks_of, is_flagged_by_a_run
from robo_memory.model.doubt import Refutations
from robo_memory.model.types import Memory
from robo_memory.model.vocabulary import LIVE
from robo_memory.store.check_results import Result
from robo_memory.store.store import Store

_MAX_COMMITS_SEARCHED = 500
_digests: WeakKeyDictionary[Snapshot, str] = WeakKeyDictionary()


def failures(
    reader: Reader, store: Store, snapshot: Snapshot, among: Collection[int] | None
) -> Refutations:
    """Return the checks of these live memories, or of all, that are known to fail."""
    return _refutations(failing(reader, store, snapshot, among))


def failing(
    reader: Reader, store: Store, snapshot: Snapshot, among: Collection[int] | None
) -> list[Result]:
    """Return the results that refute. A committed failure stands until a later run passes."""
    histories = [
        [each for each in results if each.refutes or each.run.passed]
        for results in _with_a_failure(store, among)
    ]
    found = [_closest(reader, results, snapshot) for results in histories]
    unknown = [results for results, result in zip(histories, found, strict=True) if not result]
    if unknown and snapshot is reader.repository.head:
        found += _last_committed(reader, unknown)
    return [each for each in found if each and each.refutes]


def new_failures(
    reader: Reader, store: Store, parents: Sequence[Tree], after: Snapshot
) -> Refutations:
    """Return the checks that are known to fail on `after` because of the change."""
    found = []
    for results in _with_a_failure(store, None):
        if (now := _exact(reader, results, after)) and now.refutes:
            before = (_closest(reader, results, parent) for parent in parents)
            if not any(each and each.run.is_like(now.run) for each in before):
                found.append(now)
    return _refutations(found)


def passing(reader: Reader, store: Store, snapshot: Snapshot, among: Collection[int]) -> set[int]:
    """Return those of the memories all of whose checks are known to pass."""
    if not (known := store.checks.of(among)):
        return set()

    def passes(key: int, command: Command) -> bool:
        result = _exact(reader, known.get((key, command), []), snapshot)
        return bool(result and result.run.passed)

    checks = in_force(store, {key for key, _ in known})
    return {key for key in checks if all(passes(key, command) for command in checks[key])}


def flagging(store: Store, memory: Memory) -> dict[Command, Run]:
    """Return the failed runs behind a memory's flag, which may have been made in another clone."""
    checks = in_force(store, [memory.id]) if is_flagged_by_a_run(memory) else {}
    return {
        command: run
        for command, item in checks.get(memory.id, {}).items()
        if item.status == "failed"
        and (run := Run(item.facts.get("exit_status"), item.content or "")).is_conclusive
    }


def in_force(store: Store, among: Collection[int] | None = None) -> dict[int, Checks]:
    """Return the checks of those of these live memories, or of all, that have any."""
    evidence = store.memories.evidence(store.memories.with_commands() if among is None else among)
    return {
        key: checks
        for key, memory in store.memories.get(evidence).items()
        if memory.standing in LIVE and (checks := checks_of(memory, evidence[key]))
    }


def code_digest(snapshot: Snapshot) -> str:
    """Identify all that a check can read. Sharing a memory changes none of it."""
    if snapshot not in _digests:
        from hashlib import sha256  # It loads OpenSSL, which a passing hook does not need.

        files = sorted(snapshot.files().items())
        code = [(path, entry.blob) for path, entry in files if not path.startswith(f"{FOLDER}/")]
        _digests[snapshot] = sha256(ascii(code).encode()).hexdigest()[:32]
    return _digests[snapshot]


def _with_a_failure(store: Store, among: Collection[int] | None) -> list[list[Result]]:
    """Return all the results of each check in force that has ever refuted its memory."""
    refuted = store.checks.refuted()
    if not (wanted := refuted if among is None else refuted.intersection(among)):
        return []
    checks = in_force(store, wanted)
    return [
        results
        for (key, command), results in store.checks.of(checks).items()
        if command in checks[key] and any(each.refutes for each in results)
    ]


def _on_same_reach(reader: Reader, results: list[Result], snapshot: Snapshot) -> list[Result]:
    return [
        each
        for each in results
        if all(reader.blob(target, snapshot) == blob for target, blob in each.reach)
    ]


def _exact(reader: Reader, results: list[Result], snapshot: Snapshot) -> Result | None:
    near = _on_same_reach(reader, results, snapshot)
    return next((each for each in near if each.code == code_digest(snapshot)), None)


def _closest(reader: Reader, results: list[Result], snapshot: Snapshot) -> Result | None:
    """Return the result on this very code, or else the latest on code that differs elsewhere."""
    near = _on_same_reach(reader, results, snapshot)
    exact = _exact(reader, near, snapshot) if len({each.run for each in near}) > 1 else None
    return exact or next(iter(near), None)


def _last_committed(reader: Reader, histories: list[list[Result]]) -> list[Result | None]:
    """Return each check's result at the nearest ancestor of HEAD for which it has one."""
    repository = reader.repository

    def search() -> str:
        places: list[int | None] = [None] * len(histories)
        for tree in repository.earlier_trees(_MAX_COMMITS_SEARCHED):
            for number, results in enumerate(histories):
                if places[number] is None and (result := _closest(reader, results, tree)):
                    places[number] = results.index(result)
            if None not in places:
                break
        return json.dumps(places)

    places = json.loads(reader.remembered((repository.head_commit, histories), search))
    return [None if at is None else each[at] for each, at in zip(histories, places, strict=True)]


def _refutations(results: Iterable[Result]) -> Refutations:
    found: Refutations = {}
    for each in results:
        found.setdefault(each.memory_id, []).append(each.run.refutation(each.command))
    return found
