"""This module prints what changed under each memory, and the commands that settle it."""

from __future__ import annotations

from robo_memory import results
from robo_memory.cli.console import Console, styled
from robo_memory.cli.rendering import anchor_state
from robo_memory.workspace.remedies import commands, confirm, missing

_MAX_SHOWN = 20
_SHORT_DIFF = 6
_DIFF_COLOURS = {"-": "red", "+": "green"}


def show_memory(
    console: Console, reference: int | str | None, item: results.AffectedMemory
) -> None:
    console.line(styled(reference, "bold"), "  ", item["statement"])
    for change in item["changes"]:
        show_change(console, change, _short(change.get("diff", [])))


def show_change(
    console: Console,
    change: results.AnchorChange,
    diff: list[str],
    commit: results.ChangingCommit | None = None,
) -> None:
    console.line("    ", change["path"], ": ", styled(anchor_state(change), "yellow"))
    if commit:
        by = f"{commit['id'][:10]} by {commit['author']}, {commit['at'][:10]}"
        console.line("      ", styled(f"in {by}: {commit['subject']}", "dim"))
    for contradiction in change.get("contradictions", ()):
        console.line("      ", styled(f"! {contradiction}", "red"))
    for line in diff:
        console.line("      ", styled(line.expandtabs(4), _DIFF_COLOURS.get(line[:1], "dim")))


def _short(diff: list[str]) -> list[str]:
    changed = [line for line in diff if line[0] in "+-" and line[1:].strip()]
    if len(changed) <= _SHORT_DIFF:
        return changed
    return [*changed[:_SHORT_DIFF], f"... and {len(changed) - _SHORT_DIFF} more lines"]


def report(console: Console, result: results.CommitCheck) -> None:
    items = result["data"]
    at = f" --at {result['tree']}" if result.get("tree") else ""
    for item in items[:_MAX_SHOWN]:
        console.line()
        show_memory(console, item["id"], item)
        command_table(console, commands(item["id"], item["changes"], item, at))
    console.line()
    if len(items) > _MAX_SHOWN:
        console.line(f"... and {len(items) - _MAX_SHOWN} more.")
    present = [
        str(item["id"]) for item in items if not (missing(item["changes"]) or "needs_grant" in item)
    ]
    if len(present) > 1:
        console.line(styled("All still true:  ", "dim"), confirm(" ".join(present), at))
    if not at:
        console.line(styled("One by one, with the whole diff:  ", "dim"), "roco review")


def command_table(console: Console, found: dict[str, str]) -> None:
    console.table([(styled(f"{when}:", "dim"), command) for when, command in found.items()], "    ")
