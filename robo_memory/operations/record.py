"""Makes new memories."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from robo_memory.drift.parts import narrower
from robo_memory.drift.targets import TargetParser
from robo_memory.drift.verify import Verifier
from robo_memory.errors import AmbiguousIdError, NotFoundError, ValidationError
from robo_memory.model import fields
from robo_memory.model.events import Event, new_uid, next_event
from robo_memory.model.progress import counting
from robo_memory.model.times import in_seconds
from robo_memory.model.types import Anchor, Json, Target
from robo_memory.model.vocabulary import SCOPES, Scope
from robo_memory.recall.similar import similar
from robo_memory.store.store import Store
from robo_memory.text.decoding import Line
from robo_memory.workspace import views
from robo_memory.workspace.lookup import find_beside
from robo_memory.workspace.workspace import Workspace

REJECTIONS = (ValidationError, NotFoundError, AmbiguousIdError)
_KEYS = {*fields.EDITABLE, "scope", "paths", "lesson_from", "created_by", "ttl"}
_ALSO_SPELLED = {"why": "why_it_matters", "path": "paths", "tag": "tags"}
_MAX_ANCHORS = 200


def record(workspace: Workspace, given: Mapping[str, Any]) -> Json:
    recorder = _Recorder(workspace, _scope_of(given))
    if given.get("paths") and workspace.in_repository:
        workspace.repository.index.read_ahead()
    events = recorder.events_for(given)
    alike = similar(recorder.store, events[0].payload["statement"])
    (birth,) = recorder.save(events)
    anchors = list(map(Anchor.from_json, birth.payload["anchors"]))
    return {
        "id": birth.number,
        "uid": birth.uid,
        "status": "provisional",
        "paths": [dict(views.path(anchor)) for anchor in anchors],
        "similar": [
            {"id": memory.id, "statement": memory.statement, "relation": relation}
            for memory, relation in alike
        ],
        "suggested_paths": _narrower(workspace, anchors, birth.payload["statement"]),
        "expires_at": birth.payload.get("expires_at"),
    }


def _narrower(workspace: Workspace, anchors: list[Anchor], statement: str) -> list[Json]:
    return [
        {"path": target.label, "instead_of": anchor.target.label}
        for anchor in anchors
        for target in narrower(workspace.reader, anchor.target, statement)
    ]


def record_batch(workspace: Workspace, lines: Sequence[Line]) -> Json:
    """The good lines are kept, in one transaction, and the others are named."""
    workspace.place("repo")
    recorder = _Recorder(workspace, "repo")
    events, failed = [], []
    recorder.prepare_anchors(lines)
    for line in counting("Checking", lines):
        try:
            given = _known_keys(workspace, line.fields())
            if _scope_of(given) != "repo":
                raise ValidationError(
                    "a batch takes repository memories only", "record global ones one at a time"
                )
            events += recorder.events_for(given)
        except REJECTIONS as error:
            failed.append(dict(views.rejected(line.number, error)))
    numbers = [birth.number for birth in recorder.save(events)] if events else []
    return {"created": len(numbers), "created_ids": numbers, "failed": failed}


def _scope_of(given: Mapping[str, Any]) -> Scope:
    return fields.choice("scope", given.get("scope") or "repo", SCOPES)


def _known_keys(workspace: Workspace, line: Json) -> Json:
    given = {}
    for written, value in line.items():
        key = written.strip().lower()
        key = _ALSO_SPELLED.get(key, key)
        if key not in _KEYS:
            workspace.warn(f"the key {written[:40]!r} is not known, and was ignored")
        given[key] = value
    return given


class _Recorder:
    def __init__(self, workspace: Workspace, scope: Scope) -> None:
        self._workspace = workspace
        self._scope = scope
        self._anchors: dict[Target, Anchor] = {}
        self._targets: dict[str, Target] = {}

    @cached_property
    def store(self) -> Store:
        """Created only once there is something to record."""
        return self._workspace.store(self._scope, create=True)

    @cached_property
    def _verifier(self) -> Verifier:
        store = self.store
        return Verifier(self._workspace.reader, store)

    @cached_property
    def _parser(self) -> TargetParser:
        return TargetParser(self._workspace.repository)

    def prepare_anchors(self, lines: Sequence[Line]) -> None:
        texts: set[str] = set()
        for line in lines:
            with suppress(ValidationError):
                given = _known_keys(self._workspace, line.fields())
                texts.update(fields.text_list("paths", given.get("paths")))
        targets = []
        for text in texts:
            with suppress(ValidationError):
                targets.append(self._target(text))
        if targets:
            reader = self._verifier.reader
            for target in reader.file_by_file(targets, reader.repository.disk):
                with suppress(ValidationError):
                    self._anchor(target)

    def events_for(self, given: Mapping[str, Any]) -> list[Event]:
        values = fields.DEFAULTS | fields.checked(
            {**given, "statement": given.get("statement") or ""}
        )
        paths = fields.text_list("paths", given.get("paths"))
        fields.check_scope_rules(self._scope, values.get("assumptions"), bool(paths))
        if len(paths) > _MAX_ANCHORS:
            raise ValidationError(
                f"{len(paths)} anchors are more than {_MAX_ANCHORS}",
                "anchor to a folder or a glob",
            )
        actor = fields.text("actor", given.get("created_by")) or self._workspace.actor
        targets = dict.fromkeys(map(self._target, paths))
        source = given.get("lesson_from")
        source = None if source is None else find_beside(self._workspace, self._scope, source)
        payload = {name: value for name, value in values.items() if value}
        anchors = {each.target: each.to_json() for each in map(self._anchor, targets)}
        payload |= {"scope": self._scope, "anchors": list(anchors.values())}
        if actor != self._workspace.actor:
            payload["recorded_by"] = self._workspace.actor
        if given.get("ttl") is not None:
            from robo_memory.text.durations import seconds_in

            payload["expires_at"] = in_seconds(
                seconds_in("the ttl", given["ttl"], self._workspace.warn)
            )
        birth = next_event(new_uid(), [], "recorded", actor, None, payload)
        if source is None:
            return [birth]
        link = {"link_type": "lesson_from", "to": source.uid}
        return [birth, next_event(birth.uid, [birth], "linked", actor, None, link)]

    def save(self, events: list[Event]) -> list[Event]:
        with self._workspace.writing(self.store):
            added = self.store.append(events)
            if self._anchors:
                self._verifier.save()
        return [event for event in added if event.kind == "recorded"]

    def _target(self, text: str) -> Target:
        if text not in self._targets:
            self._targets[text] = self._parser.parse(text)
        return self._targets[text]

    def _anchor(self, target: Target) -> Anchor:
        if target not in self._anchors:
            self._anchors[target] = self._verifier.anchor(target)
        return self._anchors[target]
