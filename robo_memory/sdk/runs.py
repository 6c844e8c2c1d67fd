"""This module is the public interface to experiment trackers."""

from collections.abc import Sequence

from robo_memory import results
from robo_memory.model import defaults, fields
from robo_memory.model.trackers import Condition, Query
from robo_memory.operations import runs
from robo_memory.sdk import arguments


class Runs:
    """`cortex.runs` reads the runs of MLflow and Trackio. It needs no store."""

    def search(
        self,
        text: str | None = None,
        *,
        tracker: results.TrackerName | None = None,
        experiments: Sequence[str] | None = None,
        where: Sequence[str] | None = None,
        sort: str | None = None,
        descending: bool = False,
        limit: int = defaults.RUNS_LIMIT,
    ) -> results.RunList:
        """Return up to `limit` runs whose name holds `text`, the newest first.

        `tracker` is by default MLflow if that is configured, and otherwise Trackio. `experiments`
        and `where` narrow the search, the latter by conditions such as "metrics.loss<0.5" or
        "status=finished". `sort` names a metric to order by, the lowest first unless `descending`.
        Raises `NotFoundError` for an unknown experiment, and `ServiceError` if the tracker fails.
        """
        query = Query(
            arguments.text("text", text, optional=True) or "",
            fields.text_list("experiments", experiments),
            [Condition.read(each) for each in fields.text_list("where", where)],
            (arguments.text("sort", sort, optional=True) or "").removeprefix("metrics."),
            descending,
        )
        return runs.search(tracker, query, limit)

    def get(self, id: str) -> results.TrackedRun:
        """Return the run with this `id`, which is MLflow's own or PROJECT/RUN for Trackio.

        Raises `NotFoundError` for an unknown run, and `ServiceError` if the tracker fails.
        """
        return runs.show(arguments.text("id", id))

    def compare(
        self, ids: Sequence[str], *, only_differences: bool = False
    ) -> results.RunComparison:
        """Return a row for each parameter and metric, with a value or None for each of `ids`.

        `only_differences` leaves out the rows on which the runs agree.
        Raises `ValidationError` for fewer than 2 or more than 20 runs, and whatever `get` raises.
        """
        checked = [arguments.text("an id", each) for each in arguments.many("ids", ids)]
        return runs.compare(checked, only_differences=only_differences)
