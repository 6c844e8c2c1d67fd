"""This module defines the interface to an experiment tracker."""

import math
import operator
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from robo_memory.errors import ValidationError
from robo_memory.model.figures import short, spelled

UNFINISHED = ("running", "scheduled")
DELETED = "deleted"
_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_CONDITION = r"(?:(metrics|param(?:eter)?s)\.([^<>=!]+)|status *)(<=|>=|!=|==?|<|>)(.+)"


class Run(NamedTuple):
    id: str  # what `get` takes
    name: str
    status: str  # running, scheduled, finished, failed, killed, deleted or unknown
    parameters: dict[str, object]
    metrics: dict[str, object]  # each one's value at its highest step
    experiment: str
    started_at: str | None
    home: str  # tells the place that holds it from any other, and gives away no address


class Condition(NamedTuple):
    group: str  # metrics, parameters or status
    name: str
    comparison: str
    value: str

    @staticmethod
    def read(text: str) -> "Condition":
        if parts := re.fullmatch(_CONDITION, text.strip()):
            group = {None: "status", "metrics": "metrics"}.get(parts[1], "parameters")
            comparison, value = parts[3].replace("==", "="), parts[4].strip().strip("'\"")
            is_numeric = math.isfinite(as_number(value))
            if is_numeric if group == "metrics" else comparison in ("=", "!="):
                value = value.lower() if group == "status" else value
                return Condition(group, (parts[2] or "").strip(), comparison, value)
        raise ValidationError(
            f"cannot read the condition {short(text)!r}",
            "write one such as metrics.loss<0.5, params.lr=0.1 or status!=failed;"
            " only metrics take < and >",
        )

    def holds_for(self, run: Run) -> bool:
        compare = _COMPARISONS[self.comparison]
        if self.group == "status":
            return bool(compare(run.status, self.value))
        if self.group == "metrics":
            number = as_number(run.metrics.get(self.name))
            return not math.isnan(number) and compare(number, float(self.value))
        figures = run.parameters
        return self.name in figures and compare(spelled(figures[self.name]), self.value)


class Query(NamedTuple):
    text: str = ""  # part of the name
    experiments: Sequence[str] = ()  # all, if none is named
    conditions: Sequence[Condition] = ()
    sort: str | None = None  # a metric; without one, the newest come first
    descending: bool = False

    def matches(self, run: Run) -> bool:
        is_named = self.text.lower() in run.name.lower()
        return is_named and all(each.holds_for(run) for each in self.conditions)


class Tracker(Protocol):
    """A tracker only reads. When it cannot tell, it raises a `ServiceError`."""

    def get(self, id: str, home: str | None = None) -> Run | None:
        """Return the run, or None. Given a `home`, answer None only if this is that place."""

    def search(self, query: Query) -> Iterator[Run]:
        """Yield runs lazily, in the query's order. The caller drops those that do not match."""


def as_number(value: object) -> float:
    """Return NaN for what is no number."""
    try:
        return float(str(value))
    except ValueError:
        return math.nan
