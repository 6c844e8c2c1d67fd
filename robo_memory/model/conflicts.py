"""A write that was meant for an earlier revision is refused, and told what it missed."""

from collections.abc import Sequence

from robo_memory.errors import ConflictError
from robo_memory.model.events import Event
from robo_memory.model.fields import EDITABLE, whole_number

_MAX_TOLD = 5
_NAMED_FIELDS = (*EDITABLE, "title", "cites", "paths", "depends_on")


def expect_revision(what: str, expected: object, history: Sequence[Event], reading: str) -> None:
    """`history` is in the order of arrival, and `reading` is the command that shows `what`."""
    if expected is None:
        return
    revision = whole_number("the expected revision", expected, 0)
    if revision == len(history):
        return
    missed = [_told(event) for event in history[revision:]]
    if len(missed) > _MAX_TOLD:
        missed[:-_MAX_TOLD] = [f"{len(missed) - _MAX_TOLD} earlier changes"]
    since = f": {'; '.join(missed)}" if missed else ""
    raise ConflictError(
        f"{what} is at revision {len(history)}, not {revision}{since}",
        f"nothing was changed; read it with `{reading}`, then expect revision {len(history)}",
    )


def _told(event: Event) -> str:
    action = event.kind.removeprefix("task_").removeprefix("artifact_").replace("_", " ")
    if action == "edited":
        action += f" ({', '.join(name for name in _NAMED_FIELDS if name in event.payload)})"
    elif action == "retired":
        action = event.payload["status"]
    return f"{action} by {event.actor} at {event.at}"
