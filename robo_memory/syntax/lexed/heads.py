"""A statement, and what it is found to declare."""

from typing import NamedTuple

from robo_memory.syntax.lexed.code import Code

CONSTANT = "constant"  # a role beside those of keywords: a value that counts for its readers
OBJECT = "object"  # a constant whose members can be named


class Statement(NamedTuple):
    """`head` and `value` list tokens outside brackets; a pair is listed by its opener."""

    start: int
    end: int  # exclusive, and short of the semicolon
    head: list[int]  # without annotations and type arguments
    value: list[int]  # from the `=` on


class Head(NamedTuple):
    name: str  # dotted if the declaration names its owner
    role: str
    body: int | None = None  # the brace before its members


def first_brace(code: Code, indexes: list[int]) -> int | None:
    return next((index for index in indexes if code.texts[index] == "{"), None)


def further_names(code: Code, statement: Statement) -> list[str]:
    """The `b` and `c` of `a = 1, b = 2, *c`."""
    indexes = [i for i in statement.head + statement.value if code.texts[i] not in ("*", "&")]
    texts = [code.texts[index] for index in indexes] + [","]
    return [
        texts[n]
        for n in range(1, len(indexes))
        if texts[n - 1] == "," and code.is_word(indexes[n]) and texts[n + 1] in ("=", ",", "[", ":")
    ]
