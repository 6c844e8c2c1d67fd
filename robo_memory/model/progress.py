"""Long loops report how far they are, to whoever is listening in this thread."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")

listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)
_STEP = 50


def report(activity: str, done: int, total: int) -> None:
    if tell := listener.get():
        tell(activity, done, total)


def counting(activity: str, items: Collection[_Item], step: int = _STEP) -> Iterable[_Item]:
    is_quiet = listener.get() is None or len(items) < step
    return items if is_quiet else _reporting(activity, items, step)


def _reporting(activity: str, items: Collection[_Item], step: int) -> Iterator[_Item]:
    for done, item in enumerate(items):
        if done % step == 0:
            report(activity, done, len(items))
        yield item
    report(activity, len(items), len(items))
