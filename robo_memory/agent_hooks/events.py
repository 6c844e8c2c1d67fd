"""This module turns each agent's events into one form, and drops those that need no memory.

It works out which files a tool call reads or writes, and which errors it printed. Nothing is run.
"""

import json
import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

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

_READERS = {"Read", "read_file"}
_WRITERS = {"Edit", "Write", "MultiEdit", "NotebookEdit", "Delete", "write_file", "replace"}
_SHELLS = {"Bash", "Shell", "run_shell_command"}
_PATH_KEYS = ("file_path", "notebook_path", "absolute_path", "path")
_READING_PROGRAMS = {"cat", "head", "tail", "sed", "nl", "less", "bat"}
_WRITING_PROGRAMS = {"rm", "mv", "cp", "tee"}
_MAX_PATHS = 20
_MAX_CODES = 2
_LONGEST_COMMAND = 10_000
_LONGEST_OUTPUT = 20_000
_LONGEST_ERROR = 200

# Left uncompiled, since most events need none of them.
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)"
_SHELL_WORD = r"""'[^']*'|"[^"]*"|[;|&\n]+|>+|[^\s;|&<>'"]+"""
_ERROR_CODE = r"\b(?:E[A-Z]{4,}|ERR_[A-Z_]+|[A-Z]{1,3}[0-9]{4,5})\b"
_ERROR_LINE = (
    r"^(?:E +)?[\w.]*(?:Error|Exception)(?: \[\w+\])?: \S"
    r"|(?:^|: )(?i:error|fatal|panic|fatal error)(?:\[\w+\]| [A-Z]+[0-9]+)?: \S"
    r"|^npm (?:ERR!|error) |: (?:command not found|Permission denied)$|^Segmentation fault"
)


class Situation:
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


def situation_of(client: str, event: dict[str, Any]) -> Situation | None:
    kind = _EVENTS[client].get(event["hook_event_name"])
    if kind is None:
        return None
    situation = Situation(event)
    if kind == "start":
        situation.starts = True
        situation.loses_context = event.get("source") in ("clear", "compact")
    elif kind == "compaction":
        # Gemini CLI also announces automatic compressions that it then finds no need for.
        situation.loses_context = client != "gemini" or event.get("trigger") == "manual"
    elif kind == "prompt":
        situation.task = event["prompt"].strip()[:_LONGEST_TASK]
    else:
        _add_tool_use(situation, kind, event)
    return situation if situation.matters else None


def _add_tool_use(situation: Situation, kind: str, event: dict[str, Any]) -> None:
    use = _tool_use(event)
    if "before" in kind:
        opened = situation.in_checkout([*use.read, *use.written])
        situation.opened = [path for path in opened if not os.path.isdir(path)]
    if "after" in kind:
        situation.edited = situation.in_checkout(use.written)
    if use.is_shell and kind != "before":
        situation.errors = errors_in(event, failed=kind == "failure")


def _checkout_around(folder: str) -> str | None:
    if os.path.exists(os.path.join(folder, ".git")):
        return folder
    parent = os.path.dirname(folder)
    return None if parent == folder else _checkout_around(parent)


class _ToolUse(NamedTuple):
    read: Sequence[str] = ()
    written: Sequence[str] = ()
    is_shell: bool = False


def _tool_use(event: dict[str, Any]) -> _ToolUse:
    name, given = event["tool_name"], _decoded(event.get("tool_input"))
    if not isinstance(given, dict):
        return _ToolUse()
    paths = [given[key] for key in _PATH_KEYS if isinstance(given.get(key), str)][:1]
    if name in _READERS:
        return _ToolUse(read=paths)
    if name in _WRITERS:
        return _ToolUse(written=paths)
    if name == "apply_patch":
        return _ToolUse(written=_patched(given["command"]))
    return _of_shell(given["command"]) if name in _SHELLS else _ToolUse()


def errors_in(event: dict[str, Any], *, failed: bool) -> list[str]:
    """Return the last error line and the first, or the last line of a failure that has none."""
    results = [_decoded(event.get(key)) for key in ("error", "tool_response", "tool_output")]
    output = re.sub(r"\x1b\[[0-9;]*m", "", _text_of(results)[-_LONGEST_OUTPUT:])
    lines = [line.strip()[:_LONGEST_ERROR] for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if re.search(_ERROR_LINE, line)] or lines[-1:] * failed
    return list(dict.fromkeys(errors[-1:] + errors[:1]))


def error_codes(errors: Sequence[str]) -> list[str]:
    """Return codes such as ECONNRESET, E0382 and TS2345."""
    codes = re.findall(_ERROR_CODE, " ".join(errors))
    return [code for code in dict.fromkeys(codes) if code != "ERROR"][:_MAX_CODES]


def _patched(patch: str) -> list[str]:
    return re.findall(_PATCHED_FILE, patch)[:_MAX_PATHS]


def _of_shell(command: str) -> _ToolUse:
    """Codex reads files through the shell. Only the plainest commands are recognised."""
    read: list[str] = []
    written = _patched(command)
    for words in _simple_commands(command[:_LONGEST_COMMAND]):
        written += [words[at + 1] for at, word in enumerate(words[:-1]) if word in (">", ">>")]
        program, *arguments = words[1:] if words[0] == "git" and words[1:] else words
        program = os.path.basename(program)
        operands = [word for word in arguments if word and word[0] not in "->"]
        in_place = program in ("sed", "perl") and any(re.match(r"-\w*i", w) for w in arguments)
        if in_place or program in _WRITING_PROGRAMS:
            written += operands
        elif program in _READING_PROGRAMS:
            read += operands
    return _ToolUse(_plausible(read), _plausible(written), is_shell=True)


def _simple_commands(command: str) -> list[list[str]]:
    commands: list[list[str]] = [[]]
    for word in re.findall(_SHELL_WORD, command):
        if word[0] in ";|&\n":
            commands.append([])
        else:
            commands[-1].append(word.strip("'\""))
    return [words for words in commands if words]


def _plausible(paths: list[str]) -> list[str]:
    return [path for path in paths if path.isprintable() and len(path) < 256][:_MAX_PATHS]


def _decoded(value: object) -> object:
    """Cursor sends some objects as JSON inside a string."""
    try:
        return json.loads(value) if isinstance(value, str) and value[:1] == "{" else value
    except ValueError:
        return value


def _text_of(value: object) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(map(_text_of, value))
    # Gemini CLI labels the first line of a command's output.
    return value.removeprefix("Output: ") if isinstance(value, str) else ""
