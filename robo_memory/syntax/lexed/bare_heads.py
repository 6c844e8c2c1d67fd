"""This module reads what is declared without a keyword: members, and names assigned to."""

from collections.abc import Iterator

from robo_memory.syntax.lexed.code import Code
from robo_memory.syntax.lexed.grammars import CLASS, FUNCTION, NAMESPACE, VALUE
from robo_memory.syntax.lexed.heads import (
    CONSTANT,
    OBJECT,
    Head,
    Statement,
    dotted_name,
    first_brace,
)
from robo_memory.syntax.lexed.tokens import NUMBER, STRING

_EXPORTS = ("module.exports.", "exports.")


def member_heads(code: Code, statement: Statement) -> list[Head]:
    """Read a member that has no keyword: `static async *name() {}`, `name = 1`."""
    head = [index for index in statement.head if code.texts[index] != "*"]
    if not head:
        return []
    place = 0
    while place + 1 < len(head) and _modifies_member(code, head, place):
        place += 1
    name = _member_name(code, head[place])
    is_constant = any(code.texts[i] in code.grammar.constant_modifiers for i in head[:place])
    found = assigned(code, name, statement.value)
    if found.role in (CONSTANT, OBJECT) and not is_constant:
        found = Head(name, VALUE)
    return [found] if name else []


def _modifies_member(code: Code, head: list[int], place: int) -> bool:
    following = head[place + 1]
    is_modifier = code.texts[head[place]] in code.grammar.modifiers
    return is_modifier and code.texts[following] not in ("(", ":", "?", "!")


def _member_name(code: Code, index: int) -> str:
    kind, text, _, _ = code.tokens[index]
    if text == "#":
        return text + code.texts[index + 1]
    if text == "[":
        return "".join(code.texts[index : code.after(index)])
    if kind == STRING:
        return text[1:-1]
    is_name = code.is_word(index) or kind == NUMBER
    return text if is_name and code.texts[index + 1] != "." else ""


def script_heads(code: Code, statement: Statement, head: list[int]) -> list[Head]:
    """Read JavaScript's `export default …`, `a.b = …` and `(function () {…})()`."""
    texts = [code.texts[index] for index in head]
    if code.texts[statement.start : statement.start + 2] == ["export", "default"]:
        return [Head("default", OBJECT, head[0]) if texts[0] == "{" else Head("default", VALUE)]
    if not statement.value:
        return [Head("", NAMESPACE, body) for body in _wrapper_bodies(code, head)]
    target = dotted_name(code, head)
    if target != "".join(texts):
        return []
    name = _assigned_name(target)
    return [] if passes_on(code, name, statement.value) else [assigned(code, name, statement.value)]


def passes_on(code: Code, name: str, value: list[int]) -> bool:
    """`exports.f = f` and `{f: f}` define nothing."""
    return [code.texts[index] for index in value[1:]] == [name]


def _assigned_name(target: str) -> str:
    """`exports.f` is `f`, and `A.prototype.f` is `A.f`."""
    for prefix in _EXPORTS:
        if f"{target}.".startswith(prefix):
            return target[len(prefix) :] or "default"
    return ".".join(part for part in target.split(".") if part != "prototype")


def _wrapper_bodies(code: Code, head: list[int]) -> Iterator[int]:
    """Find the bodies of a function that is called at once, and of those it is passed."""
    if code.texts[head[0]] not in ("(", "!"):
        return
    for outer in head:
        if code.texts[outer] == "{":
            yield outer
        elif code.texts[outer] == "(":
            yield from _function_bodies(code, outer)


def _function_bodies(code: Code, opener: int) -> Iterator[int]:
    index = opener + 1
    while index < code.closers[opener]:
        if code.texts[index] == "{" and code.texts[index - 1] in (")", "=>"):
            yield index
        index = code.after(index)


def is_import(code: Code, value: list[int]) -> bool:
    texts = [code.texts[index] for index in value]
    return texts[1:3] == ["require", "("] and "," not in texts and texts.count("(") == 1


def assigned(code: Code, name: str, value: list[int]) -> Head:
    if len(value) < 2 or is_import(code, value):
        return Head(name, VALUE)
    texts = [code.texts[index] for index in value[1:5] if code.texts[index] not in ("async", "<")]
    role = code.grammar.keywords.get(texts[0]) if texts else None
    if role == CLASS:
        return Head(name, role, first_brace(code, value))
    is_called_at_once = code.texts[value[-1]] == "("
    if (role == FUNCTION and not is_called_at_once) or texts[1:2] == ["=>"]:
        return Head(name, FUNCTION)
    if code.grammar.assigned_functions and texts[:2] == ["(", ":"]:
        return Head(name, FUNCTION)
    if code.grammar.assigned_functions and code.texts[value[1]] == "{":
        return Head(name, OBJECT, value[1])
    return Head(name, CONSTANT)
