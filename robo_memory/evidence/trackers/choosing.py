"""Which tracker is meant."""

from robo_memory import config
from robo_memory.model.trackers import Tracker

_MLFLOW_ID_LENGTH = 32


def open_tracker(name: str) -> Tracker:
    if name == "mlflow":
        from robo_memory.remote.mlflow import MLflow

        return MLflow()
    from robo_memory.evidence.trackers.trackio import Trackio

    return Trackio()


def usual_tracker() -> str:
    return "mlflow" if config.service("mlflow").url else "trackio"


def tracker_of(run_id: str) -> str:
    """What looks like neither's id goes to the tracker in use, whose error says what it takes."""
    if "/" in run_id:
        return "trackio"
    return "mlflow" if len(run_id) == _MLFLOW_ID_LENGTH else usual_tracker()
