"""A snapshot is what evidence keeps of a run, so that a later change can be noticed."""

from __future__ import annotations

import json
from hashlib import sha256
from itertools import islice
from typing import Literal, cast, get_args

from robo_memory import results
from robo_memory.model.figures import short, spelled, tidied
from robo_memory.model.trackers import Run
from robo_memory.model.types import Json

Group = Literal["parameters", "metrics"]
GROUPS: tuple[Group, ...] = get_args(Group)
_TEXTS = ("id", "name", "status", "experiment", "digest")
_MAX_FIGURES = 200  # of each group
_MAX_CHANGES = 20


def summary(run: Run) -> results.RunSummary:
    return {
        "id": short(run.id),
        "name": short(run.name),
        "status": short(run.status),
        "experiment": short(run.experiment),
        "started_at": run.started_at,
    }


def described(run: Run) -> results.RunDetails:
    """Return the whole run, with credentials masked and long values shortened."""
    return {**summary(run), "parameters": tidied(run.parameters), "metrics": tidied(run.metrics)}


def snapshot_of(run: Run) -> results.RunSnapshot:
    """Return what evidence keeps of a run. Its digest also covers the figures that are left out."""
    details = described(run)
    digest = sha256(json.dumps([details[group] for group in GROUPS]).encode()).hexdigest()
    left_out = sum(max(len(details[group]) - _MAX_FIGURES, 0) for group in GROUPS)
    for group in GROUPS:
        details[group] = dict(islice(details[group].items(), _MAX_FIGURES))
    return {**details, "left_out": left_out, "digest": digest}


def stored_snapshot(facts: Json) -> results.RunSnapshot | None:
    """Return None for a malformed snapshot too, since facts may come from anybody's file."""
    found = facts.get("run")
    is_sound = (
        isinstance(found, dict)
        and all(isinstance(found.get(name), str) for name in _TEXTS)
        and all(isinstance(found.get(group), dict) for group in GROUPS)
    )
    return cast("results.RunSnapshot", found) if is_sound else None


def stored_changes(facts: Json) -> list[str]:
    found = facts.get("changes")
    return [str(each) for each in found] if isinstance(found, list) else []


def changed_figures(before: results.RunSnapshot, run: Run) -> list[str]:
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
