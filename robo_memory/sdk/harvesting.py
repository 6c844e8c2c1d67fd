"""Reads what is new in each source, and fills the inbox with the best of all that was found."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress

from robo_memory.errors import ValidationError
from robo_memory.harvest.source import Source
from robo_memory.model import fields, secrets
from robo_memory.model.finds import REPOSITORY_SOURCES, Candidate, Find
from robo_memory.model.types import Json
from robo_memory.recall.similar import overlap, similar, subject
from robo_memory.sdk.inbox import open_inbox, pending, settled_among
from robo_memory.sdk.workspace import Workspace
from robo_memory.store.inbox import InboxFile

_SAME_THING = 0.7  # of their words in common


def harvest(workspace: Workspace, names: Sequence[str], limit: int) -> Json:
    from robo_memory.harvest.sources import source_named

    names = [fields.choice("source", each, REPOSITORY_SOURCES) for each in names]
    limit = fields.whole_number("limit", limit, 0, 10_000)
    workspace.store("repo", create=True)
    with closing(open_inbox(workspace)) as inbox:
        read = {
            name: _catch_up(inbox, name, source_named(name, workspace.reader))
            for name in names or REPOSITORY_SOURCES
        }
        return {"read": read} | fill(workspace, inbox, read, limit)


def _catch_up(inbox: InboxFile, name: str, source: Source) -> int:
    before, now = inbox.versions(name), source.units()
    new = {unit: version for unit, version in now.items() if before.get(unit) != version}
    finds = list(fit_to_keep(source.finds(list(new)))) if new else []
    with inbox.writing():
        inbox.drop(name, [unit for unit in before if before[unit] != now.get(unit)])
        inbox.add(name, finds)
        inbox.note(name, new)
    return len(new)


def fit_to_keep(finds: Iterable[Find]) -> Iterator[Find]:
    """With credentials masked, and without those that could not become memories."""
    for find in finds:
        texts = {name: getattr(find, name) for name in ("statement", "why_it_matters", "details")}
        with suppress(ValidationError):
            masked = {name: secrets.redact(text) for name, text in texts.items() if text}
            yield find._replace(**fields.checked(masked))


def fill(workspace: Workspace, inbox: InboxFile, sources: Collection[str], limit: int) -> Json:
    """Until the inbox holds `limit` candidates of these sources."""
    proposed, entering = 0, []
    with inbox.writing():
        present = pending(workspace, inbox)
        said = [subject(each.find.statement) for each in present]
        room = limit - sum(each.source in sources for each in present)
        while room > 0 and (batch := inbox.waiting(sources, room)):
            settled = settled_among(workspace, batch)
            for candidate in batch:
                if candidate.key in settled or _is_known(workspace, candidate, said):
                    inbox.remove([candidate.key])
                else:
                    proposed += inbox.propose(candidate.key)
                    entering.append(candidate)
                    said.append(subject(candidate.find.statement))
                    room -= 1
        counts = {"proposed": proposed, "inbox": len(said), "waiting": inbox.count_waiting()}
    if os.environ.get("ROBO_CORTEX_CHAT_URL"):
        from robo_memory.sdk.rewording import reword

        counts["reworded"] = reword(workspace, inbox, entering)
    return counts | {"meta": workspace.meta()}


def _is_known(workspace: Workspace, candidate: Candidate, said: Sequence[set[str]]) -> bool:
    statement = candidate.find.statement
    memories = [subject(each.statement) for each, _ in similar(workspace.store("repo"), statement)]
    own = subject(statement)
    return any(overlap(own, other) >= _SAME_THING for other in (*said, *memories))
