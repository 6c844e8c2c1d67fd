"""This module reads declarations that begin with a keyword."""

from itertools import takewhile

from robo_memory.syntax.lexed.bare_heads import assigned, is_import, script_heads
from robo_memory.syntax.lexed.code import Code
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
from robo_memory.syntax.lexed.heads import (
    CONSTANT,
    Head,
    Statement,
    dotted_name,
    first_brace,
    further_names,
)
from robo_memory.syntax.lexed.statements import items
from robo_memory.syntax.lexed.tokens import STRING, words

_NOT_A_NAME = words("extends implements")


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
    role = CONSTANT if statement.value and not is_import(code, statement.value) else VALUE
    if code.texts[head[0]] in ("{", "["):
        return _destructured(code, head[0], role)
    if code.grammar.groups:
        names = [code.texts[i] for i in head if i == head[0] or code.texts[i - 1] == ","]
    else:
        names = [code.texts[head[0]], *further_names(code, statement)]
    if len(names) == 1 and code.is_word(head[0]):
        return [assigned(code, names[0], statement.value)]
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
    return script_heads(code, statement, head) if code.grammar.assigned_functions else []
