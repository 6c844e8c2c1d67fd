"""A session has participants, and named texts (artifacts) with every revision of each."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from robo_memory.errors import (
    ConflictError,
    IllegalTransitionError,
    NotFoundError,
    ValidationError,
    did_you_mean,
)
from robo_memory.model import fields
from robo_memory.model.lifecycle import expect_revision
from robo_memory.model.times import days_ago, now
from robo_memory.model.vocabulary import ARTIFACT_KINDS, ArtifactKind
from robo_memory.model.work import Artifact, Participant, Session, Task
from robo_memory.work.board import Board, status_of
from robo_memory.work.ledger import Ledger

_IDLE_DAYS = 1
_MAX_OFFERED = 10


class SessionBook:
    """The book acts for one actor in one worktree, since namesakes rarely share a checkout."""

    def __init__(self, ledger: Ledger, worktree: str) -> None:
        self.ledger, self.worktree = ledger, worktree

    def find(self, name: str | None) -> Session:
        """Return the named session, or else the actor's own, or else the only open one."""
        if name is not None:
            if found := self.ledger.one(Session, name=name):
                return found
            recent = [each.name for each in self.ledger.all(Session)[-_MAX_OFFERED:]]
            raise NotFoundError(
                f"there is no session {name}",
                did_you_mean(name, recent) if recent else "open one with `roco session start`",
            )
        if found := self.current():
            return found
        running = self.ledger.all(Session, status="open")
        if len(running) == 1:
            return running[0]
        if running:
            names = ", ".join(each.name for each in running[-_MAX_OFFERED:])
            raise ValidationError("several sessions are open", f"give one as session: {names}")
        raise NotFoundError(
            "no session is open", "run `roco session start`, or give the name of a session"
        )

    def current(self) -> Session | None:
        participants = self.ledger.all(Participant, name=self.ledger.actor, status="present")
        participants.sort(key=lambda p: (p.worktree == self.worktree, p.trail.updated_clock))
        return self.ledger.one(Session, uid=participants[-1].within) if participants else None

    def participant(self, session: Session) -> Participant | None:
        participants = self.ledger.all(Participant, within=session.uid, name=self.ledger.actor)
        return next((each for each in participants if each.worktree == self.worktree), None)

    def present(self, session: Session) -> list[Participant]:
        return self.ledger.all(Participant, within=session.uid, status="present")

    def start(self, name: str | None) -> tuple[Session, bool, list[Session]]:
        """Return the session, whether it existed, and the abandoned ones that were closed."""
        earlier = self.ledger.one(Session, name=name) if name else None
        if earlier is None:
            name = name or f"{now()[:10]}-{os.urandom(3).hex()}"
            secret = os.urandom(16).hex()
            session = self.ledger.add(Session, "started", name=name, status="open", secret=secret)
        else:
            session = self._reopened(earlier)
        self.update_participant(session, "joined", status="present")
        return session, earlier is not None, self._close_abandoned(but=session)

    def for_writing(self, name: str | None) -> Session:
        """Find a session that has not ended, and reopen it if it has lapsed."""
        session = self.find(name)
        if session.status == "ended":
            raise IllegalTransitionError(
                f"session {session.name} was ended by {session.trail.updated_by}",
                f"open it again with `roco session start {session.name}`",
            )
        return self._reopened(session)

    def update_participant(self, session: Session, action: str, **changes: object) -> Participant:
        if participant := self.participant(session):
            return self.ledger.change(participant, action, **changes)
        place = {"within": session.uid, "name": self.ledger.actor, "worktree": self.worktree}
        return self.ledger.add(Participant, action, **(place | {"status": "left"} | changes))

    def leave(self, session: Session) -> Session:
        """End the session when its last participant leaves, or its first while no lease runs.

        The others stay present, so that their next write goes to no other session.
        """
        participant = self.update_participant(session, "left", status="left")
        is_first = participant.uid == self.ledger.all(Participant, within=session.uid)[0].uid
        if self.present(session) and (not is_first or self._has_running_lease(session)):
            return session
        return self.ledger.change(session, "ended", status="ended")

    def _reopened(self, session: Session) -> Session:
        is_open = session.status == "open"
        return session if is_open else self.ledger.change(session, "reopened", status="open")

    def _close_abandoned(self, but: Session) -> list[Session]:
        left = {
            self.ledger.change(each, "left", status="left").within
            for each in self.ledger.all(Participant, name=self.ledger.actor, status="present")
            if each.worktree == self.worktree and each.within != but.uid
        }
        return [
            self.ledger.change(session, "lapsed", status="lapsed")
            for session in self.ledger.all(Session, status="open")
            if session.uid != but.uid
            and self._is_abandoned(session, has_just_left=session.uid in left)
        ]

    def _has_running_lease(self, session: Session) -> bool:
        tasks = self.ledger.all(Task, within=session.uid, status="claimed")
        return any(status_of(task) == "claimed" for task in tasks)

    def _is_abandoned(self, session: Session, *, has_just_left: bool) -> bool:
        if self._has_running_lease(session):
            return False
        if has_just_left and not self.present(session):
            return True
        tasks = self.ledger.all(Task, within=session.uid)
        participants = self.ledger.all(Participant, within=session.uid)
        artifacts = self.ledger.all(Artifact, within=session.uid)
        trails = [
            session.trail,
            *(each.trail for group in (tasks, participants, artifacts) for each in group),
        ]
        return max(trail.updated_at for trail in trails) < days_ago(_IDLE_DAYS)


class NewArtifact(NamedTuple):
    name: str
    text: str
    kind: ArtifactKind | None
    expected_revision: object
    task: object
    token: object


def checked_artifact(given: Mapping[str, object]) -> NewArtifact:
    for key in given.keys() - NewArtifact._fields:
        raise ValidationError(
            f"an artifact has no field {str(key)[:40]!r}",
            did_you_mean(str(key), NewArtifact._fields),
        )
    return NewArtifact(
        fields.label("name", given.get("name")),
        fields.required_text("text", given.get("text")),
        fields.optional_choice("kind", given.get("kind"), ARTIFACT_KINDS),
        given.get("expected_revision") or 0,
        given.get("task"),
        given.get("token"),
    )


def put_artifact(ledger: Ledger, session: Session, wanted: NewArtifact) -> Artifact:
    earlier = ledger.one(Artifact, within=session.uid, name=wanted.name)
    history = ledger.history(earlier) if earlier else []
    reading = f"roco session get {wanted.name}"
    expect_revision(f"artifact {wanted.name}", wanted.expected_revision, history, reading)
    reference = earlier.task if earlier and wanted.task is None else wanted.task
    if reference is None and wanted.token:
        raise ValidationError("a token is given, but no task", "give its id as task")
    task = None if reference is None else Board(ledger).held(reference, wanted.token).number
    if earlier is None:
        place = {"within": session.uid, "name": wanted.name, "kind": _kind_of(wanted)}
        return ledger.add(Artifact, "written", **place, text=wanted.text, task=task)
    if wanted.kind not in (None, earlier.kind):
        raise ConflictError(f"artifact {wanted.name} is of kind {earlier.kind}", "use another name")
    return ledger.change(earlier, "written", text=wanted.text, task=task)


def get_artifact(ledger: Ledger, session: Session, name: str, revision: object) -> Artifact:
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


def _kind_of(wanted: NewArtifact) -> str:
    if (kind := wanted.kind or wanted.name) in ARTIFACT_KINDS:
        return kind
    raise ValidationError(
        f"artifact {wanted.name} needs a kind", f"give kind: {', '.join(ARTIFACT_KINDS)}"
    )
