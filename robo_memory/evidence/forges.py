"""A forge's answer decides the status of evidence that cites a pull request, an issue or CI."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import cast

from robo_memory import results
from robo_memory.errors import ServiceError
from robo_memory.evidence.checks import UNKNOWN, Check, CircuitBreaker
from robo_memory.model.vocabulary import NUMBERED_REF
from robo_memory.remote.forges import Forge, forge_for
from robo_memory.text import secrets

_CI = r"run:([1-9][0-9]{0,14})|(?:commit:)?([0-9a-f]{7,64})"
# Evidence is shared, so it keeps no title and no address of what may be private.
_KEPT = ("state", "merged", "checks")


class ForgeChecker:
    def __init__(self, origin: str | None) -> None:
        self._origin, self._breaker = origin, CircuitBreaker()

    def check(self, kind: str, ref: str) -> Check | None:
        """Return None for `ci` evidence that names nothing which a forge could look up."""
        name = forge_for(self._origin) if kind == "ci" else kind.partition("_")[0]
        if kind == "ci" and not (re.fullmatch(_CI, ref) and (name or ":" in ref)):
            return None
        name = name or "github"
        return self._breaker.check(
            name, lambda: _as_check(name, kind, _look_up(Forge(name, self._origin), kind, ref))
        )


def _look_up(forge: Forge, kind: str, ref: str) -> Mapping[str, object] | None:
    if kind == "ci" and (named := re.fullmatch(_CI, ref)):
        return forge.run(int(named[1])) if named[1] else forge.checks(named[2])
    if not (named := re.fullmatch(NUMBERED_REF, ref)):
        hint = "attach it again with the ref pr:N or issue:N"
        raise ServiceError("its ref names no pull request or issue", hint, "bad_ref")
    is_pull_request = (named[1] or kind.partition("_")[2]) == "pr"
    return (forge.pull_request if is_pull_request else forge.issue)(int(named[2]))


def _as_check(forge: str, kind: str, found: Mapping[str, object] | None) -> Check:
    if found is None:
        # Forges delete old runs, which does not make them any less green.
        is_refuted = kind != "ci"
        status = "failed" if is_refuted else UNKNOWN
        return Check(status, {"reason": f"{forge}_not_found"}, doubts_memory=is_refuted)
    reply = {
        key: secrets.redact(each) if type(each) is str else each for key, each in found.items()
    }
    findings = cast("results.EvidenceFindings", reply)
    facts = {key: reply[key] for key in _KEPT if key in reply}
    if kind != "ci" or facts["state"] == "success":
        return Check("verified", findings, facts)
    findings["reason"] = f"ci_{facts['state']}"
    if facts["state"] == "failure":
        return Check("failed", findings, facts, doubts_memory=True)
    return Check(UNKNOWN, findings)
