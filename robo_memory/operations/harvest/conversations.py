"""This module keeps conversations as episodes, searches them, and proposes their conclusions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import chain, islice

from robo_memory import config, results
from robo_memory.drift.verify import Verifier
from robo_memory.errors import NotFoundError, PolicyError, StoreError, ValidationError
from robo_memory.harvest.conversations.agents import FORMATS, discover, skipping_if_unreadable
from robo_memory.harvest.conversations.checkouts import Checkouts
from robo_memory.harvest.conversations.passages import passages_of
from robo_memory.harvest.conversations.proposals import proposals_in
from robo_memory.installers.agents.consent import Consent
from robo_memory.model import defaults, fields
from robo_memory.model.harvest import AGENT_TITLES, Conversation, Episode, Message, Position
from robo_memory.model.progress import counting
from robo_memory.model.times import now
from robo_memory.model.vocabulary import CONVERSATIONS
from robo_memory.operations.harvest.repository import fill, storable
from robo_memory.operations.inbox import open_inbox
from robo_memory.store.history import HistoryFile, delete_history
from robo_memory.text import words
from robo_memory.workspace.workspace import Workspace

_PASSAGES_AT_ONCE = 2000
_MAX_TURN_BYTES = 4 * 1024 * 1024  # bytes of transcript; an agent waits for its hook

_MAX_TERMS = 64
_EXCERPT_WORDS, _LONGEST_EXCERPT = 40, 400


def listing(workspace: Workspace) -> results.ConversationList:
    found = discover(Checkouts(workspace.repository), workspace.warn)
    versions = {}
    if has_history(workspace):
        with closing(open_history(workspace)) as history:
            versions = history.versions()
    data = [_view(each, versions.get(each.id)) for each in found]
    unread = sum(each["state"] != "read" for each in data)
    return {"data": data, "total": len(data), "unread": unread, "meta": workspace.meta()}


def _view(conversation: Conversation, read_at: str | None) -> results.ListedConversation:
    is_read = read_at == conversation.version
    return {
        "id": conversation.id,
        "agent": conversation.agent,
        "name": conversation.name,
        "path": conversation.path,
        "folder": conversation.folder,
        "size": conversation.size,
        "modified": conversation.modified,
        "state": "new" if read_at is None else "read" if is_read else "changed",
    }


def harvest(
    workspace: Workspace, ids: Sequence[str] | None, limit: int
) -> results.ConversationHarvest:
    limit = fields.whole_number("limit", limit, 0, 10_000)
    checkouts = Checkouts(workspace.repository)
    # Whoever has ids has listed them, and was warned then.
    chosen = _chosen(discover(checkouts, workspace.warn if ids is None else lambda _: None), ids)
    with closing(open_history(workspace)) as history:
        versions, added = history.versions(), 0
        # The oldest first, so that what a fork repeats is credited to where it was first said.
        unread = [each for each in reversed(chosen) if versions.get(each.id) != each.version]
        for conversation in counting("Reading conversations", unread, step=1):
            position = history.position(conversation.id)
            messages = _messages(workspace, conversation, checkouts, position)
            added += _keep(history, conversation, messages, conversation.id, position)
        counts = _propose(workspace, history, checkouts, limit)
        return {"read": len(unread), "episodes": added, **counts}


def _chosen(found: list[Conversation], ids: Sequence[str] | None) -> list[Conversation]:
    if ids is None:
        return found
    wanted = set(fields.text_list("ids", ids))
    if missing := wanted - {each.id for each in found}:
        raise NotFoundError(
            f"this repository has no conversation {', '.join(sorted(missing))}",
            "`roco harvest --conversations` lists those that it has",
        )
    return [each for each in found if each.id in wanted]


def queue_turn(
    workspace: Workspace, agent: str, name: str, transcript: str | None, said: Mapping[str, object]
) -> results.QueuedTurn:
    agent = fields.choice("agent", agent, AGENT_TITLES)
    name = fields.label("conversation", name)
    repository, checkouts = workspace.repository, Checkouts(workspace.repository)
    since = Consent(repository.common_dir).since()
    if since is None:
        raise PolicyError(
            "finished turns may not be read in this clone", "allow it: roco setup --conversations"
        )
    path = transcript if transcript and agent in FORMATS and os.path.isfile(transcript) else ""
    conversation = Conversation(agent, name, path, repository.start)
    # A bookmark of its own, since what it passes over is still there for a harvest to read.
    bookmark = f"turns of {conversation.id}"
    with closing(open_history(workspace)) as history:
        position = history.position(bookmark) | {"at_most": _MAX_TURN_BYTES}
        written = _messages(workspace, conversation, checkouts, position) if path else ()
        messages = chain(
            (each for each in written if (each.time or "") >= since),
            # The transcript may lag behind the turn.
            (Message(role, text, now()) for role, text in said.items() if isinstance(text, str)),
        )
        added = _keep(history, conversation, messages, bookmark, position)
        return {"episodes": added, **_propose(workspace, history, checkouts, defaults.INBOX_LIMIT)}


def _messages(
    workspace: Workspace, conversation: Conversation, checkouts: Checkouts, position: Position
) -> Iterator[Message]:
    """Once all is read, `position` has the conversation's version."""
    position["version"] = ""
    with skipping_if_unreadable(conversation.path, workspace.warn):
        yield from FORMATS[conversation.agent].messages(conversation, checkouts, position)
        position["version"] = conversation.version


