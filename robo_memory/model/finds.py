"""What a harvest finds, before anyone has judged it."""

from hashlib import sha256
from typing import NamedTuple

from robo_memory.model.types import Anchor
from robo_memory.text.words import tokens

REPOSITORY_SOURCES = ("instructions", "decisions", "commits", "comments")
CONVERSATIONS = "conversations"
USUAL_LIMIT = 30


class Proposal(NamedTuple):
    unit: str  # what it was read from, such as a file or a commit
    place: str  # the same for people: "src/scan.py:40"
    score: float  # from 0 to 1, comparable between sources
    type: str
    statement: str
    why_it_matters: str | None = None
    details: str | None = None
    anchors: tuple[Anchor, ...] = ()  # with the versions that it was written about
    commit: str | None = None  # its evidence
    quoted: str | None = None  # the source's own words, if the statement adds their place

    @property
    def key(self) -> str:
        """The same words are the same find, wherever they move to."""
        words = " ".join(tokens(self.quoted or self.statement)).casefold()
        return sha256(words.encode(errors="replace")).hexdigest()[:24]


class Candidate(NamedTuple):
    id: int
    key: str  # of its words as they were found
    source: str
    find: Proposal
