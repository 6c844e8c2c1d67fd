"""Says what changed under each memory, and the exact commands that settle it."""

from robo_memory.cli.console import Console, styled
from robo_memory.cli.rendering import anchor_state
from robo_memory.model.types import Json

_MOST_SHOWN = 20


def changes(console: Console, item: Json) -> None:
    console.line(styled(item["id"], "bold"), "  ", item["statement"])
    for change in item["changes"]:
        console.line("    ", change["path"], ": ", styled(anchor_state(change), "yellow"))


def report(console: Console, result: Json) -> None:
    items = result["data"]
    at = f" --at {result['tree']}" if result.get("tree") else ""
    for item in items[:_MOST_SHOWN]:
        console.line()
        changes(console, item)
        console.table(
            [(styled(when, "dim"), command) for when, command in commands(item, at)], "    "
        )
    console.line()
    if len(items) > _MOST_SHOWN:
        console.line(f"... and {len(items) - _MOST_SHOWN} more; `roco affected` lists them all.")
    present = [str(item["id"]) for item in items if not _missing(item)]
    if len(present) > 1:
        console.line(styled("All still true:  ", "dim"), _confirm(" ".join(present), at))


def commands(item: Json, at: str = "") -> list[tuple[str, str]]:
    number = item["id"]
    found = []
    for path in map(_quoted, _missing(item)):
        found += [
            ("it moved:", f"roco record {number} --update-path --old-path={path} --new-path=NEW"),
            ("true without it:", f"roco record {number} --remove-path={path}"),
        ]
    if len(_missing(item)) < len(item["changes"]):
        found.append(("then, if still true:" if found else "still true:", _confirm(number, at)))
        if not at:
            found.append(("needs new words:", f'roco edit {number} --statement "..."'))
    return [
        *found,
        ("no longer true:", f'roco status {number} invalidate --reason "no longer true"'),
    ]


def _confirm(ids: str, at: str) -> str:
    return f'roco status {ids} activate{at} --reason "still true"'


def _missing(item: Json) -> list[str]:
    return [change["path"] for change in item["changes"] if change["state"] == "missing"]


def _quoted(path: str) -> str:
    from shlex import quote

    return quote(path)
