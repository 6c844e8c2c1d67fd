"""Keeps what was said to and by coding agents as episodes, and proposes its conclusions."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice

from robo_memory.drift.verify import Verifier
from robo_memory.errors import NotFoundError, PolicyError
from robo_memory.harvest.conversations.checkouts import Checkouts
from robo_memory.harvest.conversations.discovery import FORMATS, discover, skipping_if_unreadable
from robo_memory.harvest.conversations.finds import finds_in
from robo_memory.harvest.conversations.passages import passages_of
from robo_memory.installers.agents.consent import Consent
from robo_memory.model import fields
from robo_memory.model.episodes import AGENT_TITLES, ROLES, Conversation, Message
from robo_memory.model.finds import CONVERSATIONS, USUAL_LIMIT
from robo_memory.model.progress import counting
from robo_memory.model.times import now
from robo_memory.model.types import Json
from robo_memory.operations.harvest.episodes import has_history, open_history
from robo_memory.operations.harvest.repository import fill, fit_to_keep
from robo_memory.operations.inbox import open_inbox
from robo_memory.store.history import HistoryFile
from robo_memory.workspace.workspace import Workspace

_PASSAGES_AT_ONCE = 2000
_LONGEST_TURN = 4 * 1024 * 1024  # bytes of transcript; an agent waits for its hook


def listing(workspace: Workspace) -> Json:
    found = discover(Checkouts(workspace.repository), workspace.warn)
    versions = {}
    if has_history(workspace):
        with closing(open_history(workspace)) as history:
            versions = history.versions()
    data = [_view(each, versions.get(each.id)) for each in found]
    unread = sum(each["state"] != "read" for each in data)
    return {"data": data, "total": len(data), "unread": unread, "meta": workspace.meta()}


def _view(conversation: Conversation, read_at: str | None) -> Json:
    known = {name: value for name, value in conversation._asdict().items() if name != "version"}
    state = "new" if read_at is None else "read" if read_at == conversation.version else "changed"
    return {"id": conversation.id, **known, "state": state}


def harvest(workspace: Workspace, ids: Sequence[str] | None, limit: int) -> Json:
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
        counts = {"read": len(unread), "episodes": added}
        return counts | _propose(workspace, history, checkouts, limit)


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
    workspace: Workspace, agent: str, name: str, transcript: str | None, said: Json
) -> Json:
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
        position = history.position(bookmark) | {"at_most": _LONGEST_TURN}
        written = _messages(workspace, conversation, checkouts, position) if path else ()
        messages = chain(
            (each for each in written if (each.time or "") >= since),
            # The transcript may lag behind the turn.
            (Message(role, said[role], now()) for role in ROLES if isinstance(said[role], str)),
        )
        added = _keep(history, conversation, messages, bookmark, position)
        return {"episodes": added} | _propose(workspace, history, checkouts, USUAL_LIMIT)


def _messages(
    workspace: Workspace, conversation: Conversation, checkouts: Checkouts, position: Json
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
    position: Json,
) -> int:
    """In short transactions, so that a hook can take its turn. The bookmark moves last."""
    passages, added = chain.from_iterable(map(passages_of, messages)), 0
    while True:
        batch = list(islice(passages, _PASSAGES_AT_ONCE))
        with history.writing():
            added += history.add(conversation, batch)
            if len(batch) < _PASSAGES_AT_ONCE:
                history.mark(bookmark, position.pop("version", ""), position)
                return added


def _propose(workspace: Workspace, history: HistoryFile, checkouts: Checkouts, limit: int) -> Json:
    """The inbox notes the last episode that it has seen, so an interrupted run loses nothing."""
    store = workspace.store("repo", create=True)
    with closing(open_inbox(workspace)) as inbox:
        unit, newest = f"history {history.identity()}", history.count()
        seen = int(inbox.versions(CONVERSATIONS).get(unit, 0))
        episodes, verifier = history.between(seen, newest), Verifier(workspace.reader, store)
        finds = list(fit_to_keep(finds_in(episodes, checkouts, workspace.reader, verifier)))
        with inbox.writing():
            inbox.add(CONVERSATIONS, finds)
            inbox.note(CONVERSATIONS, {unit: str(newest)})
        return fill(workspace, inbox, [CONVERSATIONS], limit)