def _keep(
    history: HistoryFile,
    conversation: Conversation,
    messages: Iterable[Message],
    bookmark: str,
    position: Position,
) -> int:
    """Store them in short transactions, so that hooks need not wait. The bookmark moves last."""
    passages, added = chain.from_iterable(map(passages_of, messages)), 0
    while True:
        batch = list(islice(passages, _PASSAGES_AT_ONCE))
        with history.writing():
            added += history.add(conversation, batch)
            if len(batch) < _PASSAGES_AT_ONCE:
                history.mark(bookmark, position.pop("version", ""), position)
                return added


def _propose(
    workspace: Workspace, history: HistoryFile, checkouts: Checkouts, limit: int
) -> results.InboxCounts:
    """The inbox notes the last episode that it has seen, so an interrupted run loses nothing."""
    store = workspace.store("repo", create=True)
    with closing(open_inbox(workspace)) as inbox:
        unit, newest = f"history {history.identity()}", history.count()
        seen = int(inbox.versions(CONVERSATIONS).get(unit, 0))
        episodes, verifier = history.between(seen, newest), Verifier(workspace.reader, store)
        proposals = list(storable(proposals_in(episodes, checkouts, workspace.reader, verifier)))
        with inbox.writing():
            inbox.add(CONVERSATIONS, proposals)
            inbox.note(CONVERSATIONS, {unit: str(newest)})
        return fill(workspace, inbox, [CONVERSATIONS], limit)


def open_history(workspace: Workspace) -> HistoryFile:
    return HistoryFile(_path(workspace))


def has_history(workspace: Workspace) -> bool:
    return os.path.exists(_path(workspace))


def _path(workspace: Workspace) -> str:
    return config.beside_journal(workspace.repository.common_dir, "history.db")


def search(workspace: Workspace, query: object, limit: int) -> results.EpisodeSearch:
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
    data = [_episode_view(each, set(terms)) for each in found]
    meta = workspace.meta()
    return {"data": data, "total": total, "returned": len(data), "episodes": kept, "meta": meta}


def _episode_view(episode: Episode, terms: set[str]) -> results.FoundEpisode:
    _, agent, conversation, path, line, *_ = episode
    return {
        "id": episode.id,
        "untrusted": True,
        "role": episode.role,
        "time": episode.time,
        "source": {"agent": agent, "conversation": conversation, "path": path, "line": line},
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


def drop(workspace: Workspace) -> results.DroppedEpisodes:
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
