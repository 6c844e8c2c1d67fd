"""Backs memories with evidence, and checks it."""

import re
from collections.abc import Mapping
from typing import Any

from robo_memory.errors import ValidationError
from robo_memory.model import fields
from robo_memory.model.types import Json, Memory
from robo_memory.model.vocabulary import EVIDENCE_WEIGHT, NUMBERED_REF, UNSUPPORTING, Scope
from robo_memory.store.store import Store
from robo_memory.workspace.lookup import find
from robo_memory.workspace.transaction import Change, changing
from robo_memory.workspace.workspace import Workspace

TRACKED_RUNS = ("mlflow_run", "trackio_run")
_OPTIONAL = ("command", "expected_outcome", "ref", "content")


def add(
    workspace: Workspace, reference: int | str, given: Mapping[str, Any], scope: Scope | None
) -> Json:
    store, memory = find(workspace, reference, scope)
    payload = checked_evidence(workspace, store.scope, given)
    with changing(workspace, store) as change:
        renewed = _accept_figures(change, memory, payload)
        number = renewed or attach(change, memory, payload)
    return summary(workspace, store, memory, number) | ({"renewed": True} if renewed else {})


def checked_evidence(workspace: Workspace, scope: Scope, given: Mapping[str, Any]) -> Json:
    if given.get("kind") is None:
        raise ValidationError("evidence needs a kind", f"give --kind: {', '.join(EVIDENCE_WEIGHT)}")
    payload: Json = {
        "kind": fields.choice("evidence kind", given["kind"], EVIDENCE_WEIGHT),
        "description": fields.required_text("description", given.get("description")),
    }
    payload |= {name: text for name in _OPTIONAL if (text := fields.text(name, given.get(name)))}
    if payload["kind"] == "commit" and "ref" in payload:
        payload |= _checked_commit(workspace, scope, payload["ref"])
    elif payload["kind"] == "file":
        payload |= _checked_file(workspace, scope, payload.get("ref"))
    elif payload["kind"].endswith(("_pr", "_issue")):
        _check_number(workspace, payload["kind"], payload.get("ref", ""))
    elif (
        payload["kind"] == "ci" and payload.get("ref", "").startswith("commit:") and scope == "repo"
    ):
        # A branch name would come to mean another commit.
        name = payload["ref"].removeprefix("commit:")
        commit = workspace.repository.resolve(name) or name
        payload["ref"] = payload["ref"] if commit.startswith(name) else f"commit:{commit}"
    elif payload["kind"] in TRACKED_RUNS:
        from robo_memory.operations.runs import as_evidence

        payload |= as_evidence(workspace, payload["kind"], payload.get("ref"))
    elif payload["kind"] == "url" and not payload.get("ref", "").startswith(
        ("https://", "http://")
    ):
        raise ValidationError("url evidence needs an address", "give it with --ref https://...")
    return payload


def attach(change: Change, memory: Memory, payload: Json) -> int:
    """Evidence raises a memory's standing. It never vouches for changed code."""
    number = change.add(memory, "evidence_added", None, payload).number
    assert number
    is_supporting = payload.get("status") not in UNSUPPORTING
    if is_supporting and change.state(memory).memory.standing == "provisional":
        change.promote(memory, "backed by evidence")
    return number


def _accept_figures(change: Change, memory: Memory, payload: Json) -> int | None:
    """Citing a run again renews its snapshot. The history keeps the earlier one."""
    if payload["kind"] not in TRACKED_RUNS or "facts" not in payload:
        return None
    from robo_memory.evidence.trackers.snapshots import stored_snapshot

    outdated = [
        item
        for item in change.state(memory).evidence
        if item.kind == payload["kind"]
        and (stored_snapshot(item.facts) or {"id": item.ref})["id"] == payload["ref"]
    ]
    for item in outdated:
        result = {"evidence": item.uid, "status": payload["status"], "facts": payload["facts"]}
        change.add(memory, "evidence_checked", payload["description"], result)
    return outdated[0].id if outdated else None


def summary(workspace: Workspace, store: Store, memory: Memory, evidence_id: int) -> Json:
    memory = store.memories.get([memory.id])[memory.id]
    verdict = workspace.status_resolver(store).statuses([memory])[memory.id]
    return {
        "evidence_id": evidence_id,
        "memory_evidence_strength": memory.evidence_strength,
        "memory_id": memory.id,
        "memory_status": verdict.status,
    }


def _check_number(workspace: Workspace, kind: str, ref: str) -> None:
    if re.fullmatch(NUMBERED_REF, ref):
        return
    problem = f"{kind} evidence needs a number to be checked"
    remedy = f"give --ref {kind.partition('_')[2]}:N, or use --kind url"
    if not kind.startswith("gitea_"):
        raise ValidationError(problem, remedy)
    workspace.warn(f"{problem}; {remedy}")  # robo-cortex takes any


def _checked_commit(workspace: Workspace, scope: Scope, ref: str) -> Json:
    commit = workspace.repository.resolve(ref) if workspace.in_repository else None
    if commit:
        # A branch name would come to mean another commit.
        return {"ref": ref if commit.startswith(ref) else commit, "status": "verified"}
    if scope == "global":
        workspace.warn(f"{ref} is not a commit here, so the evidence stays unverified")
        return {}
    raise ValidationError(
        f"git knows no commit {ref}", "check it with `git log`, or bring it here with `git fetch`"
    )


def _checked_file(workspace: Workspace, scope: Scope, ref: str | None) -> Json:
    from robo_memory.drift.targets import spellings_of
    from robo_memory.evidence.files import digest_of

    if scope == "global":
        raise ValidationError("a global memory has no files", "use --kind url or free_text")
    for path in spellings_of(ref, workspace.repository) if ref else ():
        if digest := digest_of(workspace.repository.top, path):
            return {"ref": path, "status": "verified", "facts": {"sha256": digest}}
    raise ValidationError("file evidence needs a file inside the repository", "name it with --ref")


def status_now(workspace: Workspace, evidence: Mapping[str, Any]) -> str:
    """A file or a commit is looked at again. Other evidence keeps its last status."""
    ref = evidence.get("ref")
    if evidence["kind"] == "commit" and ref:
        exists = workspace.in_repository and workspace.repository.resolve(ref)
        return "verified" if exists else "unverifiable"
    if evidence["kind"] == "file":
        from robo_memory.evidence.files import digest_of

        digest = digest_of(workspace.repository.top, ref or "")
        return "verified" if digest and digest == evidence["facts"].get("sha256") else "stale"
    return str(evidence.get("status", "unverified"))
