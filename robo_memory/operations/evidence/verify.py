"""Looks at evidence again. Nothing that is stored is run, and not knowing changes nothing."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from robo_memory.errors import AmbiguousIdError, NotFoundError
from robo_memory.evidence.checks import UNKNOWN, Check
from robo_memory.model import fields
from robo_memory.model.progress import counting
from robo_memory.model.times import now
from robo_memory.model.types import Evidence, Json
from robo_memory.model.vocabulary import UNSUPPORTING, Scope
from robo_memory.operations.evidence.add import TRACKED_RUNS, status_now
from robo_memory.store.store import Store
from robo_memory.workspace.lookup import stores_for
from robo_memory.workspace.remedies import confirm
from robo_memory.workspace.transaction import Change, changing
from robo_memory.workspace.workspace import Workspace

if TYPE_CHECKING:
    from robo_memory.evidence.forges import ForgeChecker
    from robo_memory.evidence.trackers.checking import RunChecker

_ON_A_FORGE = ("gitea_pr", "gitea_issue", "github_pr", "github_issue", "ci")
_CHECKABLE = ("commit", "file", *_ON_A_FORGE, *TRACKED_RUNS)
_ONLY_DATA = {"note": "A stored command is data. Read it before you run it."}
_NOTES = {
    ("commit", True): "The commit is in this clone.",
    ("commit", False): "The commit is not in this clone.",
    ("file", True): "The file is as it was.",
    ("file", False): "The file has changed.",
}


class _Item(NamedTuple):
    store: Store
    memory_id: int
    evidence: Evidence


def verify(workspace: Workspace, evidence_id: int | str, scope: Scope | None) -> Json:
    item = _find(workspace, fields.whole_number("the evidence id", evidence_id, 1, 10**15), scope)
    if check := _Checker(workspace).check(item):
        _keep(workspace, [(item, check)])
    return _view(item, check or Check(item.evidence.status, _ONLY_DATA))


def verify_all(workspace: Workspace, scope: Scope | None) -> Json:
    items = [
        _Item(store, *each)
        for store in stores_for(workspace, scope)
        for each in store.memories.evidence_of_kinds(_CHECKABLE)
    ]
    checker = _Checker(workspace)
    checks = [
        (item, check) for item in counting("Checking", items) if (check := checker.check(item))
    ]
    _keep(workspace, checks)
    counts = dict(Counter(check.status for _, check in checks))
    return {"data": [_view(*each) for each in checks], "counts": counts, "meta": workspace.meta()}


def look_again(workspace: Workspace, payloads: list[Json]) -> list[Json]:
    """For a task's evidence, which keeps no result: what to show with each item."""
    store, checker = workspace.store("repo"), _Checker(workspace)
    blank: Json = dict.fromkeys(Evidence._fields) | {"status": "unverified", "facts": {}}
    checks = (checker.check(_Item(store, 0, Evidence(**blank | each))) for each in payloads)
    return [{"status": check.status} | check.shown if check else {} for check in checks]


class _Checker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def check(self, item: _Item) -> Check | None:
        """None for what only a person can check."""
        evidence = item.evidence
        if evidence.kind == "file" or (evidence.kind == "commit" and evidence.ref):
            status = status_now(self._workspace, evidence._asdict())
            return Check(status, {"note": _NOTES[evidence.kind, status == "verified"]})
        if evidence.kind in _ON_A_FORGE:
            # A global memory's pull request is not one of whichever repository we stand in.
            forges = self._forges if item.store.scope == "repo" else self._checker_for(None)
            return forges.check(evidence.kind, evidence.ref or "")
        if evidence.kind in TRACKED_RUNS:
            return self._runs.check(evidence.kind, evidence.ref or "", evidence.facts)
        return None

    @cached_property
    def _runs(self) -> RunChecker:
        from robo_memory.evidence.trackers.checking import RunChecker

        return RunChecker()

    @cached_property
    def _forges(self) -> ForgeChecker:
        return self._checker_for(self._workspace.repository.origin())

    @staticmethod
    def _checker_for(origin: str | None) -> ForgeChecker:
        from robo_memory.evidence.forges import ForgeChecker

        return ForgeChecker(origin)


def _keep(workspace: Workspace, checks: list[tuple[_Item, Check]]) -> None:
    """After all the asking, so that no service can hold up other writers."""
    news = [(item, check) for item, check in checks if _is_news(item.evidence, check)]
    for store in {item.store for item, _ in news if item.store.writable}:
        with changing(workspace, store) as change:
            for item, check in news:
                if item.store is store:
                    _note(change, item, check)


def _is_news(evidence: Evidence, check: Check) -> bool:
    facts = evidence.facts | (check.facts or {})
    return check.status != UNKNOWN and (check.status, facts) != (evidence.status, evidence.facts)


def _note(change: Change, item: _Item, check: Check) -> None:
    evidence, memories = item.evidence, item.store.memories
    # Someone else may have written a newer result while the service was being asked.
    if memories.evidence_numbered(evidence.id) != (item.memory_id, evidence):
        return
    memory = memories.get([item.memory_id])[item.memory_id]
    result: Json = {"evidence": evidence.uid, "status": check.status}
    facts = {"facts": check.facts} if check.facts else {}
    change.add(memory, "evidence_checked", check.shown.get("reason"), result | facts)
    if check.doubts_memory and memory.standing in ("provisional", "active"):
        change.add(memory, "flagged", f"evidence_{check.status}:{evidence.ref}"[:500])


def _settlement(item: _Item) -> Json:
    """For evidence that has failed: whether someone has confirmed the memory since."""
    memories = item.store.memories
    memory = memories.get([item.memory_id]).get(item.memory_id)
    _, evidence = memories.evidence_numbered(item.evidence.id) or (0, item.evidence)
    is_known = evidence.status in UNSUPPORTING
    if memory and is_known and memory.last_verified_at > (evidence.checked_at or ""):
        return {"settled": True}
    return {"settled": False, "remedy": confirm(str(item.memory_id), "")}


def _view(item: _Item, check: Check) -> Json:
    evidence = item.evidence
    found = {"evidence_id": evidence.id, "memory_id": item.memory_id, "kind": evidence.kind}
    found |= {"ref": evidence.ref, "status": check.status}
    if "note" in check.shown or evidence.kind == "ci":
        found |= {"command": evidence.command, "expected_outcome": evidence.expected_outcome}
        found |= _ONLY_DATA
    if "note" not in check.shown:
        is_unknown = check.status == UNKNOWN
        found |= {"last_status": evidence.status} if is_unknown else {"checked_at": now()}
    return found | check.shown | (_settlement(item) if check.status in UNSUPPORTING else {})


def _find(workspace: Workspace, number: int, scope: Scope | None) -> _Item:
    found = [
        _Item(store, *item)
        for store in stores_for(workspace, scope)
        if (item := store.memories.evidence_numbered(number))
    ]
    if not found:
        raise NotFoundError(
            f"there is no evidence {number}", "`roco show ID` lists a memory's evidence"
        )
    if len(found) > 1:
        raise AmbiguousIdError(f"both stores have evidence {number}", "choose one with --scope")
    return found[0]
