"""Searches the episodes of past conversations, and drops them."""

import os
from contextlib import closing, suppress

from robo_memory import config
from robo_memory.errors import StoreError, ValidationError
from robo_memory.installers.agents.consent import Consent
from robo_memory.model import fields
from robo_memory.model.episodes import Episode
from robo_memory.model.finds import CONVERSATIONS
from robo_memory.model.times import now
from robo_memory.model.types import Json
from robo_memory.store.history import HistoryFile, delete_history
from robo_memory.text import words
from robo_memory.workspace.workspace import Workspace

_MAX_TERMS = 64
_EXCERPT_WORDS, _LONGEST_EXCERPT = 40, 400


def open_history(workspace: Workspace) -> HistoryFile:
    return HistoryFile(_path(workspace))


def has_history(workspace: Workspace) -> bool:
    return os.path.exists(_path(workspace))


def _path(workspace: Workspace) -> str:
    return config.beside_journal(workspace.repository.common_dir, "history.db")


def search(workspace: Workspace, query: object, limit: int) -> Json:
    limit = fields.whole_number("limit", limit, 0)
    own, joined, stopped = words.indexed(query) if isinstance(query, str) else ([], [], [])
    terms = list(dict.fromkeys(own + joined or stopped))[:_MAX_TERMS]
    if not terms:
        raise ValidationError("the query has no word", "give some: roco search --history batch")
    found: list[Episode] = []
    total = kept = 0
    if has_history(workspace):
        with closing(open_history(workspace)) as history:
            (found, total), kept = history.search(terms, limit), history.count()
    data = [_view(each, set(terms)) for each in found]
    counts = {"total": total, "returned": len(data), "episodes": kept}
    return {"data": data, **counts, "meta": workspace.meta()}


def _view(episode: Episode, terms: set[str]) -> Json:
    source = ("agent", "conversation", "path", "line")
    return {
        "id": episode.id,
        "untrusted": True,
        "role": episode.role,
        "time": episode.time,
        "source": {name: getattr(episode, name) for name in source},
        "excerpt": _excerpt(episode.text, terms),
        "text": episode.text,
    }


def _excerpt(text: str, terms: set[str]) -> str:
    chunks = text.split()
    hits = [terms.intersection(words.terms(chunk)) for chunk in chunks]
    starts = range(0, len(chunks), _EXCERPT_WORDS // 4)
    start = max(starts, key=lambda at: len(set().union(*hits[at : at + _EXCERPT_WORDS])), default=0)
    rest = " ".join(chunks[start:])
    shown = " ".join(chunks[start : start + _EXCERPT_WORDS])[:_LONGEST_EXCERPT]
    return f"{'... ' * bool(start)}{shown}{' ...' * (shown != rest)}"


def drop(workspace: Workspace) -> Json:
    from robo_memory.operations.inbox import open_inbox

    consent = Consent(workspace.repository.common_dir)
    if consent.since():
        consent.give(now())  # Or the next finished turn would bring its past back.
    episodes = 0
    if has_history(workspace):
        with suppress(StoreError), closing(open_history(workspace)) as history:
            episodes = history.count()  # A damaged one must go too.
        delete_history(_path(workspace))
    with closing(open_inbox(workspace)) as inbox, inbox.writing():
        before = len(inbox.proposed()) + inbox.count_waiting()
        inbox.drop(CONVERSATIONS)
        left = inbox.proposed()
        candidates = before - len(left) - inbox.count_waiting()
    return {
        "episodes": episodes,
        "candidates": candidates,
        "edited": [each.id for each in left if each.source == CONVERSATIONS],
        "hooks_allowed": bool(consent.since()),
        "meta": workspace.meta(),
    }
