"""Which changes of standing are allowed."""

from robo_memory.errors import IllegalTransitionError
from robo_memory.model.types import Memory
from robo_memory.model.vocabulary import LIVE


def check_move(memory: Memory, status: str) -> None:
    """A live memory may go anywhere but back to provisional; a retired one, only to the archive."""
    if memory.standing == "expired" and status != "needs_review":
        return
    if memory.standing in LIVE or (status == "archived" and memory.standing != "archived"):
        return
    raise IllegalTransitionError(
        f"memory {memory.id} is {memory.standing} and cannot become {status}",
        "a retired memory stays retired; if it holds again, record it anew",
    )


def check_live(memory: Memory) -> None:
    if memory.standing not in LIVE:
        revival = f'keep it with `roco status {memory.id} activate --reason "..."`'
        raise IllegalTransitionError(
            f"memory {memory.id} is {memory.standing} and can no longer be changed",
            revival if memory.standing == "expired" else "record a new memory instead",
        )
