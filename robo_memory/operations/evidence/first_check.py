"""A memory can be recorded with a check, which is run at once or only proposed."""

from __future__ import annotations

from collections.abc import Sequence

from robo_memory import results
from robo_memory.drift.checks import code_digest
from robo_memory.errors import ValidationError
from robo_memory.evidence.commands import Approvals, run
from robo_memory.model import defaults
from robo_memory.model.checks import Command, Run, words_of
from robo_memory.model.events import Event
from robo_memory.model.types import Anchor, Json
from robo_memory.operations.evidence.add import attach
from robo_memory.operations.evidence.run import command_here, run_payload
from robo_memory.workspace.checking import keep_disk_runs
from robo_memory.workspace.transaction import changing
from robo_memory.workspace.workspace import Workspace


class FirstChecks:
    """Whatever becomes of a check, its memory is recorded with it, so nothing typed is lost."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._by_uid: dict[str, tuple[Command, Event]] = {}
        self._runs: dict[Command, Run] = {}
        self._problems: dict[Command, str] = {}
        self._code = ""

    def add(self, recorded: Event, check: object) -> None:
        if recorded.payload["scope"] != "repo":
            raise ValidationError("a global memory has no code to check", "leave out the check")
        self._by_uid[recorded.uid] = command_here(self._workspace, words_of(check)), recorded

    def run(self) -> None:
        """Run each command once. Call it before the write lock is taken."""
        repository = self._workspace.repository
        self._code = code_digest(repository.disk)
        for command in dict.fromkeys(command for command, _ in self._by_uid.values()):
            Approvals(repository.common_dir).add(command)
            try:
                self._runs[command] = run(command, repository.top, defaults.COMMAND_SECONDS)
            except ValidationError as error:
                self._problems[command] = error.message

    def save(self, numbers: Sequence[int]) -> dict[int, results.FirstCheck]:
        workspace, store = self._workspace, self._workspace.store("repo")
        found: dict[int, results.FirstCheck] = {}
        ran = {}
        with changing(workspace, store) as change:
            for key, memory in store.memories.get(numbers).items():
                if memory.uid not in self._by_uid:
                    continue
                command, recorded = self._by_uid[memory.uid]
                result, payload = self._runs.get(command), self._payload(command, recorded)
                found[key] = {
                    "memory_id": key,
                    "evidence_id": attach(change, memory, payload),
                    "command": str(command),
                    "outcome": self._outcome(command),
                    "exit_status": result.exit_status if result else None,
                    "output": result.output if result else self._problems.get(command, ""),
                }
                if result:
                    ran[key, command] = result
                if found[key]["outcome"] == "failed":
                    change.add(memory, "flagged", command.flag_reason)
            keep_disk_runs(workspace, self._code, ran)
        return found

    def _outcome(self, command: Command) -> results.FirstCheckOutcome:
        if (result := self._runs.get(command)) and result.is_conclusive:
            return "passed" if result.passed else "failed"
        return "not_run" if result or command in self._problems else "proposed"

    def _payload(self, command: Command, recorded: Event) -> Json:
        payload = proposal(command)
        if (result := self._runs.get(command)) and result.is_conclusive:
            anchors = map(Anchor.from_json, recorded.payload["anchors"])
            seen = {it.target.label: it.versions[-1].fingerprint for it in anchors}
            return payload | run_payload(command, result, dict(seen))
        return payload


def proposal(command: Command) -> Json:
    """Return the payload of the event that adds a check which has yet to run."""
    return {
        "kind": "test_output",
        "command": str(command),
        "description": f"Check: {command.label}",
        "facts": {"argv": list(command.argv), "folder": command.folder},
    }
