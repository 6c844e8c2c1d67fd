"""These checks refuse a change that the stored status or the revision does not allow."""

from collections.abc import Sequence

from robo_memory.errors import ConflictError, IllegalTransitionError
from robo_memory.model.events import Event
from robo_memory.model.fields import EDITABLE, whole_number
from robo_memory.model.types import Memory
from robo_memory.model.vocabulary import LIVE, RETIRED

_MAX_LISTED = 5
_NAMED_FIELDS = (*EDITABLE, "title", "cites", "paths", "depends_on")


def check_transition(memory: Memory, status: str) -> None:
    """A live memory may go anywhere but back to provisional; a retired one, only to the archive."""
    if memory.standing == "expired" and status != "needs_review":
        return
    if memory.standing in LIVE or (status == "archived" and memory.standing != "archived"):
        return
    raise IllegalTransitionError(
        f"memory {memory.id} is {memory.standing} and cannot become {status}",
        _revival(memory),
    )


def check_retired(memory: Memory) -> None:
    if memory.standing not in RETIRED:
        raise IllegalTransitionError(
            f"memory {memory.id} is not retired, so it cannot be reopened",
            _revival(memory)
            if memory.standing == "expired"
            else f'to confirm it, run `roco status {memory.id} activate --reason "..."`',
        )


def _revival(memory: Memory) -> str:
    if memory.standing == "expired":
        return f'keep it with `roco status {memory.id} activate --reason "..."`'
    return f'if it holds again, first run `roco status {memory.id} reopen --reason "..."`'


def check_live(memory: Memory) -> None:
    if memory.standing not in LIVE:
        raise IllegalTransitionError(
            f"memory {memory.id} is {memory.standing} and can no longer be changed",
            _revival(memory),
        )


def expect_revision(what: str, expected: object, history: Sequence[Event], command: str) -> None:
    """Refuse a write for another revision. `history` is in order of arrival; `command` shows it."""
    if expected is None:
        return
    revision = whole_number("the expected revision", expected, 0)
    if revision == len(history):
        return
    missed = [_summary(event) for event in history[revision:]]
    if len(missed) > _MAX_LISTED:
        missed[:-_MAX_LISTED] = [f"{len(missed) - _MAX_LISTED} earlier changes"]
    since = f": {'; '.join(missed)}" if missed else ""
    raise ConflictError(
        f"{what} is at revision {len(history)}, not {revision}{since}",
        f"nothing was changed; read it with `{command}`, then expect revision {len(history)}",
    )


def _summary(event: Event) -> str:
    action = event.kind.removeprefix("task_").removeprefix("artifact_").replace("_", " ")
    if action == "edited":
        action += f" ({', '.join(name for name in _NAMED_FIELDS if name in event.payload)})"
    elif action == "retired":
        action = event.payload["status"]
    return f"{action} by {event.actor} at {event.at}"
