"""What is kept of an experiment's run, and how two such records differ."""

import json
from hashlib import sha256
from itertools import islice

from robo_memory.model.figures import short, spelled, tidied
from robo_memory.model.trackers import Run
from robo_memory.model.types import Json

GROUPS = ("parameters", "metrics")
_TEXTS = ("id", "name", "status", "experiment", "digest")
_MAX_FIGURES = 200  # of each group
_MAX_CHANGES = 20


def described(run: Run) -> Json:
    """All of it, with credentials masked and long values shortened."""
    texts = {name: short(getattr(run, name)) for name in ("id", "name", "status", "experiment")}
    figures = {group: tidied(getattr(run, group)) for group in GROUPS}
    return texts | {"started_at": run.started_at} | figures


def snapshot_of(run: Run) -> Json:
    """Its digest also covers the figures that are left out."""
    whole = described(run)
    digest = sha256(json.dumps([whole[group] for group in GROUPS]).encode()).hexdigest()
    kept = {group: dict(islice(whole[group].items(), _MAX_FIGURES)) for group in GROUPS}
    left_out = sum(len(whole[group]) - len(kept[group]) for group in GROUPS)
    return whole | kept | {"left_out": left_out, "digest": digest}


def stored_snapshot(facts: Json) -> Json | None:
    """None also for a malformed one, since facts may come from anybody's file."""
    found = facts.get("run")
    is_sound = (
        isinstance(found, dict)
        and all(isinstance(found.get(name), str) for name in _TEXTS)
        and all(isinstance(found.get(group), dict) for group in GROUPS)
    )
    return found if is_sound else None


def stored_changes(facts: Json) -> list[str]:
    found = facts.get("changes")
    return [str(each) for each in found] if isinstance(found, list) else []


def changed_figures(before: Json, run: Run) -> list[str]:
    now, whole = snapshot_of(run), described(run)
    found = []
    for group in GROUPS:
        old, new = before[group], whole[group]
        # Where some were left out, a name that the snapshot lacks may not be new.
        names = old.keys() | (() if before.get("left_out") else new.keys())
        for name in sorted(names):
            was, is_now = (spelled(each[name]) if name in each else "(none)" for each in (old, new))
            if was != is_now:
                found.append(short(f"{group}.{name}: {was} -> {is_now}"))
    if not found and before.get("left_out") and before["digest"] != now["digest"]:
        return ["figures that the snapshot leaves out"]
    more = len(found) - _MAX_CHANGES
    return found[:_MAX_CHANGES] + ([f"and {more} more"] if more > 0 else [])
