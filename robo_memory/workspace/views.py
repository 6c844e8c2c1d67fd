"""The JSON forms of things. Their keys are public."""

from robo_memory.drift.anchor_check import AnchorCheck
from robo_memory.errors import RoboCortexError
from robo_memory.model.types import Anchor, Evidence, Json, Memory

_SHOWN_FACTS = ("exit_status", "fingerprints", "sha256")


def path(anchor: Anchor) -> Json:
    return {"path": anchor.target.label, "blob_hash": anchor.versions[-1].blob}


def sighting(anchor: Anchor, seen: AnchorCheck) -> Json:
    moved = {} if seen.target == anchor.target else {"moved_to": seen.target.label}
    return {"path": anchor.target.label, "state": seen.state} | moved


def evidence(item: Evidence) -> Json:
    found = item._asdict()
    del found["uid"], found["content"], found["facts"]
    if item.content is not None:
        found["output" if "argv" in item.facts else "cold_storage_content"] = item.content
    if "run" in item.facts:
        from robo_memory.model.snapshots import stored_changes, stored_snapshot

        found |= {"run": stored_snapshot(item.facts), "changes": stored_changes(item.facts)}
    return found | {name: item.facts[name] for name in _SHOWN_FACTS if name in item.facts}


def headline(memory: Memory, status: str) -> Json:
    return {
        "id": memory.id,
        "type": memory.type,
        "scope": memory.scope,
        "statement": memory.statement,
        "status": status,
    }


def labels(memory: Memory, has_uncommitted_change: bool) -> Json:
    """Cautions that leave the status alone. The key is absent when there are none."""
    found = {"uncommitted_change": has_uncommitted_change, "conflict": bool(memory.conflicts)}
    found["scratch"] = bool(memory.expires_at)
    names = [name for name, applies in found.items() if applies]
    return {"labels": names} if names else {}


def rejected(line: int, error: RoboCortexError) -> Json:
    return {"line": line, "error": error.message, "hint": error.hint}
