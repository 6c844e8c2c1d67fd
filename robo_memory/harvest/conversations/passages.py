"""This module cuts a message down to what its speaker said, masks credentials, and divides it."""

import re
from collections.abc import Iterator

from robo_memory.model.harvest import Message
from robo_memory.text import secrets

_LONGEST_MESSAGE = 64 * 1024
_PASSAGE = 1500
_MIN_BYTES = 12
# A colour code that touches a credential would hide where it starts.
_UNPRINTED = re.compile(r"\x1b\[[0-9;]*m|\0")
FENCE = re.compile(r"\s*(?:```|~~~)(?!.*```)")
_ADDED_ANYWHERE = re.compile(r"<(system-reminder|roco-memories)>.*?(?:</\1>|\Z)", re.DOTALL)
# Agents wrap what they add to the user's turn: <environment_context>, <local-command-stdout>.
_ADDED_FIRST = re.compile(
    r"(?:\s*<([a-z]+(?:[-_][a-z]+)+|INSTRUCTIONS|skill)\b[^<>]{0,200}>.*?(?:</\1>|\Z))+", re.DOTALL
)
_NOT_SAID = (
    "# AGENTS.md instructions",
    "[Request interrupted",
    "Stop hook feedback",
    "This session is being continued from a previous conversation",
    "Another language model started to solve this problem",
)


def passages_of(message: Message) -> Iterator[Message]:
    text = _ADDED_ANYWHERE.sub("", message.text)
    if message.role == "user" and (added := _ADDED_FIRST.match(text)):
        text = text[added.end() :]
    text = _UNPRINTED.sub("", text).encode(errors="replace").decode().strip()
    if len(text.encode()) >= _MIN_BYTES and not text.startswith(_NOT_SAID):
        # Masking comes before the cut, since half a credential would not be recognised.
        masked = secrets.redact(text)[:_LONGEST_MESSAGE]
        yield from (message._replace(text=part) for part in _divided(masked) if part.strip())


def _divided(text: str) -> Iterator[str]:
    """Divide it at line ends. A divided block of code is opened again, so that it stays code."""
    part, is_code = "", False
    for line in text.splitlines():
        if part and len(part) + len(line) > _PASSAGE * (2 if part[-2:] != "\n\n" else 1):
            yield part.strip()
            part = "```\n" if is_code else ""
        part += f"{line}\n"
        is_code ^= bool(FENCE.match(line))
    yield part.strip()
