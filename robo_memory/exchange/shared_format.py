"""This module reads and writes shared files. docs/guide/teams-and-ci.md gives the format."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from robo_memory.errors import ValidationError
from robo_memory.model.events import SHARED, Event, in_order
from robo_memory.model.incoming import checked_event
from robo_memory.model.progress import counting
from robo_memory.model.types import Json
from robo_memory.text.decoding import decode, json_lines

_FORMAT = 1
_NAME_DIGITS = 24
_MAX_PADDING = 1 << 20
_FIRST_KEYS = ("kind", "actor", "reason", "at")  # what a reviewer wants to read


class Contents(NamedTuple):
    events: list[Event]
    problems: list[str]


def name_of(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:_NAME_DIGITS] + ".jsonl"


def write(events: Sequence[Event], statements: Mapping[str, str]) -> bytes:
    by_memory: dict[str, list[Event]] = {}
    for event in in_order(events):
        by_memory.setdefault(event.uid, []).append(event)
    records: list[Json] = []
    for uid in sorted(by_memory):
        if uid in statements and by_memory[uid][0].kind != "recorded":
            records.append({"about": statements[uid]})
        records += (dict.fromkeys(_FIRST_KEYS) | event.to_json() for event in by_memory[uid])
    body = "".join(f"{_readable(record)}\n" for record in records).encode()
    padding = _padding(body)
    # In pieces, so that no line of a large file passes the limit on a line's length.
    pieces = (padding[at : at + _MAX_PADDING] for at in range(0, len(padding), _MAX_PADDING))
    return body + b"".join(b'{"roco_shared": %d%b}\n' % (_FORMAT, piece) for piece in pieces)


def _readable(record: Json) -> str:
    """Return JSON that keeps any script's letters and escapes what a diff hides or reorders."""
    text = json.dumps(record, ensure_ascii=False)
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)


def _padding(body: bytes) -> bytes:
    """Return blanks that outweigh the body, in a pattern of its own.

    Git takes a deleted file and an added one for a rename when half of their 64-byte chunks agree,
    and two branches that fold the same file would then conflict. With this, no two files can.
    """
    bits = int.from_bytes(sha256(body).digest()[:8])
    chunk = bytes(b" \t"[bits >> place & 1] for place in range(64))
    return chunk * ((len(body) + len(body) // 1000) // 64 + 3)


def read(name: str, content: bytes) -> Contents:
    if name != name_of(content):
        return Contents([], [f"{name} has been altered: its content does not match its name"])
    events, problems = [], []
    try:
        lines = json_lines(decode(content, name))
    except ValidationError as error:
        return Contents([], [error.message])
    for line in counting("Reading shared events", lines):
        try:
            record = line.fields()
            if record.get("roco_shared", _FORMAT) != _FORMAT:
                return Contents([], [f"{name} was written by a newer roco; upgrade to read it"])
            if record.keys() - {"about", "roco_shared"}:
                events.append(checked_event(record, "repo", SHARED))
        except ValidationError as error:
            problems.append(f"{name}, line {line.number}: {error.message}")
    return Contents(events, problems)
