"""Which repository a git remote names, and whether that is on a given server."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from robo_memory.remote.http import is_loopback

_PUBLIC_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")


class Origin(NamedTuple):
    host: str
    repository: str  # owner/name

    @staticmethod
    def of(remote: str) -> "Origin":
        """From a URL, or from `user@host:owner/name`."""
        if short := re.fullmatch(r"(?:[^@/]+@)?([^:/]+):(?!//)(.+)", remote):
            host, path = short.groups()
        else:
            host, path = _host_of(remote), remote.partition("://")[2].partition("/")[2]
        parts = path.rstrip("/").removesuffix(".git").split("/")
        return Origin(host.lower(), "/".join(parts[-2:]) if host else "")

    def is_at(self, url: str) -> bool:
        """SSH, the web and the interface often have hosts of their own within one domain."""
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
