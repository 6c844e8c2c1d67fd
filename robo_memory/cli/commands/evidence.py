import json

from robo_memory.cli.console import Console, status, styled
from robo_memory.cli.parser import Arguments, Parser
from robo_memory.cli.rendering import run_result
from robo_memory.errors import UsageError
from robo_memory.model.types import Json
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


def run(arguments: Arguments, cortex: RoboCortex, console: Console) -> int:
    if arguments.action == "run":
        options = {
            name: getattr(arguments, name)
            for name in ("description", "timeout", "scope", "operation_id")
        }
        ran = cortex.run_evidence(arguments.id, arguments.command_line, **options)
        console.result(ran, _render_run)
        return 0 if ran["status"] == "verified" else 1
    if arguments.action == "verify" and arguments.all == (arguments.id is not None):
        raise UsageError("which evidence should be checked?", "give one id, or --all")
    if arguments.action == "verify" and arguments.all:
        every = cortex.verify_all_evidence(
            scope=arguments.scope, operation_id=arguments.operation_id
        )
        console.result(every, _render_checks)
        return int(any(each.get("settled") is False for each in every["data"]))
    if arguments.action == "verify":
        checked = cortex.verify_evidence(
            arguments.id, scope=arguments.scope, operation_id=arguments.operation_id
        )
        console.result(checked, lambda out, result: out.raw(json.dumps(result, indent=2)))
        return 0
    added = cortex.attach_evidence(
        arguments.id,
        arguments.kind,
        arguments.description,
        command=arguments.command,
        expected_outcome=arguments.expected_outcome,
        ref=arguments.ref,
        cold_storage_content=arguments.cold_storage_content,
        scope=arguments.scope,
        operation_id=arguments.operation_id,
    )
    console.result(added, _render)
    return 0


def _render_checks(console: Console, result: Json) -> None:
    rows = [
        (
            each["evidence_id"],
            f"memory {each['memory_id']}",
            each["kind"],
            each["ref"] or "",
            _found(each),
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


def _found(check: Json) -> str:
    state = "merged" if check.get("merged") else check.get("state")
    notes = [check.get("reason") or state, check.get("settled") and "settled"]
    why = f" ({', '.join(filter(None, notes))})" if any(notes) else ""
    return styled(check["status"] + why, "green" if check["status"] == "verified" else "yellow")


def _render_run(console: Console, result: Json) -> None:
    run_result(console, result)
    _render(console, result)


def _render(console: Console, result: Json) -> None:
    console.line(
        "Renewed" if result.get("renewed") else "Added",
        f" evidence {result['evidence_id']}. Memory {result['memory_id']} is ",
        status(result["memory_status"]),
        f", with evidence of strength {result['memory_evidence_strength']}.",
    )
    if result["memory_status"] == "needs_review":
        confirm = f'roco status {result["memory_id"]} activate --reason "..."'
        console.line(f"Evidence clears no flag. If the memory is still true: {confirm}")
