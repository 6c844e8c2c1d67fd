"""This module spells out the commands that settle a memory which needs review."""

from __future__ import annotations

from collections.abc import Sequence
from shlex import quote

from robo_memory import results


def commands(
    reference: int | str | None,
    changes: Sequence[results.AnchorState],
    protection: results.Protection,
    at: str = "",
) -> dict[str, str]:
    """Return the commands by the case in which each is the right one."""
    number, gone = str(reference), missing(changes)
    found = {}
    for path in gone:
        move = f"--old-path={quote(path)} --new-path=NEW"
        found["it moved" if len(gone) == 1 else f"{path} moved"] = (
            f"roco record {number} --update-path {move}"
        )
    if gone:
        removals = " ".join(f"--remove-path={quote(path)}" for path in gone)
        found["unanchor, on every branch"] = f"roco record {number} {removals}"
    if not gone or len(gone) < len(changes):
        found["then, if still true" if gone else "still true"] = confirm(number, at)
        if changes and not at:
            found["needs new words"] = f'roco edit {number} --statement "..."'
    found["no longer true"] = f'roco status {number} invalidate --reason "no longer true"'
    if protection.get("needs_grant"):
        return {when: f"{_grant(number, found[when])} && {found[when]}" for when in found}
    return found


def _grant(number: str, command: str) -> str:
    _, name, _, verb, *_ = command.split()
    action = {"record": "reanchor", "status": verb}.get(name, name)
    return f"roco grant {number} {action}"


def confirm(ids: str, at: str) -> str:
    return f'roco status {ids} activate{at} --reason "still true"'


def missing(changes: Sequence[results.AnchorState]) -> list[str]:
    return [
        change["path"]
        for change in changes
        if change["state"] == "missing" and "watch" not in change
    ]
