"""Reads what is new in each source, and fills the inbox with the best of all that was found."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress

from robo_memory import config
from robo_memory.errors import ValidationError
from robo_memory.git.listing import is_partial
from robo_memory.harvest.source import Source
from robo_memory.model import fields
from robo_memory.model.finds import REPOSITORY_SOURCES, Candidate, Proposal
from robo_memory.model.types import Json
from robo_memory.operations.inbox import open_inbox, settled_among
from robo_memory.recall.disagreement import REPETITION, difference
from robo_memory.recall.similar import overlap, similar, subject
from robo_memory.store.inbox import InboxFile
from robo_memory.text import secrets
from robo_memory.workspace.workspace import Workspace

_ALIKE = 0.7  # of their words in common


def harvest(workspace: Workspace, names: Sequence[str], limit: int) -> Json:
    from robo_memory.harvest.sources import source_named

    names = [fields.choice("source", each, REPOSITORY_SOURCES) for each in names]
    limit = fields.whole_number("limit", limit, 0, 10_000)
    workspace.store("repo", create=True)
    if "commits" in (names or REPOSITORY_SOURCES) and is_partial(workspace.repository):
        workspace.warn("this is a partial clone, so its commits are not read")
    with closing(open_inbox(workspace)) as inbox:
        before = {each.key for each in inbox.proposed()}
        read = {
            name: _catch_up(inbox, name, source_named(name, workspace.reader))
            for name in names or REPOSITORY_SOURCES
        }
        withdrawn = len(before - {each.key for each in inbox.proposed()})
        return {"read": read, "withdrawn": withdrawn} | fill(workspace, inbox, read, limit)


def _catch_up(inbox: InboxFile, name: str, source: Source) -> int:
    before, now = inbox.versions(name), source.units()
    new = {unit: version for unit, version in now.items() if before.get(unit) != version}
    finds = list(fit_to_keep(source.finds(list(new)))) if new else []
    with inbox.writing():
        inbox.drop(name, [unit for unit in before if before[unit] != now.get(unit)])
        inbox.add(name, finds)
        inbox.note(name, new)
    return len(new)


def fit_to_keep(finds: Iterable[Proposal]) -> Iterator[Proposal]:
    """With credentials masked, and without those that could not become memories."""
    for find in finds:
        texts = {name: getattr(find, name) for name in ("statement", "why_it_matters", "details")}
        with suppress(ValidationError):
            masked = {name: secrets.redact(text) for name, text in texts.items() if text}
            quoted = find.quoted and secrets.redact(find.quoted)
            yield find._replace(**fields.checked(masked), quoted=quoted)


def fill(workspace: Workspace, inbox: InboxFile, sources: Collection[str], limit: int) -> Json:
    """Until the inbox holds `limit` candidates of these sources."""
    entering: list[Candidate] = []
    with inbox.writing():
        inbox.remove(list(settled_among(workspace, inbox.proposed() + inbox.waiting(sources))))
        present = inbox.proposed()
        room = limit - sum(each.source in sources for each in present)
        repeats = 0
        for candidate in inbox.waiting(sources):
            if len(entering) >= room:
                break
            if _is_known(workspace, candidate, [*present, *entering]):
                repeats += 1
            else:
                inbox.propose(candidate)
                entering.append(candidate)
        counts = {"proposed": len(entering), "inbox": len(present) + len(entering)}
        counts |= {"repeats": repeats, "waiting": inbox.count_waiting() - repeats}
    if config.service("chat").url:
        from robo_memory.operations.harvest.reword import reword

        counts["reworded"] = reword(workspace, inbox, entering)
    return counts | {"meta": dict(workspace.meta())}


def _is_known(workspace: Workspace, candidate: Candidate, others: Sequence[Candidate]) -> bool:
    statement = candidate.find.statement
    said = [each.statement for each, _ in similar(workspace.store("repo"), statement)]
    said += [each.find.statement for each in others]
    own = subject(statement)
    found = [difference(statement, each) for each in said if overlap(own, subject(each)) >= _ALIKE]
    # In a short rule one word makes another rule. Comments and commits come in near copies.
    if candidate.source in ("comments", "commits"):
        return any(not each.is_contradiction for each in found)
    return any(each == REPETITION for each in found)
