"""Conversations with coding agents, and the passages that are kept of them."""

from typing import NamedTuple

AGENT_TITLES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "opencode": "OpenCode",
    "gemini": "Gemini CLI",
    "cursor": "Cursor",
}
ROLES = ("user", "assistant")


class Conversation(NamedTuple):
    """All that is known of one before its content is read."""

    agent: str
    name: str
    path: str  # empty where a hook was handed the words themselves
    folder: str  # the agent's working directory
    size: int | None = None  # in bytes, if it has a file to itself
    modified: str = ""
    version: str = ""  # changes whenever more is said

    @property
    def id(self) -> str:
        return f"{self.agent}:{self.name}"


class Message(NamedTuple):
    role: str
    text: str
    time: str | None = None
    line: int | None = None


class Episode(NamedTuple):
    id: int
    agent: str
    conversation: str
    path: str
    line: int | None
    role: str
    time: str | None
    text: str

    @property
    def place(self) -> str:
        said_in = f"{AGENT_TITLES.get(self.agent, self.agent)} {self.conversation}"
        return f"{said_in}:{self.line}" if self.line else said_in
