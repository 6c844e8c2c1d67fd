"""Long loops report how far they are, to whoever is listening in this thread."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextvars import ContextVar

from robo_memory.lean import TypeVar

_Item = TypeVar("_Item")

listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)
_STEP = 50


def counting(activity: str, items: Collection[_Item]) -> Iterable[_Item]:
    report = listener.get()
    return items if report is None or len(items) < _STEP else _reporting(activity, items, report)


def _reporting(
    activity: str, items: Collection[_Item], report: Callable[[str, int, int], None]
) -> Iterator[_Item]:
    for done, item in enumerate(items):
        if done % _STEP == 0:
            report(activity, done, len(items))
        yield item
    report(activity, len(items), len(items))
