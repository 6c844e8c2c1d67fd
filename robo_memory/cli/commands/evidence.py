from __future__ import annotations

import json

from robo_memory import results
from robo_memory.cli.console import Console, status, styled
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.cli.rendering import run_result
from robo_memory.errors import UsageError
from robo_memory.sdk.client import RoboCortex


def add_arguments(parser: Parser) -> None:
    add = parser.action("add", "attach evidence; the first item makes a provisional memory active")
    add.memory_id()
    add.evidence_fields()
    add.option("--cold-storage-content", metavar="TEXT", help="a long text to keep, up to 1 MiB")
    add.scope()
    add.common(writes=True)

    running = parser.action("run", "run a command, and keep the result as evidence for or against")
    running.memory_id()
    running.evidence_run()
    running.scope()
    running.common(writes=True)

    verify = parser.action("verify", "check a piece of evidence, or show how to")
    verify.option("id", metavar="EVIDENCE_ID", nargs="?", help="its number, from `roco show`")
    verify.flag(
        "--all", help="all that can be checked; it exits 1 on a failure that nobody has settled"
    )
    verify.scope()
    verify.common(writes=True)

    retract = parser.action("retract", "take evidence back: it gives no strength, and never runs")
    retract.option("id", metavar="EVIDENCE_ID", help="its number, from `roco show`")
    retract.option("--reason", metavar="TEXT", help="why, for the history (required)")
    retract.scope()
    retract.common(writes=True)


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    actions = {"add": _add, "run": _run_command, "verify": _verify, "retract": _retract}
    return actions[arguments.action](arguments, cortex, console)


def _add(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    names = ("command", "expected_outcome", "ref", "cold_storage_content", "scope", "operation_id")
    options = {name: getattr(arguments, name) for name in names}
    added = cortex.attach_evidence(arguments.id, arguments.kind, arguments.description, **options)
    console.result(added, _render)
    return 0


def _run_command(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    names = ("description", "timeout", "scope", "operation_id")
    options = {name: getattr(arguments, name) for name in names}
    ran = cortex.run_evidence(arguments.id, arguments.command_line, **options)
    console.result(ran, _render_run)
    return 0 if ran["status"] == "verified" else 1


def _verify(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    if arguments.all == (arguments.id is not None):
        raise UsageError("which evidence should be checked?", "give one id, or --all")
    options = {"scope": arguments.scope, "operation_id": arguments.operation_id}
    if arguments.all:
        checks = cortex.verify_all_evidence(**options)
        console.result(checks, _render_checks)
        return int(any(each.get("settled") is False for each in checks["data"]))
    check = cortex.verify_evidence(arguments.id, **options)
    console.result(check, lambda out, result: out.raw(json.dumps(result, indent=2)))
    return 0


def _retract(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    if arguments.reason is None:
        raise UsageError("--reason is required", 'say why, for the history: --reason "..."')
    result = cortex.retract_evidence(
        arguments.id, arguments.reason, scope=arguments.scope, operation_id=arguments.operation_id
    )
    console.result(result, lambda out, _: _render(out, result, "Retracted"))
    return 0


def _render_checks(console: Console, result: results.EvidenceChecks) -> None:
    rows = [
        (
            each["evidence_id"],
            f"memory {each['memory_id']}",
            each["kind"],
            each["ref"] or "",
            _status_cell(each),
        )
        for each in result["data"]
    ]
    console.table(rows)
    for each in result["data"]:
        for change in each.get("changes", ()):
            console.line(styled(f"evidence {each['evidence_id']}: ", "dim"), change)
    counts = ", ".join(f"{count} {name}" for name, count in result["counts"].items())
    console.line(f"{counts}." if rows else "There is no evidence that can be checked.")
    for hint in dict.fromkeys(each["hint"] for each in result["data"] if "hint" in each):
        console.line(styled("hint: ", "dim"), hint)
    for remedy in dict.fromkeys(each["remedy"] for each in result["data"] if "remedy" in each):
        console.line(styled("If the memory holds all the same:  ", "dim"), remedy)


def _status_cell(check: results.EvidenceCheck) -> str:
    state = "merged" if check.get("merged") else check.get("state")
    notes = [check.get("reason") or state, "settled" if check.get("settled") else None]
    why = f" ({', '.join(filter(None, notes))})" if any(notes) else ""
    return styled(check["status"] + why, "green" if check["status"] == "verified" else "yellow")


def _render_run(console: Console, result: results.CommandEvidence) -> None:
    run_result(console, result["output"], result["exit_status"])
    _render(console, result)


def _render(console: Console, result: results.AttachedEvidence, done: str = "Added") -> None:
    console.line(
        "Renewed" if result.get("renewed") else done,
        f" evidence {result['evidence_id']}. Memory {result['memory_id']} is ",
        status(result["memory_status"]),
        f", with evidence of strength {result['memory_evidence_strength']}.",
    )
    if result["memory_status"] == "needs_review":
        confirm = f'roco status {result["memory_id"]} activate --reason "..."'
        console.line(f"Evidence clears no flag. If the memory is still true: {confirm}")
