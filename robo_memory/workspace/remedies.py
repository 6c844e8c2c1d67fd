"""The commands that settle a memory which is in doubt."""

from robo_memory.model.types import Json


def commands(item: Json, at: str = "") -> dict[str, str]:
    """By the case in which each is the right one."""
    number, gone = item["id"], missing(item)
    found = {}
    for path in gone:
        move = f"--old-path={quoted(path)} --new-path=NEW"
        found["it moved" if len(gone) == 1 else f"{path} moved"] = (
            f"roco record {number} --update-path {move}"
        )
    if gone:
        removals = " ".join(f"--remove-path={quoted(path)}" for path in gone)
        found["unanchor, on every branch"] = f"roco record {number} {removals}"
    if not gone or len(gone) < len(item["changes"]):
        found["then, if still true" if gone else "still true"] = confirm(number, at)
        if item["changes"] and not at:
            found["needs new words"] = f'roco edit {number} --statement "..."'
    found["no longer true"] = f'roco status {number} invalidate --reason "no longer true"'
    if item.get("needs_grant"):
        return {when: f"{_grant(number, found[when])} && {found[when]}" for when in found}
    return found


def _grant(number: int, command: str) -> str:
    _, name, _, verb, *_ = command.split()
    action = {"record": "reanchor", "status": verb}.get(name, name)
    return f"roco grant {number} {action}"


def confirm(ids: str, at: str) -> str:
    return f'roco status {ids} activate{at} --reason "still true"'


def missing(item: Json) -> list[str]:
    return [change["path"] for change in item["changes"] if change["state"] == "missing"]


def quoted(word: str) -> str:
    from shlex import quote

    return quote(word)
