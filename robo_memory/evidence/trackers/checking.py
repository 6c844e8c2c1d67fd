"""What a tracker's answer means for a piece of evidence."""

from robo_memory.errors import ServiceError
from robo_memory.evidence.checks import UNKNOWN, Check, could_not_tell
from robo_memory.evidence.trackers.choosing import open_tracker
from robo_memory.model.snapshots import changed_figures, snapshot_of, stored_snapshot
from robo_memory.model.trackers import DELETED, UNFINISHED, Run, Tracker
from robo_memory.model.types import Json

_ACCEPTING = (
    "to accept a run's new figures, attach it to the memory again with `roco evidence add`,"
    " then confirm or edit the memory"
)
_IN_PROGRESS = Check(UNKNOWN, {"reason": "run_in_progress", "hint": "verify it when it has ended"})


def facts_of(run: Run) -> Json:
    return {"run": snapshot_of(run), "home": run.home, "changes": []}


class RunChecker:
    def __init__(self) -> None:
        self._trackers: dict[str, Tracker] = {}
        self._down: dict[str, ServiceError] = {}

    def check(self, kind: str, ref: str, facts: Json) -> Check:
        name, before = kind.removesuffix("_run"), stored_snapshot(facts)
        try:
            if name in self._down:
                raise self._down[name]
            if name not in self._trackers:
                self._trackers[name] = open_tracker(name)
            if before is None:
                return _first_sight(name, self._trackers[name].get(ref))
            return _compared(before, self._trackers[name].get(before["id"], str(facts.get("home"))))
        except ServiceError as error:
            if error.reason in ("unreachable", "rate_limited"):
                self._down[name] = error
            return could_not_tell(name, error)


def _first_sight(tracker: str, run: Run | None) -> Check:
    """For evidence that was added while the tracker could not be asked."""
    if run is None:
        return Check(UNKNOWN, {"reason": f"{tracker}_not_found"})
    if run.status == DELETED:
        return _deleted()
    if run.status in UNFINISHED:
        return _IN_PROGRESS
    return Check("verified", {"changes": []}, facts_of(run))


def _compared(before: Json, run: Run | None) -> Check:
    if run is None or run.status == DELETED:
        return _deleted()
    changes, was_unfinished = changed_figures(before, run), before["status"] in UNFINISHED
    # Figures are expected to move until a run ends, and one may be reopened to add a file.
    if run.status in UNFINISHED and (was_unfinished or not changes):
        return _IN_PROGRESS
    if run.status != ("finished" if was_unfinished else before["status"]):
        changes.insert(0, f"status: {before['status']} -> {run.status}")
    if changes:
        shown = {"reason": "run_changed", "changes": changes, "hint": _ACCEPTING}
        return Check("stale", shown, {"changes": changes}, doubts_memory=True)
    return Check("verified", {"changes": []}, facts_of(run) if was_unfinished else {"changes": []})


def _deleted() -> Check:
    changes = {"changes": ["the run was deleted"]}
    return Check("failed", {"reason": "run_deleted"} | changes, changes, doubts_memory=True)
