"""Turns each agent's events into one form, and drops those that no memory could matter to."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from robo_memory.agent_hooks import tools

_LONGEST_TASK = 2000
_COMMON_EVENTS = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before",
    "PostToolUse": "after",
}
# Gemini CLI and Cursor take no context before a tool runs, nor after a compaction.
_EVENTS = {
    "claude": _COMMON_EVENTS | {"PostToolUseFailure": "failure"},
    "codex": _COMMON_EVENTS,
    "gemini": {
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "AfterTool": "before and after",
        "PreCompress": "compaction",
    },
    "cursor": {
        "sessionStart": "start",
        "postToolUse": "before and after",
        "preCompact": "compaction",
    },
}
_TURN_ENDS = {"gemini": "AfterAgent", "cursor": "afterAgentResponse"}


class Moment:
    def __init__(self, event: dict[str, Any]) -> None:
        roots = event.get("workspace_roots") or [None]
        self.folder: str = os.path.realpath(event.get("cwd") or roots[0] or ".")
        self.top = _checkout_around(self.folder)
        names = (event.get(key) for key in ("session_id", "conversation_id", "transcript_path"))
        name = next(filter(None, names), None)
        # A subagent has a context of its own, and each repository has its own memory 1.
        self.conversation = name and f"{name} {event.get('agent_id')} {self.top}"
        self.starts = False
        self.loses_context = False
        self.task = ""
        self.opened: Sequence[str] = ()
        self.edited: Sequence[str] = ()
        self.errors: Sequence[str] = ()

    @property
    def matters(self) -> bool:
        found = self.task or self.opened or self.edited or self.errors
        return bool(self.starts or self.loses_context or found)

    def in_checkout(self, paths: Sequence[str]) -> list[str]:
        if self.top is None:
            return []
        located = (os.path.realpath(os.path.join(self.folder, path)) for path in paths)
        return [path for path in located if path.startswith(self.top + os.sep)]


def ends_turn(client: str, event: dict[str, Any]) -> bool:
    return bool(event["hook_event_name"] == _TURN_ENDS.get(client, "Stop"))


def moment_of(client: str, event: dict[str, Any]) -> Moment | None:
    kind = _EVENTS[client].get(event["hook_event_name"])
    if kind is None:
        return None
    moment = Moment(event)
    if kind == "start":
        moment.starts = True
        moment.loses_context = event.get("source") in ("clear", "compact")
    elif kind == "compaction":
        # Gemini CLI also announces automatic compressions that it then finds no need for.
        moment.loses_context = client != "gemini" or event.get("trigger") == "manual"
    elif kind == "prompt":
        moment.task = event["prompt"].strip()[:_LONGEST_TASK]
    else:
        _add_tool_use(moment, kind, event)
    return moment if moment.matters else None


def _add_tool_use(moment: Moment, kind: str, event: dict[str, Any]) -> None:
    use = tools.use_of(event)
    if "before" in kind:
        opened = moment.in_checkout([*use.read, *use.written])
        moment.opened = [path for path in opened if not os.path.isdir(path)]
    if "after" in kind:
        moment.edited = moment.in_checkout(use.written)
    if use.is_shell and kind != "before":
        moment.errors = tools.errors_in(event, failed=kind == "failure")


def _checkout_around(folder: str) -> str | None:
    if os.path.exists(os.path.join(folder, ".git")):
        return folder
    parent = os.path.dirname(folder)
    return None if parent == folder else _checkout_around(parent)
