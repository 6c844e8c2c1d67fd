"""Judges candidates. A verdict is an event of the store, so a rejected one never comes back."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

from robo_memory import config
from robo_memory.drift.anchor_check import HOLDS, check_anchor
from robo_memory.drift.targets import parse_target
from robo_memory.errors import AnchorError, NotFoundError, StoreError, ValidationError
from robo_memory.model import fields
from robo_memory.model.events import LOCAL, next_event
from robo_memory.model.finds import CONVERSATIONS, Candidate, Proposal
from robo_memory.model.lifecycle import check_live
from robo_memory.model.types import Anchor, Json, Memory
from robo_memory.store.inbox import InboxFile
from robo_memory.workspace import views
from robo_memory.workspace.lookup import find as find_memory
from robo_memory.workspace.transaction import Change, changing
from robo_memory.workspace.workspace import Workspace

_SETTLED = "candidate_settled"
_WORDS = ("type", "statement", "why_it_matters", "details")


def open_inbox(workspace: Workspace) -> InboxFile:
    return InboxFile(_path(workspace))


def _path(workspace: Workspace) -> str:
    return config.beside_journal(workspace.repository.common_dir, "inbox.db")


def settled_among(workspace: Workspace, candidates: Sequence[Candidate]) -> set[str]:
    histories = workspace.store("repo").log.histories(map(_uid, candidates))
    return {
        each.key
        for each in candidates
        if any((event.kind, event.origin) == (_SETTLED, LOCAL) for event in histories[_uid(each)])
    }


def _uid(candidate: Candidate) -> str:
    return f"c_{candidate.key}"


def pending(workspace: Workspace, inbox: InboxFile) -> list[Candidate]:
    proposed = inbox.proposed()
    settled = settled_among(workspace, proposed)
    return [each for each in proposed if each.key not in settled]


def listing(workspace: Workspace, source: str | None, limit: int | None) -> Json:
    most = None if limit is None else fields.whole_number("limit", limit, 0)
    found, waiting = [], 0
    if os.path.exists(_path(workspace)):
        workspace.store("repo", create=True)
        with closing(open_inbox(workspace)) as inbox:
            found = [each for each in pending(workspace, inbox) if source in (None, each.source)]
            waiting = inbox.count_waiting()
    data = [_view(workspace, each) for each in found[:most]]
    return {"data": data, "total": len(found), "waiting": waiting, "meta": workspace.meta()}


def _view(workspace: Workspace, candidate: Candidate) -> Json:
    find, disk = candidate.find, workspace.repository.disk
    paths = [
        dict(views.anchor_state(each, check_anchor(workspace.reader, each, disk)))
        for each in find.anchors
    ]
    return {
        "id": candidate.id,
        **{name: getattr(find, name) for name in _WORDS},
        "source": candidate.source,
        "place": find.place,
        "commit": find.commit,
        "score": round(find.score, 3),
        "paths": paths,
        "drifted": any(each["state"] != HOLDS for each in paths),
    }


class _Judging:
    def __init__(self, change: Change, inbox: InboxFile, references: Sequence[object]) -> None:
        self.change, self.inbox = change, inbox
        by_id = {each.id: each for each in pending(change.workspace, inbox)}
        ids = [fields.whole_number("a candidate's id", each, 1) for each in references]
        if missing := [str(each) for each in ids if each not in by_id]:
            raise NotFoundError(
                f"there is no candidate {', '.join(missing)} in the inbox",
                "`roco inbox` lists them",
            )
        self.candidates = [by_id[each] for each in dict.fromkeys(ids)]

    def settle(self, verdict: str, reason: str | None = None) -> list[int]:
        store, actor = self.change.store, self.change.workspace.actor
        uids, payload = map(_uid, self.candidates), {"verdict": verdict}
        store.append([next_event(uid, [], _SETTLED, actor, reason, payload) for uid in uids])
        keys = [each.key for each in self.candidates]
        store.afterwards(partial(_remove, self.change.workspace, keys))
        return [each.id for each in self.candidates]


def _remove(workspace: Workspace, keys: list[str]) -> None:
    """The verdict stands by now. What is left here is not shown, and the next harvest clears it."""
    with suppress(StoreError), closing(open_inbox(workspace)) as inbox:
        inbox.remove(keys)


@contextmanager
def _judging(workspace: Workspace, references: Sequence[object]) -> Iterator[_Judging]:
    if not references:
        raise ValidationError("no candidate is named", "give ids from `roco inbox`")
    if not os.path.exists(_path(workspace)):
        raise NotFoundError("the inbox is empty", "fill it with `roco harvest`")
    store = workspace.store("repo", create=True)
    with closing(open_inbox(workspace)) as inbox, changing(workspace, store) as change:
        yield _Judging(change, inbox, references)


def accept(workspace: Workspace, references: Sequence[object], given: Mapping[str, Any]) -> Json:
    """Each becomes a provisional memory, of the code as it is now."""
    if len(references) > 1 and given.get("statement") is not None:
        raise ValidationError("a statement is for one candidate", "accept one, or use `merge`")
    with _judging(workspace, references) as judging:
        change = judging.change
        memories = [
            _record(change, [each], _changed(change, each.find, given))
            for each in judging.candidates
        ]
        numbers = judging.settle("accepted")
    pairs = zip(numbers, memories, strict=True)
    return {"data": [_accepted(memory) | {"candidate": number} for number, memory in pairs]}


def edit(workspace: Workspace, reference: object, given: Mapping[str, Any]) -> Json:
    if all(given.get(name) is None for name in (*_WORDS, "paths")):
        raise ValidationError("there is nothing to change", 'give a field, as in --statement "..."')
    with _judging(workspace, [reference]) as judging:
        (candidate,) = judging.candidates
        find = _changed(judging.change, candidate.find, given)
        judging.inbox.replace(candidate, find)
    # Under an operation id this is kept in the store, where a candidate's words do not belong.
    return {"id": candidate.id}


def merge(
    workspace: Workspace, references: Sequence[object], into: object, given: Mapping[str, Any]
) -> Json:
    """Into one new memory, or into one that exists. It gets all their anchors and commits."""
    if into is None and len(references) < 2:
        raise ValidationError(
            "one candidate cannot be merged", "name more, or a memory with --into"
        )
    if into is not None and any(given.get(name) is not None for name in _WORDS):
        raise ValidationError("that memory keeps its words", "change them with `roco edit`")
    with _judging(workspace, references) as judging:
        change, candidates = judging.change, judging.candidates
        anchors = tuple(anchor for each in candidates for anchor in each.find.anchors)
        details = _joined(text for each in candidates for text in _texts(each.find))
        find = _changed(
            change, candidates[0].find._replace(anchors=anchors, details=details), given
        )
        if into is None:
            memory = _record(change, candidates, find)
        else:
            memory = find_memory(workspace, str(into), "repo")[1]
            _extend(change, memory, candidates, find)
        return _accepted(memory) | {"candidates": judging.settle("merged")}


def reject(workspace: Workspace, references: Sequence[object], reason: str | None) -> Json:
    reason = fields.text("reason", reason)
    with _judging(workspace, references) as judging:
        return {"rejected": judging.settle("rejected", reason)}


def _changed(change: Change, find: Proposal, given: Mapping[str, Any]) -> Proposal:
    find = find._replace(**fields.checked({name: given.get(name) for name in _WORDS}))
    if given.get("paths") is None:
        return find
    repository = change.workspace.repository
    targets = dict.fromkeys(parse_target(text, repository) for text in given["paths"] if text)
    return find._replace(anchors=tuple(map(change.verifier.anchor, targets)))


def _record(change: Change, candidates: Sequence[Candidate], find: Proposal) -> Memory:
    words = {name: value for name in _WORDS if (value := getattr(find, name))}
    payload = fields.DEFAULTS | words | {"scope": "repo", "anchors": _present(change, find, [])}
    memory = change.record(payload, _provenance(candidates))
    _cite_commits(change, memory, candidates)
    return change.state(memory).memory


def _extend(
    change: Change, memory: Memory, candidates: Sequence[Candidate], find: Proposal
) -> None:
    state = change.state(memory)
    check_live(state.memory)
    if anchors := _present(change, find, state.anchors):
        change.add(memory, "anchored", _provenance(candidates), {"anchors": anchors})
    details = _joined([state.memory.details, find.details])
    change.add(memory, "edited", _provenance(candidates), {"details": details})
    _cite_commits(change, memory, candidates)


def _texts(find: Proposal) -> tuple[str | None, ...]:
    return find.statement, find.why_it_matters, find.details


def _joined(texts: Iterable[str | None]) -> str | None:
    return fields.text("details", "\n\n".join(dict.fromkeys(filter(None, texts))))


def _present(change: Change, find: Proposal, known: Sequence[Anchor]) -> list[Json]:
    """Whoever accepts a candidate vouches for the code that is in front of them."""
    anchors = {}
    for anchor in find.anchors:
        if confirmed := change.verifier.confirmation(anchor):
            anchors[confirmed.target] = confirmed._replace(id=os.urandom(4).hex()).to_json()
        else:
            change.warn_once_saved(f"{anchor.target.label} is gone, so it is left out")
    if find.anchors and not anchors:
        raise AnchorError(
            f"the code that it is about is not here: {find.anchors[0].target.label}",
            'judge it on the branch that has it, or give --path ("" for no anchor)',
        )
    taken = {anchor.target for anchor in known}
    return [anchor for target, anchor in anchors.items() if target not in taken]


def _cite_commits(change: Change, memory: Memory, candidates: Sequence[Candidate]) -> None:
    """This promotes nothing: it shows where the words came from, not that they hold."""
    cited = {item.ref for item in change.state(memory).evidence}
    for commit in dict.fromkeys(each.find.commit for each in candidates):
        if commit and commit not in cited:
            evidence = {"kind": "commit", "description": "The commit that it was harvested from"}
            status = "verified" if change.workspace.repository.tree(commit) else "unverified"
            change.add(
                memory,
                "evidence_added",
                None,
                evidence | {"ref": commit, "status": status, "inherited": True},
            )


def _provenance(candidates: Sequence[Candidate]) -> str:
    """It is shared with the memory, so it names no conversation's file."""
    places = (
        "a conversation" if each.source == CONVERSATIONS else each.find.place for each in candidates
    )
    return f"harvested from {', '.join(dict.fromkeys(places))}"[:500]


def _accepted(memory: Memory) -> Json:
    return {"id": memory.id, "uid": memory.uid, "statement": memory.statement}
