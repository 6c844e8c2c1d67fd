"""Pull requests, issues and CI results on Gitea and GitHub, whose interfaces mostly agree."""

from typing import Any
from urllib.parse import quote

from robo_memory import config
from robo_memory.errors import ServiceError
from robo_memory.model.types import Json
from robo_memory.remote.http import Service
from robo_memory.remote.origins import Origin

NAMES = ("gitea", "github")
_GITHUB = "https://api.github.com"
# A later version of GitHub's interface drops fields.
_GITHUB_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_PAGE = 50  # the most that Gitea gives
_PASSING = {"success", "neutral", "warning"}
_FAILING = {"failure", "error", "timed_out", "startup_failure"}


def _address(forge: str) -> str | None:
    settings = config.service(forge)
    return settings.url or (_GITHUB if forge == "github" and settings.token else None)


def forge_for(remote: str | None) -> str | None:
    """The configured forge whose host is the remote's, or else the first that is configured."""
    configured = {name: url for name in NAMES if (url := _address(name))}
    at_home = [name for name, url in configured.items() if Origin.of(remote or "").is_at(url)]
    return next(iter(at_home or configured), None)


class Forge:
    """The repository that `origin` names. Its methods give None for what is surely not there."""

    def __init__(self, name: str, remote: str | None) -> None:
        settings = config.service(name)
        self.name, variable = name, f"{settings.prefix}_URL"
        if (url := _address(name)) is None:
            hint = f"set {variable}, and {settings.prefix}_TOKEN for a private repository"
            raise ServiceError(f"{variable} is not set", hint, "not_configured")
        self._service = Service(
            variable,
            url if name == "github" else url.rstrip("/").removesuffix("/api/v1") + "/api/v1",
            settings.token,
            headers=_GITHUB_HEADERS if name == "github" else None,
            allows_http=name == "gitea" and settings.allows_http,
        )
        origin, named = Origin.of(remote or ""), settings.repository
        self._may_be_a_fork = not named
        self._naming = f"name the repository in {settings.prefix}_REPOSITORY, as OWNER/NAME"
        # Another forge may have a repository of the same name, with other pull requests.
        parts = (named or (origin.repository if origin.may_be_at(url, name) else "")).split("/")
        if len(parts) != 2 or {"", ".", ".."} & {*parts}:
            raise ServiceError(f"`origin` is no repository on {name}", self._naming, "no_remote")
        self._repository = "/repos/" + "/".join(quote(part, safe="") for part in parts)

    def pull_request(self, number: int) -> Json | None:
        with self._service.reading():
            found = self._get("pulls", number)
            return found and _headline(found) | {"merged": found["merged"] is True}

    def issue(self, number: int) -> Json | None:
        with self._service.reading():
            found = self._get("issues", number)
            return found and _headline(found)

    def run(self, number: int) -> Json | None:
        with self._service.reading():
            found = self._get("actions/runs", number)
            return found and _combined([_conclusion(found)])

    def checks(self, commit: str) -> Json:
        """A commit that the forge lacks may only be unpushed, so that is not known to be None."""
        with self._service.reading():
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
        listed = self._service.json_of(listing)
        if not (isinstance(listed, list) or "workflow_runs" in listed):
            raise self._service.bad_reply()
        if self._may_be_a_fork and self._service.get(self._repository)["fork"]:
            raise ServiceError("`origin` is a fork, which lacks it", self._naming, "fork")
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
            if count < total and not items:
                raise self._service.bad_reply()
            return items, page + 1 if count < total else None

        return [item for items in self._service.pages(read, 1) for item in items]


def _paging(page: int, size: int) -> dict[str, int]:
    return {"page": page, "limit": size, "per_page": size}


def _headline(found: Json) -> Json:
    return {name: str(found[name])[:500] for name in ("state", "title", "html_url")}


def _conclusion(run: Json) -> str:
    return str(run["conclusion"]) if run["status"] == "completed" else "pending"


def _combined(results: list[str]) -> Json:
    ran = set(results) - {"skipped"}
    if ran & _FAILING:
        state = "failure"
    elif ran <= _PASSING:
        state = "success" if ran else "none"
    else:
        state = "pending" if "pending" in ran else "inconclusive"
    return {"state": state, "checks": len(results)}
