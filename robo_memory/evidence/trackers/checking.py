"""This module chooses a tracker, and decides what its answer means for a piece of evidence."""

from __future__ import annotations

from robo_memory import config, results
from robo_memory.evidence.checks import UNKNOWN, Check, CircuitBreaker
from robo_memory.evidence.trackers.snapshots import changed_figures, snapshot_of, stored_snapshot
from robo_memory.evidence.trackers.trackio import Trackio
from robo_memory.model.trackers import DELETED, UNFINISHED, Run, Tracker
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import TrackerName
from robo_memory.remote.mlflow import MLflow

_ACCEPTING = (
    "to accept a run's new figures, attach it to the memory again with `roco evidence add`,"
    " then confirm or edit the memory"
)
_IN_PROGRESS = Check(UNKNOWN, {"reason": "run_in_progress", "hint": "verify it when it has ended"})
_MLFLOW_ID_LENGTH = 32


def facts_of(run: Run) -> Json:
    return {"run": snapshot_of(run), "home": run.home, "changes": []}


class RunChecker:
    def __init__(self) -> None:
        self._trackers: dict[str, Tracker] = {}
        self._breaker = CircuitBreaker()

    def check(self, kind: str, ref: str, facts: Json) -> Check:
        name = kind.removesuffix("_run")
        return self._breaker.check(name, lambda: self._ask(name, ref, facts))

    def _ask(self, name: str, ref: str, facts: Json) -> Check:
        if name not in self._trackers:
            self._trackers[name] = open_tracker(name)
        if (before := stored_snapshot(facts)) is None:
            return _first_check(name, self._trackers[name].get(ref))
        return _compared(before, self._trackers[name].get(before["id"], str(facts.get("home"))))


def _first_check(tracker: str, run: Run | None) -> Check:
    """Check evidence that has no snapshot, since the tracker could not be asked for one."""
    if run is None:
        return Check(UNKNOWN, {"reason": f"{tracker}_not_found"})
    if run.status == DELETED:
        return _deleted()
    if run.status in UNFINISHED:
        return _IN_PROGRESS
    return Check("verified", {"changes": []}, facts_of(run))


def _compared(before: results.RunSnapshot, run: Run | None) -> Check:
    if run is None or run.status == DELETED:
        return _deleted()
    changes, was_unfinished = changed_figures(before, run), before["status"] in UNFINISHED
    # Figures are expected to move until a run ends, and one may be reopened to add a file.
    if run.status in UNFINISHED and (was_unfinished or not changes):
        return _IN_PROGRESS
    if run.status != ("finished" if was_unfinished else before["status"]):
        changes.insert(0, f"status: {before['status']} -> {run.status}")
    if changes:
        return _changed("stale", {"reason": "run_changed", "changes": changes, "hint": _ACCEPTING})
    return Check("verified", {"changes": []}, facts_of(run) if was_unfinished else {"changes": []})


def _changed(status: str, findings: results.EvidenceFindings) -> Check:
    return Check(status, findings, {"changes": findings["changes"]}, doubts_memory=True)


def _deleted() -> Check:
    return _changed("failed", {"reason": "run_deleted", "changes": ["the run was deleted"]})


def open_tracker(name: str) -> Tracker:
    return MLflow() if name == "mlflow" else Trackio()


def usual_tracker() -> TrackerName:
    return "mlflow" if config.service("mlflow").url else "trackio"


def tracker_of(run_id: str) -> TrackerName:
    """Return the tracker whose id this is, or else the usual one, whose error then explains."""
    if "/" in run_id:
        return "trackio"
    return "mlflow" if len(run_id) == _MLFLOW_ID_LENGTH else usual_tracker()
