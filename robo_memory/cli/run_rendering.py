"""This module formats a run's parameters and metrics for the terminal."""

from __future__ import annotations

from itertools import islice

from robo_memory import results
from robo_memory.evidence.trackers.snapshots import GROUPS
from robo_memory.model.figures import spelled


def figure(value: object) -> str:
    return "-" if value is None else spelled(value)


def first_figures(figures: dict[str, results.RunFigure], most: int) -> str:
    shown = [
        f"{name}={f'{value:.6g}' if isinstance(value, float) else spelled(value)}"
        for name, value in islice(figures.items(), most)
    ]
    return ", ".join(shown + ([f"and {len(figures) - most} more"] if len(figures) > most else []))


def snapshot_lines(run: results.RunSnapshot, changes: list[str]) -> list[str]:
    return [
        f"run: {run['name'] or run['id']} in {run['experiment']} (status {run['status']})",
        *(f"{group}: {first_figures(run[group], 12)}" for group in GROUPS if run[group]),
        *(f"since then: {change}" for change in changes),
    ]
