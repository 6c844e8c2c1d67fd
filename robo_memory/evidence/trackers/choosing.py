"""Which tracker is meant."""

import os

from robo_memory.model.trackers import Tracker


def open_tracker(name: str) -> Tracker:
    if name == "mlflow":
        from robo_memory.remote.mlflow import MLflow

        return MLflow()
    from robo_memory.evidence.trackers.trackio import Trackio

    return Trackio()


def usual_tracker() -> str:
    return "mlflow" if os.environ.get("ROBO_CORTEX_MLFLOW_URL") else "trackio"


def tracker_of(run_id: str) -> str:
    return "trackio" if "/" in run_id else "mlflow"
