"""Writes conversations as Claude Code, Codex and OpenCode keep them."""

import json
import re
import sqlite3
from contextlib import closing

THEN = "2020-01-02T03:04:05.000Z"
OPENCODE_TABLES = """
CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id, directory, title);
CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id, data);
CREATE TABLE IF NOT EXISTS part (
    id TEXT PRIMARY KEY, message_id, session_id, time_created, time_updated, data
);
"""


def append(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        for each in records:
            file.write(each if isinstance(each, bytes) else json.dumps(each).encode() + b"\n")
    return path


def claude_line(folder, content, role="assistant", **more):
    message = {"role": role, "content": content}
    return {"type": role, "message": message, "timestamp": THEN, "cwd": str(folder)} | more


def claude(config, folder, *said, name="one"):
    path = config / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(folder)) / f"{name}.jsonl"
    return append(path, *(claude_line(folder, x) if isinstance(x, str) else x for x in said))


def codex_line(text, role="assistant", **more):
    content = [{"type": "output_text" if role == "assistant" else "input_text", "text": text}]
    payload = {"type": "message", "role": role, "content": content} | more
    return {"timestamp": THEN, "type": "response_item", "payload": payload}


def codex(config, folder, *said, name="two", source="cli"):
    path = config / "sessions/2020/01/02" / f"rollout-2020-01-02T03-04-05-{name}.jsonl"
    first = {"type": "session_meta", "payload": {"id": name, "cwd": str(folder), "source": source}}
    return append(path, first, *(codex_line(x) if isinstance(x, str) else x for x in said))


def opencode(data, folder, *said, name="three", parent=None):
    path = data / "opencode/opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(OPENCODE_TABLES)
        database.execute("REPLACE INTO session VALUES (?, ?, ?, '')", (name, parent, str(folder)))
        message = name, name, '{"role": "assistant"}'
        database.execute("REPLACE INTO message VALUES (?, ?, ?)", message)
        for each in said:
            (number,) = database.execute("SELECT count(*) FROM part").fetchone()
            part = {"type": "text", "text": each} if isinstance(each, str) else each
            text = part.decode() if isinstance(part, bytes) else json.dumps(part)
            row = f"p{number}", name, name, number, number, text
            database.execute("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)", row)
    return path
