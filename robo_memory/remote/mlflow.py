"""This module reads runs from an MLflow tracking server, through its REST interface."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from robo_memory import config
from robo_memory.errors import NotFoundError, ServiceError
from robo_memory.model.figures import NOT_FINITE, short
from robo_memory.model.times import stamp
from robo_memory.model.trackers import DELETED, Query, Run, Tracker
from robo_memory.model.types import Json
from robo_memory.remote.http import Service

_VARIABLE, _API = "ROBO_CORTEX_MLFLOW_URL", "/api/2.0/mlflow"
_RUNS_TO_A_PAGE, _EXPERIMENTS_TO_A_PAGE = 200, 1000
# What needs no escaping in MLflow's filters. The caller applies any other condition.
_is_plain = re.compile(r"[\w ./:+-]+", re.ASCII).fullmatch


class MLflow(Tracker):
    def __init__(self) -> None:
        settings = config.service("mlflow")
        if not (url := settings.url):
            hint = f"set {_VARIABLE}, and ROBO_CORTEX_MLFLOW_TOKEN if the server needs one"
            raise ServiceError(f"{_VARIABLE} is not set", hint, "not_configured")
        base = url.strip().partition("#")[0].rstrip("/").removesuffix(_API) + _API
        self._service = Service(_VARIABLE, base, settings.token)
        self._experiments: dict[str, Json | None] = {}

    def get(self, id: str, home: str | None = None) -> Run | None:
        if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,249}", id, re.ASCII):
            hint = "give the run's id, as `roco runs search` shows it"
            raise ServiceError(f"{short(id)!r} is no id of an MLflow run", hint, "bad_ref")
        with self._service.reading():
            if (found := self._find("run", "/runs/get", run_id=id)) is not None:
                return self._run(found)
            if home is None or home == _home(self._experiment(home.partition("@")[0] or "0")):
                return None
        hint = "check that it is the server which the run was on"
        raise self._service.failure("elsewhere", "has neither the run nor its experiment", hint)

    def search(self, query: Query) -> Iterator[Run]:
        with self._service.reading():
            if not (chosen := self._experiment_ids(query.experiments)):
                return
            body = {"experiment_ids": chosen, "filter": _filter(query), "order_by": _order(query)}
            yield from map(self._run, self._all("runs", body, _RUNS_TO_A_PAGE))

    def _experiment_ids(self, names: Sequence[str]) -> list[str]:
        found = [] if names else list(self._all("experiments", {}, _EXPERIMENTS_TO_A_PAGE))
        for name in names:
            named = self._find("experiment", "/experiments/get-by-name", experiment_name=name)
            if named is None:
                hint = "leave out experiments to search them all"
                raise NotFoundError(f"MLflow has no experiment {short(name)!r}", hint)
            found.append(named)
        self._experiments |= {each["experiment_id"]: each for each in found}
        return [each["experiment_id"] for each in found]

    def _experiment(self, id: str) -> Json | None:
        if id not in self._experiments:
            self._experiments[id] = self._find("experiment", "/experiments/get", experiment_id=id)
        return self._experiments[id]

    def _find(self, key: str, path: str, **query: str) -> Json | None:
        try:
            return dict(self._service.get(path, **query)[key])
        except ServiceError as error:
            # A proxy, or a wrong path, gives a 404 without these words.
            if error.reason == "not_found" and "RESOURCE_DOES_NOT_EXIST" in error.message:
                return None
            raise

    def _all(self, key: str, body: Json, size: int) -> Iterator[Json]:
        def read(token: str | None) -> tuple[list[Json], str | None]:
            paging = {"max_results": size} | ({"page_token": token} if token else {})
            reply = self._service.post(f"/{key}/search", body | paging)
            return reply.get(key, []), reply.get("next_page_token")

        return (item for page in self._service.pages(read) for item in page)

    def _run(self, found: Json) -> Run:
        info, data = found["info"], found.get("data", {})  # Empty lists are left out.
        experiment = self._experiment(info["experiment_id"])
        started = int(info.get("start_time") or 0) / 1000
        return Run(
            id=str(info["run_id"]),
            name=str(info.get("run_name", "")),
            status=DELETED if info.get("lifecycle_stage") == "deleted" else info["status"].lower(),
            parameters={str(each["key"]): each.get("value", "") for each in data.get("params", ())},
            metrics={str(each["key"]): _value(each) for each in data.get("metrics", ())},
            experiment=str(experiment["name"] if experiment else info["experiment_id"]),
            started_at=stamp(datetime.fromtimestamp(started, UTC)) if started else None,
            home=_home(experiment) or "",
        )


def _home(experiment: Json | None) -> str | None:
    """Identify a server by an experiment, since everybody's `localhost:5000` is another one."""
    if experiment and experiment.get("creation_time"):
        return short(f"{experiment['experiment_id']}@{experiment['creation_time']}")
    return None


def _value(metric: Json) -> object:
    value = metric.get("value", 0)
    return value if value in NOT_FINITE else float(value)


def _filter(query: Query) -> str:
    clauses = [f"attributes.run_name ILIKE '%{query.text}%'"] if _is_plain(query.text) else []
    for group, name, comparison, value in query.conditions:
        if group == "status" and _is_plain(value):
            clauses.append(f"attributes.status {comparison} '{value.upper()}'")
        elif group == "metrics" and _is_plain(name):
            clauses.append(f"metrics.`{name}` {comparison} {float(value)}")
        elif group == "parameters" and _is_plain(name) and _is_plain(value):
            clauses.append(f"params.`{name}` {comparison} '{value}'")
    return " AND ".join(clauses)


def _order(query: Query) -> list[str]:
    direction = "DESC" if query.descending else "ASC"
    return [f"metrics.`{query.sort.replace('`', '')}` {direction}"] if query.sort else []
