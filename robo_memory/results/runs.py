"""Experiment trackers are reported in these shapes."""

from typing import TypedDict

from robo_memory.model.vocabulary import TrackerName as TrackerName

RunFigure = str | int | float | bool | None


class RunSummary(TypedDict):
    id: str
    name: str
    status: str
    experiment: str
    started_at: str | None


class RunDetails(RunSummary):
    parameters: dict[str, RunFigure]
    metrics: dict[str, RunFigure]


class RunSnapshot(RunDetails):
    left_out: int
    digest: str


class ComparedRun(RunSummary):
    tracker: TrackerName


class TrackedRun(RunDetails):
    tracker: TrackerName


class RunList(TypedDict):
    data: list[TrackedRun]
    more: bool


class ComparedFigure(TypedDict):
    name: str
    values: list[RunFigure]
    differs: bool


class RunComparison(TypedDict):
    runs: list[ComparedRun]
    parameters: list[ComparedFigure]
    metrics: list[ComparedFigure]
