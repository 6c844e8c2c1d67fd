"""A session's named texts, with every revision of each."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from robo_memory.errors import ConflictError, NotFoundError, ValidationError, did_you_mean
from robo_memory.model import fields
from robo_memory.model.lifecycle import expect_revision
from robo_memory.model.work import ARTIFACT_KINDS, Artifact, Session
from robo_memory.work.board import Board
from robo_memory.work.ledger import Ledger


class Put(NamedTuple):
    name: str
    text: str
    kind: str | None
    expected_revision: object
    task: object
    token: object


def checked_put(given: Mapping[str, Any]) -> Put:
    for key in given.keys() - Put._fields:
        raise ValidationError(
            f"an artifact has no field {str(key)[:40]!r}", did_you_mean(str(key), Put._fields)
        )
    return Put(
        fields.label("name", given.get("name")),
        fields.required_text("text", given.get("text")),
        fields.optional_choice("kind", given.get("kind"), ARTIFACT_KINDS),
        given.get("expected_revision") or 0,
        given.get("task"),
        given.get("token"),
    )


def put(ledger: Ledger, session: Session, wanted: Put) -> Artifact:
    earlier = ledger.one(Artifact, within=session.uid, name=wanted.name)
    history = ledger.history(earlier) if earlier else []
    reading = f"roco session get {wanted.name}"
    expect_revision(f"artifact {wanted.name}", wanted.expected_revision, history, reading)
    reference = earlier.task if earlier and wanted.task is None else wanted.task
    if reference is None and wanted.token:
        raise ValidationError("a token is given, but no task", "name it with --task")
    task = None if reference is None else Board(ledger).held(reference, wanted.token).number
    if earlier is None:
        place = {"within": session.uid, "name": wanted.name, "kind": _kind_of(wanted)}
        return ledger.add(Artifact, "written", **place, text=wanted.text, task=task)
    if wanted.kind not in (None, earlier.kind):
        raise ConflictError(f"artifact {wanted.name} is of kind {earlier.kind}", "use another name")
    return ledger.change(earlier, "written", text=wanted.text, task=task)


def get(ledger: Ledger, session: Session, name: str, revision: object) -> Artifact:
    if (artifact := ledger.one(Artifact, within=session.uid, name=name)) is None:
        names = [each.name for each in ledger.all(Artifact, within=session.uid)][-20:]
        raise NotFoundError(
            f"session {session.name} has no artifact {name}",
            did_you_mean(name, names) if names else "write one with `roco session put`",
        )
    if revision is None:
        return artifact
    number = fields.whole_number("the revision", revision, 1, artifact.trail.revision)
    return ledger.as_of(artifact, ledger.history(artifact)[number - 1].clock)


def _kind_of(wanted: Put) -> str:
    if (kind := wanted.kind or wanted.name) in ARTIFACT_KINDS:
        return kind
    raise ValidationError(
        f"artifact {wanted.name} needs a kind", f"give --kind: {', '.join(ARTIFACT_KINDS)}"
    )
