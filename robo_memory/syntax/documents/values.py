"""This module writes the values of JSON and TOML in a canonical form.

Keys keep their order, which `exports` in package.json and many a rule table depend on.
"""

from typing import NamedTuple

from robo_memory.syntax.unreadable import Unreadable

# Each interpreter gives up at a depth of its own, all of them beyond this one.
MAX_DEPTH = 100


class Number(NamedTuple):
    """A number is kept as written, since readers disagree on `1` and `1.0`, and on precision."""

    spelling: str


class Members(NamedTuple):
    """An object keeps its repeated keys, since readers disagree on which one wins."""

    members: list[tuple[str, object]]


def dump(value: object, depth_left: int = MAX_DEPTH) -> str:
    if not depth_left:
        raise Unreadable
    match value:
        case str():
            return f"'{len(value)}:{value}"
        case Number(spelling):
            return f"<number {spelling}>"
        case dict():
            return dump(Members(list(value.items())), depth_left)
        case Members(members):
            pairs = [dump(key) + dump(member, depth_left - 1) for key, member in members]
            return "{" + "".join(pairs) + "}"
        case list():
            return "[" + "".join([dump(item, depth_left - 1) for item in value]) + "]"
        case int() if not isinstance(value, bool):
            return f"<{value:#x}>"
        case _:
            return f"<{value}>"
