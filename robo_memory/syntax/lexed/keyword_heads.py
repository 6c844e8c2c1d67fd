"""This module reads declarations that begin with a keyword, and members and assignments."""

from collections.abc import Iterator
from itertools import takewhile

from robo_memory.syntax.lexed.code import (
    CONSTANT,
    OBJECT,
    Code,
    Head,
    Statement,
    dotted_name,
    first_brace,
    further_names,
)
from robo_memory.syntax.lexed.grammars import (
    CLASS,
    EXTENSION,
    FUNCTION,
    INTERFACE,
    MODULE,
    NAMESPACE,
    TYPE,
    VALUE,
)
from robo_memory.syntax.lexed.statements import items
from robo_memory.syntax.lexed.tokens import NUMBER, STRING, words

_NOT_A_NAME = words("extends implements")

_EXPORTS = ("module.exports.", "exports.")


def keyword_heads(code: Code, statement: Statement) -> list[Head]:
    head = _without_modifiers(code, statement.head)
    role = code.grammar.keywords.get(code.texts[head[0]])
    if role is None or code.texts[head[0] + 1] in (".", "="):
        return _without_keyword(code, statement, head)
    if role == NAMESPACE:
        return [Head("", role, first_brace(code, head))]
    return heads_after_keyword(code, statement._replace(head=head[1:]), role)


def heads_after_keyword(code: Code, statement: Statement, role: str) -> list[Head]:
    head = statement.head
    if role == VALUE:
        return _values(code, statement) if head else []
    if role == EXTENSION:
        return [Head(_extended_type(code, head), role, first_brace(code, head))]
    name = _function_name(code, head) if role == FUNCTION else _type_name(code, head, role)
    if not name and code.grammar.assigned_functions and role in (FUNCTION, CLASS):
        name = "default"
    if role == TYPE and len(head) > 2 and code.texts[head[-2]] == "interface":
        role = INTERFACE
    body = head[-1] if head and code.texts[head[-1]] == "{" else None
    return [Head(name, role, body)] if name else []


def _without_modifiers(code: Code, head: list[int]) -> list[int]:
    place = 0
    while place + 1 < len(head) and _is_modifier(code, head[place]):
        place += 1
    return head[place:]


def _is_modifier(code: Code, index: int) -> bool:
    grammar, text, following = code.grammar, code.texts[index], code.texts[index + 1]
    if text == "const":  # as in `const fn f` and `const enum E`, unlike `const type = 1`
        is_reserved = following in grammar.keywords or following in grammar.modifiers
        return is_reserved and (code.is_word(index + 2) or code.tokens[index + 2].kind == STRING)
    if code.texts[index - 1] in ("pub", "extern") and not code.is_word(index):
        return text != "{"  # `pub(crate)`, `extern "C"`
    return text in grammar.modifiers and following not in (".", ":", ",")


def _function_name(code: Code, head: list[int]) -> str:
    head = [index for index in head[:3] if code.texts[index] not in ("*", "!")]
    if len(head) > 1 and code.grammar.receivers and code.texts[head[0]] == "(":
        inside = range(head[0], code.after(head[0]))
        before_arguments = takewhile(lambda index: code.texts[index] != "[", inside)
        receiver = [code.texts[index] for index in before_arguments if code.is_word(index)]
        return ".".join([*receiver[-1:], code.texts[head[1]]])
    if not head or not code.is_word(head[0]):
        return ""
    is_raw = code.texts[head[0] : head[0] + 2] == ["r", "#"]
    return code.texts[head[0] + 2 * is_raw]


def _type_name(code: Code, head: list[int], role: str) -> str:
    if head and role == MODULE and code.tokens[head[0]].kind == STRING:
        return code.texts[head[0]][1:-1]
    name = dotted_name(code, head)
    return "" if name in _NOT_A_NAME else name


def _extended_type(code: Code, head: list[int]) -> str:
    """Return `T` for `impl T`, `impl Trait for &a::T<U>` and `impl Trait for [T]`."""
    target: list[int] = []
    for index in takewhile(lambda index: code.texts[index] not in ("where", "{", "+"), head):
        target = [] if code.texts[index] == "for" else target
        target.append(index)
    names = [code.texts[index] for index in target if code.is_word(index)]
    if names[-1:] in (["for"], ["mut"], ["const"]):
        inside = range(target[-1] + 1, code.after(target[-1]))
        names = [code.texts[index] for index in inside if code.is_word(index)][:1]
    return names[-1] if names else ""


def _values(code: Code, statement: Statement) -> list[Head]:
    head = _without_modifiers(code, statement.head)
    role = CONSTANT if statement.value and not _is_import(code, statement.value) else VALUE
    if code.texts[head[0]] in ("{", "["):
        return _destructured(code, head[0], role)
    if code.grammar.groups:
        names = [code.texts[i] for i in head if i == head[0] or code.texts[i - 1] == ","]
    else:
        names = [code.texts[head[0]], *further_names(code, statement)]
    if len(names) == 1 and code.is_word(head[0]):
        return [_assigned(code, names[0], statement.value)]
    return [Head(name, role) for name in names]


def _destructured(code: Code, opener: int, role: str) -> list[Head]:
    """What a name gets from `[a, b]` or `{a, ...b}` depends on the rest of the pattern."""
    heads = []
    for item in items(code, opener + 1, code.closers[opener]):
        stands_alone = code.texts[opener] == "{" and code.texts[item.start] != "..."
        heads += [
            Head(code.texts[index], role, element=item if stands_alone else None)
            for index in range(item.start, item.end)
            if code.is_word(index)
            and code.texts[index + 1] in (",", "=", "}", "]")
            and code.texts[index - 1] in (",", ":", "...", "{", "[")
        ]
    return heads


def _without_keyword(code: Code, statement: Statement, head: list[int]) -> list[Head]:
    texts = [code.texts[index] for index in head]
    if code.grammar.item_macros:
        holds_items = texts[-2:-1] == ["!"] or texts == ["{"]
        return [Head("", NAMESPACE, head[-1])] if holds_items and head[-1] in code.closers else []
    return _script_heads(code, statement, head) if code.grammar.assigned_functions else []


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
    found = _assigned(code, name, statement.value)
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


def _script_heads(code: Code, statement: Statement, head: list[int]) -> list[Head]:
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
    is_passed_on = passes_on(code, name, statement.value)
    return [] if is_passed_on else [_assigned(code, name, statement.value)]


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


def _is_import(code: Code, value: list[int]) -> bool:
    texts = [code.texts[index] for index in value]
    return texts[1:3] == ["require", "("] and "," not in texts and texts.count("(") == 1


def _assigned(code: Code, name: str, value: list[int]) -> Head:
    if len(value) < 2 or _is_import(code, value):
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
