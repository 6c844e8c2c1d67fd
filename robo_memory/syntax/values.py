"""JSON and TOML by value.

Keys keep their order, which `exports` in package.json and many a rule table depend on.
"""

import re
from typing import NamedTuple

from robo_memory.syntax.unreadable import Unreadable

# Each interpreter gives up at a depth of its own, all of them beyond this one.
MAX_DEPTH = 100
# tomllib takes time and memory quadratic in the length of a dotted key.
_MAX_DOTS_IN_LINE = 200
# tomllib drops the digits of a time beyond microseconds.
_NANOSECONDS = r":\d\d\.\d{7}"


class _Number(NamedTuple):
    """Kept as written: readers disagree on `1` and `1.0`, and on digits beyond a double's."""

    spelling: str


class _Object(NamedTuple):
    """Keeps repeated keys, since readers disagree on which one wins."""

    members: list[tuple[str, object]]


def json_code(text: str) -> str:
    import json

    try:
        value = json.loads(
            text,
            object_pairs_hook=_Object,
            parse_int=_Number,
            parse_float=_Number,
            parse_constant=_Number,
        )
    except (ValueError, RecursionError) as error:
        raise Unreadable from error
    return dump(value)


def toml_code(text: str) -> str:
    import tomllib

    if re.search(_NANOSECONDS, text) or any(
        line.count(".") > _MAX_DOTS_IN_LINE for line in text.split("\n")
    ):
        raise Unreadable
    try:
        table = tomllib.loads(text, parse_float=_Number)
    except (ValueError, RecursionError) as error:
        raise Unreadable from error
    return dump(table) if table else ""


def dump(value: object, depth_left: int = MAX_DEPTH) -> str:
    if not depth_left:
        raise Unreadable
    match value:
        case str():
            return f"'{len(value)}:{value}"
        case _Number(spelling):
            return f"<number {spelling}>"
        case dict():
            return dump(_Object(list(value.items())), depth_left)
        case _Object(members):
            pairs = [dump(key) + dump(member, depth_left - 1) for key, member in members]
            return "{" + "".join(pairs) + "}"
        case list():
            return "[" + "".join([dump(item, depth_left - 1) for item in value]) + "]"
        case int() if not isinstance(value, bool):
            return f"<{value:#x}>"
        case _:
            return f"<{value}>"
