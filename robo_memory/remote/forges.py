"""Pull requests, issues and CI results on Gitea and GitHub, whose interfaces mostly agree."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote, urlsplit

from robo_memory.errors import ServiceError
from robo_memory.lean import Any
from robo_memory.model.types import Json
from robo_memory.remote.http import Service

NAMES = ("gitea", "github")
_GITHUB = "https://api.github.com"
# A later version of GitHub's interface drops fields.
_GITHUB_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_PAGE = 50  # the most that Gitea gives
_PASSING = {"success", "neutral", "warning"}
_FAILING = {"failure", "error", "timed_out", "startup_failure"}


def _setting(forge: str, name: str) -> str | None:
    return os.environ.get(f"ROBO_CORTEX_{forge.upper()}_{name}") or None


def _address(forge: str) -> str | None:
    usual = _GITHUB if forge == "github" and _setting(forge, "TOKEN") else None
    return _setting(forge, "URL") or usual


def forge_for(origin: str | None) -> str | None:
    """The configured forge whose host is the remote's, or else the first that is configured."""
    configured = [name for name in NAMES if _address(name)]
    host = _split(origin)[0]
    at_home = (name for name in configured if host and host in (_address(name) or ""))
    return next(at_home, configured[0] if configured else None)


def _split(origin: str | None) -> tuple[str, list[str]]:
    """A remote's host and the parts of its path, from a URL or from `user@host:owner/name`."""
    if short := re.fullmatch(r"(?:[^@/]+@)?([^:/]+):(?!//)(.+)", origin or ""):
        host, path = short.groups()
    else:
        try:
            host, path = urlsplit(origin or "").hostname or "", urlsplit(origin or "").path
        except ValueError:
            host = path = ""
    return host, path.rstrip("/").removesuffix(".git").strip("/").split("/")


class Forge:
    """The repository that `origin` names. Its methods give None for what is surely not there."""

    def __init__(self, name: str, origin: str | None) -> None:
        self.name, variable = name, f"ROBO_CORTEX_{name.upper()}_URL"
        if (url := _address(name)) is None:
            hint = f"set {variable}, and {variable[:-3]}TOKEN for a private repository"
            raise ServiceError(f"{variable} is not set", hint, "not_configured")
        self._service = Service(
            variable,
            url if name == "github" else url.rstrip("/").removesuffix("/api/v1") + "/api/v1",
            _setting(name, "TOKEN"),
            headers=_GITHUB_HEADERS if name == "github" else None,
            allows_http=name == "gitea" and bool(_setting(name, "ALLOW_HTTP")),
        )
        host, path = _split(origin)
        if (
            not host
            or len(path) < 2
            or {"", ".", ".."} & {*path[-2:]}
            or _is_elsewhere(host, name, url)
        ):
            hint = "point the remote `origin` at the repository there"
            raise ServiceError(f"`origin` is no repository on {name}", hint, "no_remote")
        self._repository = "/repos/" + "/".join(quote(part, safe="") for part in path[-2:])

    def pull_request(self, number: int) -> Json | None:
        with self._reading():
            found = self._get("pulls", number)
            return found and _headline(found) | {"merged": found["merged"] is True}

    def issue(self, number: int) -> Json | None:
        with self._reading():
            found = self._get("issues", number)
            return found and _headline(found)

    def run(self, number: int) -> Json | None:
        with self._reading():
            found = self._get("actions/runs", number)
            return found and _combined([_conclusion(found)])

    def checks(self, commit: str) -> Json:
        """A commit that the forge lacks may only be unpushed, so that is not known to be None."""
        with self._reading():
            # Gitea's own sum covers only the page that it returns.
            statuses = self._all(f"/commits/{commit}/status", "statuses")
            results = [each.get("status") or each["state"] for each in statuses]
            if self.name == "github":
                results += map(
                    _conclusion, self._all(f"/commits/{commit}/check-runs", "check_runs")
                )
            return _combined(results)

    def _get(self, collection: str, number: int) -> Any:
        try:
            if not (found := self._service.get(f"{self._repository}/{collection}/{number}")):
                raise self._service.bad_reply()
            return found
        except ServiceError as error:
            if error.reason != "not_found":
                raise
        # A private repository, or a part that the token may not read, gives the same answer.
        try:
            listing = self._service.ask(f"{self._repository}/{collection}", _paging(1, size=1))
        except ServiceError as error:
            error.reason = "denied" if error.reason == "not_found" else error.reason
            raise
        self._service.json_of(listing)
        return None

    def _all(self, path: str, key: str) -> list[Json]:
        count = 0

        def read(page: int) -> tuple[list[Json], int | None]:
            nonlocal count
            reply = self._service.ask(self._repository + path, _paging(page, _PAGE))
            found = self._service.json_of(reply)
            items = found[key] or []
            count += len(items)
            total = int(reply.headers.get("X-Total-Count") or found["total_count"])
            return items, page + 1 if items and count < total else None

        return [item for items in self._service.pages(read, 1) for item in items]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, TypeError, ValueError, AttributeError):
            raise self._service.bad_reply() from None


def _is_elsewhere(host: str, forge: str, url: str) -> bool:
    """Another forge may have a repository of the same name. A host may also be an SSH alias."""
    if forge == "gitea":
        return host == "github.com"
    return url == _GITHUB and "." in host and "github" not in host


def _paging(page: int, size: int) -> dict[str, int]:
    return {"page": page, "limit": size, "per_page": size}


def _headline(found: Json) -> Json:
    return {name: str(found[name])[:500] for name in ("state", "title", "html_url")}


def _conclusion(run: Json) -> str:
    return str(run["conclusion"]) if run["status"] == "completed" else "pending"


def _combined(results: list[str]) -> Json:
    """A run that was cancelled, or of an unknown kind, neither passed nor failed."""
    ran = set(results) - {"skipped"}
    state = "failure" if ran & _FAILING else "success" if ran and ran <= _PASSING else "pending"
    return {"state": state if ran else "none", "checks": len(results)}
