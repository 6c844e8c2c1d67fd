"""This module reads runs from Trackio's folder, which has one database for each project."""

import json
import math
import os
import platform
import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from hashlib import sha256

from robo_memory import config
from robo_memory.errors import NotFoundError, ServiceError, StoreError
from robo_memory.model.figures import NOT_FINITE, flattened, short
from robo_memory.model.times import stamp
from robo_memory.model.trackers import Query, Run, Tracker, as_number
from robo_memory.store.trackio import Entry, TrackioFile

_READ_ERRORS = (StoreError, OSError, ValueError, TypeError, AttributeError, RecursionError)


class Trackio(Tracker):
    """A run's id is PROJECT/ID. PROJECT/NAME will do while only one run has the name."""

    def __init__(self) -> None:
        self._folder = os.path.realpath(_folder())
        if not os.path.isdir(self._folder):
            hint = "set ROBO_CORTEX_TRACKIO_DIR for Trackio, or ROBO_CORTEX_MLFLOW_URL for MLflow"
            raise ServiceError(f"Trackio has no data in {self._folder}", hint, "not_configured")
        place = f"{platform.node()}:{self._folder}"
        self._home = sha256(os.fsencode(place)).hexdigest()[:16]

    def get(self, id: str, home: str | None = None) -> Run | None:
        named, _, run = id.partition("/")
        if not (run and (project := _file_name(named))):
            hint = "give it as PROJECT/RUN, as `roco runs search --tracker trackio` shows it"
            raise ServiceError(f"{short(id)!r} is no id of a Trackio run", hint, "bad_ref")
        with self._reading():
            projects = self._projects()
            if project in projects:
                with self._open(project) as file:
                    if entry := _chosen(file.runs(), run):
                        return self._run(project, file, entry)
        # An empty folder may be a disk that is not mounted.
        if home is None or (home == self._home and projects):
            return None
        hint = "check it where the run was made, or set ROBO_CORTEX_TRACKIO_DIR"
        raise ServiceError(f"{self._folder} may never have held the run", hint, "elsewhere")

    def search(self, query: Query) -> Iterator[Run]:
        with self._reading(), ExitStack() as stack:
            files = {name: stack.enter_context(self._open(name)) for name in self._asked_for(query)}
            entries = [(name, entry) for name, file in files.items() for entry in file.runs()]
            entries.sort(key=lambda each: each[1].started, reverse=True)
            runs = (
                self._run(name, files[name], entry)
                for name, entry in entries
                if query.text.lower() in entry.name.lower()
            )
            yield from sorted(runs, key=lambda run: _rank(run, query)) if query.sort else runs

    def _asked_for(self, query: Query) -> list[str]:
        projects = self._projects()
        for name in query.experiments:
            if _file_name(name) not in projects:
                hint = f"it has: {', '.join(projects) or 'none'}"
                raise NotFoundError(f"Trackio has no project {short(name)!r}", hint)
        return list(dict.fromkeys(map(_file_name, query.experiments))) or projects

    def _projects(self) -> list[str]:
        names = (os.path.splitext(name) for name in sorted(os.listdir(self._folder)))
        return [
            stem
            for stem, ending in names
            if ending == ".db" and stem == _file_name(stem) and not stem.startswith("registry-")
        ]

    def _open(self, project: str) -> closing[TrackioFile]:
        path = os.path.realpath(os.path.join(self._folder, f"{project}.db"))
        if os.path.dirname(path) != self._folder or not os.path.isfile(path):
            hint = "set ROBO_CORTEX_TRACKIO_DIR to the folder that really holds it"
            raise ServiceError(f"{project}.db is no file in {self._folder}", hint, "denied")
        return closing(TrackioFile(path))

    def _run(self, project: str, file: TrackioFile, entry: Entry) -> Run:
        configuration = json.loads(file.configuration(entry.id) or "{}")
        # Trackio's own keys, such as _Username and _Environment, start so.
        given = {key: value for key, value in configuration.items() if not re.match("_[A-Z]", key)}
        metrics: dict[str, object] = {
            name: value
            for log in file.logs(entry.id)
            for name, value in flattened(_without_media(json.loads(log))).items()
            if isinstance(value, int | float) or value in NOT_FINITE
        }
        started = stamp(datetime.fromisoformat(entry.started).astimezone(UTC))
        id, parameters = f"{project}/{entry.id}", flattened(given)
        # Trackio does not record whether a run has ended.
        return Run(id, entry.name, "unknown", parameters, metrics, project, started, self._home)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _READ_ERRORS as error:
            raise ServiceError(
                f"Trackio's data in {self._folder} cannot be read ({short(str(error))})",
                "check that Trackio itself can read it, or try again",
                "unreadable",
            ) from None


def _folder() -> str:
    setting = os.environ.get
    caches = setting("XDG_CACHE_HOME") or "~/.cache"
    hub = os.path.expandvars(setting("HF_HOME") or os.path.join(caches, "huggingface"))
    chosen = config.trackio_folder() or setting("TRACKIO_DIR") or os.path.join(hub, "trackio")
    return os.path.expanduser(chosen)


def _file_name(project: str) -> str:
    """Drop the characters that Trackio drops, which leaves none to lead out of the folder."""
    return re.sub(r"[^\w-]", "", project)


def _chosen(entries: list[Entry], run: str) -> Entry | None:
    found = [each for each in entries if each.id == run]
    found = found or [each for each in entries if each.name == run]
    if len(found) > 1:
        hint = "give its id, from `roco runs search --tracker trackio`"
        raise ServiceError(f"{len(found)} runs are named {short(run)!r}", hint, "bad_ref")
    return found[0] if found else None


def _without_media(log: dict[str, object]) -> dict[str, object]:
    return {key: each for key, each in log.items() if not (type(each) is dict and "_type" in each)}


def _rank(run: Run, query: Query) -> tuple[bool, float]:
    number = as_number(run.metrics.get(query.sort or ""))
    return (True, 0) if math.isnan(number) else (False, -number if query.descending else number)
