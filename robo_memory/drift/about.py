"""A memory's `about` lists the files, folders and globs where it applies. They never drift."""

from collections.abc import Collection

from robo_memory.drift.reader import Reader
from robo_memory.drift.targets import TargetParser, covers_any
from robo_memory.errors import AnchorError
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model import fields
from robo_memory.model.types import Target
from robo_memory.store.store import Store


def from_top(given: object, parser: TargetParser) -> list[str]:
    """Return typed paths as they are stored: from the top, with a slash after each folder."""
    return [_place(text, parser) for text in fields.text_list("about", given) if text]


def _place(text: str, parser: TargetParser) -> str:
    try:
        target = parser.parse(text)
    except AnchorError as error:
        error.hint = error.hint and error.hint.replace("record ID --add-path", "edit ID --about")
        raise
    if target.selector:
        raise AnchorError(
            f"about takes files, folders and globs, and {target.label} is a part of a file",
            f"give {target.path}, or make that part an anchor",
        )
    return target.label


def with_rules_over(
    reader: Reader,
    store: Store,
    before: Tree,
    after: Snapshot,
    among: Collection[int] | None = None,
) -> set[int]:
    """Return the memories that have a rule and are about a file that the change touches."""
    ruled = [it for it in store.memories.ruled_places() if among is None or it[1] in among]
    reached = {
        place
        for place in dict(ruled)
        if covers_any(Target.of_place(place), reader.changes(after, before))
    }
    return {key for place, key in ruled if place in reached}


def applying_to(store: Store, paths: Collection[str]) -> list[int]:
    """Return the memories that are about one of these files."""
    wide = [it for it in store.memories.wide_places() if covers_any(Target.of_place(it), paths)]
    return store.memories.about([*paths, *wide])
