"""These types describe proposals, conversations with agents, and the episodes kept of them."""

from hashlib import sha256
from typing import NamedTuple, TypedDict

from robo_memory.model.types import Anchor
from robo_memory.model.vocabulary import CandidateSource, MemoryType
from robo_memory.text.words import tokens

AGENT_TITLES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "opencode": "OpenCode",
    "gemini": "Gemini CLI",
    "cursor": "Cursor",
}
ROLES = ("user", "assistant")


class Proposal(NamedTuple):
    unit: str  # what it was read from, such as a file or a commit
    place: str  # the same for people: "src/scan.py:40"
    score: float  # from 0 to 1, comparable between sources
    type: MemoryType
    statement: str
    why_it_matters: str | None = None
    details: str | None = None
    anchors: tuple[Anchor, ...] = ()  # with the versions that it was written about
    commit: str | None = None  # its evidence
    quoted: str | None = None  # the source's own words, if the statement adds their place
    about: tuple[str, ...] = ()  # the files, folders and globs where it applies

    @property
    def key(self) -> str:
        """The same words are the same proposal, wherever they move to."""
        words = " ".join(tokens(self.quoted or self.statement)).casefold()
        return sha256(words.encode(errors="replace")).hexdigest()[:24]


class Candidate(NamedTuple):
    id: int
    key: str  # of its words as they were found
    source: CandidateSource
    proposal: Proposal


class Conversation(NamedTuple):
    """This is all that is known of a conversation before its content is read."""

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


class Position(TypedDict, total=False):
    """A position says how far a conversation has been read."""

    version: str
    offset: int  # in a transcript, in bytes
    line: int | None
    seam: int | None  # a checksum of the bytes before the offset
    folder: object  # the latest working directory, as the transcript gives it
    at_most: int  # bytes to read, from the transcript's end
    updated: int  # the time of the last part that was read from OpenCode's database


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
