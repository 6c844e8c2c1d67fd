"""These types describe a statement, and what it is found to declare."""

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
    element: Statement | None = None  # its own part of a pattern: the `a` in `{a, b} = c`


def first_brace(code: Code, indexes: list[int]) -> int | None:
    return next((index for index in indexes if code.texts[index] == "{"), None)


def dotted_name(code: Code, head: list[int]) -> str:
    parts = []
    for index in head[::2]:
        if not code.is_word(index):
            break
        parts.append(code.texts[index])
        if code.texts[index + 1] != ".":
            break
    return ".".join(parts)


def further_names(code: Code, statement: Statement) -> list[str]:
    """Find the `b` and `c` of `a = 1, b = 2, *c`."""
    indexes = []
    resumes = 0
    for index in statement.head + statement.value:
        if index >= resumes and code.texts[index] not in ("*", "&"):
            indexes.append(index)
            resumes = code.after(index)  # The commas in `Map<A, B, C>` separate no names.
    texts = [code.texts[index] for index in indexes] + [","]
    return [
        texts[n]
        for n in range(1, len(indexes))
        if texts[n - 1] == "," and code.is_word(indexes[n]) and texts[n + 1] in ("=", ",", "[", ":")
    ]
