"""This module searches, compares and takes snapshots of the runs of experiment trackers."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from robo_memory import results
from robo_memory.errors import NotFoundError, ServiceError, ValidationError
from robo_memory.evidence.trackers.checking import facts_of, open_tracker, tracker_of, usual_tracker
from robo_memory.evidence.trackers.snapshots import Group, described, summary
from robo_memory.model import fields
from robo_memory.model.figures import short, spelled
from robo_memory.model.trackers import DELETED, UNFINISHED, Query, Run
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import TRACKERS, TrackerName
from robo_memory.workspace.workspace import Workspace

_MAX_FOUND, _MAX_COMPARED = 1000, 20


def search(tracker: TrackerName | None, query: Query, limit: int) -> results.RunList:
    name = fields.choice("tracker", tracker or usual_tracker(), TRACKERS)
    most = fields.whole_number("the limit", limit, 1, _MAX_FOUND)
    runs = list(islice(filter(query.matches, open_tracker(name).search(query)), most + 1))
    return {"data": [_view(name, run) for run in runs[:most]], "more": len(runs) > most}


def show(id: str) -> results.TrackedRun:
    return _view(tracker_of(id), _found(tracker_of(id), id.strip()))


def compare(ids: Sequence[str], *, only_differences: bool) -> results.RunComparison:
    if not 2 <= len(ids) <= _MAX_COMPARED:
        hint = f"give from 2 to {_MAX_COMPARED} ids; `roco runs show` shows one run"
        raise ValidationError(f"the number of runs to compare cannot be {len(ids)}", hint)
    runs = [(tracker_of(id), _found(tracker_of(id), id.strip())) for id in ids]
    details = [described(run) for _, run in runs]

    def rows(group: Group) -> list[results.ComparedFigure]:
        found = _side_by_side([each[group] for each in details])
        return [row for row in found if row["differs"] or not only_differences]

    return {
        "runs": [{"tracker": tracker, **summary(run)} for tracker, run in runs],
        "parameters": rows("parameters"),
        "metrics": rows("metrics"),
    }


def as_evidence(workspace: Workspace, kind: str, ref: str | None) -> Json:
    """Return what a run adds to the payload of evidence that cites it."""
    if not ref:
        hint = "give its id as ref; `roco runs search` lists them"
        raise ValidationError(f"{kind} evidence needs a run", hint)
    try:
        run = _found(kind.removesuffix("_run"), ref)
    except ServiceError as error:
        workspace.warn(
            f"{error.message}, so the evidence stays unverified until `roco evidence verify`"
            f" can take its snapshot; {error.hint}"
        )
        return {}
    if run.status == DELETED:
        raise ValidationError(f"run {ref} has been deleted", "restore it, or cite another")
    if run.status in UNFINISHED:
        workspace.warn("the run has not ended, so the evidence stays unverified until it has")
    elif run.status in ("failed", "killed"):
        workspace.warn(f"the run's status is {run.status}")
    facts = facts_of(run)
    status = "unverified" if run.status in UNFINISHED else "verified"
    return {"ref": facts["run"]["id"], "status": status, "facts": facts}


def _found(tracker: str, id: str) -> Run:
    try:
        run = open_tracker(tracker).get(id)
    except ServiceError as error:
        if error.reason == "bad_ref":
            raise ValidationError(error.message, error.hint) from None
        raise
    if run is None:
        hint = f"`roco runs search --tracker {tracker}` lists those that it has"
        raise NotFoundError(f"{tracker} has no run {short(id)}", hint)
    return run


def _view(tracker: TrackerName, run: Run) -> results.TrackedRun:
    return {"tracker": tracker, **described(run)}


def _side_by_side(columns: list[dict[str, results.RunFigure]]) -> list[results.ComparedFigure]:
    rows = {name: [each.get(name) for each in columns] for name in set().union(*columns)}
    return [
        {"name": name, "values": rows[name], "differs": _differ(rows[name])}
        for name in sorted(rows)
    ]


def _differ(values: Sequence[object]) -> bool:
    """Compare spellings too, since MLflow keeps a parameter as text and Trackio as a number."""
    first = values[0]
    return any(each != first and spelled(each) != spelled(first) for each in values)
