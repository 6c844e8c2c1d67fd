"""Experiment trackers are reported in these shapes."""

from typing import NotRequired, TypedDict


class Run(TypedDict):
    id: str
    name: str
    status: str
    experiment: str
    started_at: str | None
    parameters: dict[str, object]
    metrics: dict[str, object]


class RunSnapshot(Run):
    left_out: NotRequired[int]
    digest: str
