"""Long loops report how far they are, to whoever is listening in this thread."""

from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")

listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)
_STEP = 50


def report(activity: str, done: int, total: int) -> None:
    if notify := listener.get():
        notify(activity, done, total)


def counting(activity: str, items: Collection[_Item], step: int = _STEP) -> Iterator[_Item]:
    """Yield the items, and report progress after every `step` of them."""
    if listener.get() is None or len(items) < step:
        yield from items
        return
    for done, item in enumerate(items):
        if done % step == 0:
            report(activity, done, len(items))
        yield item
    report(activity, len(items), len(items))
