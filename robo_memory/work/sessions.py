"""Who is in which session."""

import os

from robo_memory.errors import IllegalTransitionError, NotFoundError, ValidationError, did_you_mean
from robo_memory.model.times import days_ago, now
from robo_memory.model.work import Artifact, Participant, Session, Task
from robo_memory.work.board import status_of
from robo_memory.work.ledger import Ledger

_IDLE_DAYS = 1
_MAX_OFFERED = 10


class SessionBook:
    """Of the ledger's actor in one worktree: agents that share a name rarely share a checkout."""

    def __init__(self, ledger: Ledger, worktree: str) -> None:
        self.ledger, self.worktree = ledger, worktree

    def find(self, name: str | None) -> Session:
        """By name; or else the one that the actor is in; or else the only open one."""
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
            raise ValidationError("several sessions are open", f"name one with --session: {names}")
        raise NotFoundError(
            "no session is open", "run `roco session start`, or name one with --session"
        )

    def current(self) -> Session | None:
        seats = self.ledger.all(Participant, name=self.ledger.actor, status="present")
        seats.sort(key=lambda seat: (seat.worktree == self.worktree, seat.trail.changed))
        return self.ledger.one(Session, uid=seats[-1].within) if seats else None

    def seat(self, session: Session) -> Participant | None:
        seats = self.ledger.all(Participant, within=session.uid, name=self.ledger.actor)
        return next((seat for seat in seats if seat.worktree == self.worktree), None)

    def present(self, session: Session) -> list[Participant]:
        return self.ledger.all(Participant, within=session.uid, status="present")

    def start(self, name: str | None) -> tuple[Session, bool, list[Session]]:
        """The session, whether it existed, and those that were found dangling and closed."""
        earlier = self.ledger.one(Session, name=name) if name else None
        if earlier is None:
            name = name or f"{now()[:10]}-{os.urandom(3).hex()}"
            secret = os.urandom(16).hex()
            session = self.ledger.add(Session, "started", name=name, status="open", secret=secret)
        else:
            session = self._reopened(earlier)
        self.sit(session, "joined", status="present")
        return session, earlier is not None, self._close_dangling(but=session)

    def for_writing(self, name: str | None) -> Session:
        """A session that was taken for dangling was not, if someone writes to it."""
        session = self.find(name)
        if session.status == "ended":
            raise IllegalTransitionError(
                f"session {session.name} was ended by {session.trail.updated_by}",
                f"open it again with `roco session start {session.name}`",
            )
        return self._reopened(session)

    def sit(self, session: Session, action: str, **fields: object) -> Participant:
        if seat := self.seat(session):
            return self.ledger.change(seat, action, **fields)
        place = {"within": session.uid, "name": self.ledger.actor, "worktree": self.worktree}
        return self.ledger.add(Participant, action, **(place | {"status": "left"} | fields))

    def leave(self, session: Session) -> Session:
        """It ends with the last who is in it; or with the first, unless a lease is running.

        Those who are left keep their seats, so that their next write goes to no other session.
        """
        seat = self.sit(session, "left", status="left")
        is_first = seat.uid == self.ledger.all(Participant, within=session.uid)[0].uid
        if self.present(session) and (not is_first or self._has_running_lease(session)):
            return session
        return self.ledger.change(session, "ended", status="ended")

    def _reopened(self, session: Session) -> Session:
        is_open = session.status == "open"
        return session if is_open else self.ledger.change(session, "reopened", status="open")

    def _close_dangling(self, but: Session) -> list[Session]:
        left = {
            self.ledger.change(seat, "left", status="left").within
            for seat in self.ledger.all(Participant, name=self.ledger.actor, status="present")
            if seat.worktree == self.worktree and seat.within != but.uid
        }
        return [
            self.ledger.change(session, "lapsed", status="lapsed")
            for session in self.ledger.all(Session, status="open")
            if session.uid != but.uid
            and self._is_dangling(session, has_just_left=session.uid in left)
        ]

    def _has_running_lease(self, session: Session) -> bool:
        tasks = self.ledger.all(Task, within=session.uid, status="claimed")
        return any(status_of(task) == "claimed" for task in tasks)

    def _is_dangling(self, session: Session, *, has_just_left: bool) -> bool:
        if self._has_running_lease(session):
            return False
        if has_just_left and not self.present(session):
            return True
        tasks = self.ledger.all(Task, within=session.uid)
        seats = self.ledger.all(Participant, within=session.uid)
        artifacts = self.ledger.all(Artifact, within=session.uid)
        trails = [
            session.trail,
            *(each.trail for group in (tasks, seats, artifacts) for each in group),
        ]
        return max(trail.updated_at for trail in trails) < days_ago(_IDLE_DAYS)
