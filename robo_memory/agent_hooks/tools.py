"""Which files a tool call reads or writes, and which errors it printed. Nothing is run."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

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


class Use(NamedTuple):
    read: Sequence[str] = ()
    written: Sequence[str] = ()
    is_shell: bool = False


def use_of(event: dict[str, Any]) -> Use:
    name, given = event["tool_name"], _decoded(event.get("tool_input"))
    if not isinstance(given, dict):
        return Use()
    paths = [given[key] for key in _PATH_KEYS if isinstance(given.get(key), str)][:1]
    if name in _READERS:
        return Use(read=paths)
    if name in _WRITERS:
        return Use(written=paths)
    if name == "apply_patch":
        return Use(written=_patched(given["command"]))
    return _of_shell(given["command"]) if name in _SHELLS else Use()


def errors_in(event: dict[str, Any], *, failed: bool) -> list[str]:
    """The last error line and the first. Of a failure that has none, the last line."""
    results = [_decoded(event.get(key)) for key in ("error", "tool_response", "tool_output")]
    output = re.sub(r"\x1b\[[0-9;]*m", "", _text_of(results)[-_LONGEST_OUTPUT:])
    lines = [line.strip()[:_LONGEST_ERROR] for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if re.search(_ERROR_LINE, line)] or lines[-1:] * failed
    return list(dict.fromkeys(errors[-1:] + errors[:1]))


def error_codes(errors: Sequence[str]) -> list[str]:
    """Such as ECONNRESET, E0382 and TS2345."""
    codes = re.findall(_ERROR_CODE, " ".join(errors))
    return [code for code in dict.fromkeys(codes) if code != "ERROR"][:_MAX_CODES]


def _patched(patch: str) -> list[str]:
    return re.findall(_PATCHED_FILE, patch)[:_MAX_PATHS]


def _of_shell(command: str) -> Use:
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
    return Use(_plausible(read), _plausible(written), is_shell=True)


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
