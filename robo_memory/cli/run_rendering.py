"""How an experiment's figures read in a terminal."""

from itertools import islice

from robo_memory.model.figures import spelled
from robo_memory.model.snapshots import GROUPS
from robo_memory.model.types import Json


def figure(value: object) -> str:
    return "-" if value is None else spelled(value)


def first_figures(figures: Json, most: int) -> str:
    shown = [
        f"{name}={f'{value:.6g}' if isinstance(value, float) else spelled(value)}"
        for name, value in islice(figures.items(), most)
    ]
    return ", ".join(shown + ([f"and {len(figures) - most} more"] if len(figures) > most else []))


def snapshot_lines(run: Json, changes: list[str]) -> list[str]:
    return [
        f"run: {run['name'] or run['id']} in {run['experiment']} (status {run['status']})",
        *(f"{group}: {first_figures(run[group], 12)}" for group in GROUPS if run[group]),
        *(f"since then: {change}" for change in changes),
    ]
