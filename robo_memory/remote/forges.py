"""This module reads pull requests, issues and CI results from Gitea and GitHub."""

import re
from typing import Any, NamedTuple, NotRequired, TypedDict
from urllib.parse import quote, urlsplit

from robo_memory import config
from robo_memory.errors import ServiceError
from robo_memory.model.types import Json
from robo_memory.remote.http import Service, is_loopback

NAMES = ("gitea", "github")
_GITHUB = "https://api.github.com"
# A later version of GitHub's interface drops fields.
_GITHUB_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_PAGE = 50  # the most that Gitea gives
_PASSING = {"success", "neutral", "warning"}
_FAILING = {"failure", "error", "timed_out", "startup_failure"}
_PUBLIC_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")


class ForgeAnswer(TypedDict):
    state: str
    title: NotRequired[str]
    html_url: NotRequired[str]
    merged: NotRequired[bool]
    checks: NotRequired[int]


def _address(forge: str) -> str | None:
    settings = config.service(forge)
    return settings.url or (_GITHUB if forge == "github" and settings.token else None)


def forge_for(remote: str | None) -> str | None:
    """Return the configured forge whose host is the remote's, or else the first one."""
    configured = {name: url for name in NAMES if (url := _address(name))}
    matching = [name for name, url in configured.items() if Origin.of(remote or "").is_at(url)]
    return next(iter(matching or configured), None)


class Forge:
    """A forge reads the repository that `origin` names, and gives None for what is absent."""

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

    def pull_request(self, number: int) -> ForgeAnswer | None:
        with self._service.reading():
            found = self._get("pulls", number)
            return {**_headline(found), "merged": found["merged"] is True} if found else None

    def issue(self, number: int) -> ForgeAnswer | None:
        with self._service.reading():
            found = self._get("issues", number)
            return found and _headline(found)

    def run(self, number: int) -> ForgeAnswer | None:
        with self._service.reading():
            found = self._get("actions/runs", number)
            return found and _combined([_conclusion(found)])

    def checks(self, commit: str) -> ForgeAnswer:
        """Sum up a commit's checks. One that the forge lacks is an error: it may be unpushed."""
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


def _headline(found: Json) -> ForgeAnswer:
    state, title, url = (str(found[name])[:500] for name in ("state", "title", "html_url"))
    return {"state": state, "title": title, "html_url": url}


def _conclusion(run: Json) -> str:
    return str(run["conclusion"]) if run["status"] == "completed" else "pending"


def _combined(results: list[str]) -> ForgeAnswer:
    ran = set(results) - {"skipped"}
    if ran & _FAILING:
        state = "failure"
    elif ran <= _PASSING:
        state = "success" if ran else "none"
    else:
        state = "pending" if "pending" in ran else "inconclusive"
    return {"state": state, "checks": len(results)}


class Origin(NamedTuple):
    host: str
    repository: str  # owner/name

    @staticmethod
    def of(remote: str) -> "Origin":
        """Parse a git remote, which is a URL or `user@host:owner/name`."""
        if short := re.fullmatch(r"(?:[^@/]+@)?([^:/]+):(?!//)(.+)", remote):
            host, path = short.groups()
        else:
            host, path = _host_of(remote), remote.partition("://")[2].partition("/")[2]
        parts = path.rstrip("/").removesuffix(".git").split("/")
        return Origin(host.lower(), "/".join(parts[-2:]) if host else "")

    def is_at(self, url: str) -> bool:
        """Compare domains, since SSH, the web and the API often have hosts of their own."""
        return _domain(self.host) == _domain(_host_of(url))

    def may_be_at(self, url: str, forge: str) -> bool:
        """A host without a dot is an SSH alias, and a server on loopback may be a tunnel."""
        is_foreign = _domain(self.host) in _PUBLIC_FORGES and forge not in self.host
        is_tunnel = is_loopback(_host_of(url)) and not is_foreign
        return self.is_at(url) or "." not in self.host or is_tunnel


def _host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _domain(host: str) -> str:
    # An alias for a second account is usually written as github.com-work.
    labels = re.sub(r"(?<=\.com)-[\w-]+$", "", host).split(".")
    return host if labels[-1].isdecimal() else ".".join(labels[-2:])
