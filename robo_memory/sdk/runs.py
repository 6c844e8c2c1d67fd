"""The public interface to experiment trackers: `cortex.runs`."""

from collections.abc import Sequence

from robo_memory.model import fields
from robo_memory.model.trackers import Condition, Query
from robo_memory.model.types import Json
from robo_memory.operations import runs
from robo_memory.sdk import arguments


class Runs:
    """It only reads, and needs no store. An id with a slash is Trackio's, any other MLflow's."""

    def search(
        self,
        text: str | None = None,
        *,
        tracker: str | None = None,
        experiments: Sequence[str] | None = None,
        where: Sequence[str] | None = None,
        sort: str | None = None,
        descending: bool = False,
        limit: int = 20,
    ) -> Json:
        """Runs whose name holds `text`, the newest first, or by the metric `sort`.

        `where` has conditions such as "metrics.loss<0.5", "params.lr=0.1" and "status=finished".
        """
        query = Query(
            arguments.text("text", text, optional=True) or "",
            fields.text_list("experiments", experiments),
            [Condition.read(each) for each in fields.text_list("where", where)],
            (arguments.text("sort", sort, optional=True) or "").removeprefix("metrics."),
            descending,
        )
        return runs.search(tracker, query, limit)

    def get(self, id: str) -> Json:
        return runs.show(arguments.text("id", id))

    def compare(self, ids: Sequence[str], *, only_differences: bool = False) -> Json:
        """A row for each parameter and metric, with a value for each run, or None."""
        given = [arguments.text("an id", each) for each in arguments.many("ids", ids)]
        return runs.compare(given, only_differences=only_differences)
