from __future__ import annotations

from functools import partial
from itertools import islice

from robo_memory import results
from robo_memory.cli.console import Console, styled
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.cli.rendering import section, time
from robo_memory.evidence.trackers.snapshots import GROUPS
from robo_memory.model import defaults
from robo_memory.model.figures import spelled
from robo_memory.model.vocabulary import TRACKERS
from robo_memory.sdk.client import RoboCortex

_RUN = "an MLflow run's id, or PROJECT/RUN for Trackio"


def add_arguments(parser: Parser) -> None:
    parser.usual_action = "search"
    parser.epilog = "Without an action, it is `search`. Nothing is changed, here or in the tracker."
    search = parser.action("search", "list runs, the newest first")
    search.option("text", metavar="TEXT", nargs="?", help="part of a run's name")
    search.choice("--tracker", TRACKERS, "where to look (default: MLflow, if it is configured)")
    search.option(
        "--experiment", metavar="NAME", action="append", help="only in this one (repeats)"
    )
    search.option(
        "--where",
        metavar="CONDITION",
        action="append",
        help="such as metrics.loss<0.5, params.lr=0.1 or status=finished (repeats)",
    )
    search.option("--sort", metavar="METRIC", help="by this metric, the lowest first")
    search.flag("--descending", help="with --sort, the highest first")
    search.option(
        "--limit",
        metavar="N",
        type=int,
        default=defaults.RUNS_LIMIT,
        help=f"the most runs ({defaults.RUNS_LIMIT})",
    )
    parser.action("show", "one run's status, parameters and metrics").option(
        "id", metavar="RUN", help=_RUN
    )
    compare = parser.action("compare", "several runs, side by side")
    compare.option("ids", metavar="RUN", nargs="+", help=_RUN)
    compare.flag("--only-differences", help="leave out the rows on which they agree")
    for each in parser.actions.values():
        each.common()


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> None:
    if arguments.action == "show":
        console.result(cortex.runs.get(arguments.id), _render_run)
    elif arguments.action == "compare":
        compared = cortex.runs.compare(arguments.ids, only_differences=arguments.only_differences)
        console.result(compared, _render_comparison)
    else:
        found = cortex.runs.search(
            arguments.text,
            tracker=arguments.tracker,
            experiments=arguments.experiment,
            where=arguments.where,
            sort=arguments.sort,
            descending=arguments.descending,
            limit=arguments.limit,
        )
        console.result(found, partial(_render_list, sort=arguments.sort or ""))


def _render_list(console: Console, result: results.RunList, sort: str) -> None:
    def metrics(run: results.TrackedRun) -> str:
        first = sort.removeprefix("metrics.")
        ordered = sorted(run["metrics"].items(), key=lambda each: each[0] != first)
        return _first_figures(dict(ordered), 3)

    console.table(
        [
            (run["id"], run["name"], styled(run["experiment"], "dim"), run["status"], metrics(run))
            for run in result["data"]
        ]
    )
    if not result["data"]:
        console.line("No run was found.")
    elif result["more"]:
        console.line(styled("There are more; raise --limit.", "dim"))


def _render_run(console: Console, run: results.TrackedRun) -> None:
    console.line(styled(run["id"], "bold"), "  ", run["status"], "  ", run["name"])
    started = f", started {time(run['started_at'])}" if run["started_at"] else ""
    console.line(styled(f"{run['tracker']}: {run['experiment']}{started}", "dim"))
    for group in GROUPS:
        section(
            console, group.title(), [(name, _figure(each)) for name, each in run[group].items()]
        )


def _render_comparison(console: Console, result: results.RunComparison) -> None:
    runs = result["runs"]
    rows: list[tuple[object, ...]] = [
        ("", "", *(styled(run["name"], "bold") for run in runs)),
        ("", "id", *(run["id"].rpartition("/")[2][:8] for run in runs)),
        ("", "status", *(run["status"] for run in runs)),
    ]
    for group in GROUPS:
        if result[group]:
            rows.append(("", styled(group.title(), "bold"), *[""] * len(runs)))
        rows += [
            ("*" if row["differs"] else "", row["name"], *map(_figure, row["values"]))
            for row in result[group]
        ]
    console.table(rows)


def _figure(value: object) -> str:
    return "-" if value is None else spelled(value)


def _first_figures(figures: dict[str, results.RunFigure], most: int) -> str:
    shown = [
        f"{name}={f'{value:.6g}' if isinstance(value, float) else spelled(value)}"
        for name, value in islice(figures.items(), most)
    ]
    return ", ".join(shown + ([f"and {len(figures) - most} more"] if len(figures) > most else []))


def snapshot_lines(run: results.RunSnapshot, changes: list[str]) -> list[str]:
    return [
        f"run: {run['name'] or run['id']} in {run['experiment']} (status {run['status']})",
        *(f"{group}: {_first_figures(run[group], 12)}" for group in GROUPS if run[group]),
        *(f"since then: {change}" for change in changes),
    ]
