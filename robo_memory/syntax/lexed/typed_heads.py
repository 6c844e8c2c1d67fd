"""This module reads declarations that begin with a type, as in Java, C, C++ and C#."""

from itertools import takewhile

from robo_memory.syntax.lexed.code import (
    CONSTANT,
    Code,
    Head,
    Statement,
    first_brace,
    further_names,
)
from robo_memory.syntax.lexed.grammars import ENUM, FUNCTION, NAMESPACE, VALUE
from robo_memory.syntax.lexed.tokens import NUMBER, STRING, words

_CLAUSES = words("extends implements permits throws where")
_POINTERS = words("* & ^")


def typed_heads(code: Code, statement: Statement, owner: str) -> list[Head]:
    """`owner` is the type around the statement, if any."""
    head, grammar = statement.head, code.grammar
    texts = [code.texts[index] for index in head]
    if texts[-1] == "{" and _opens_namespace(code, head):
        return [Head("", NAMESPACE, head[-1])]
    if texts[0] in grammar.declares_nothing and not owner:
        return []
    if (keyword := type_keyword(code, head)) is not None:
        return _types(code, statement, keyword)
    if grammar.c_declarators and _only_mentions(code, statement, texts):
        return []
    if name := _function_name(code, head, owner):
        is_pointer = grammar.c_declarators and _has_initializer(code, statement)
        return [Head(name, CONSTANT if is_pointer else FUNCTION)]
    return _variables(code, statement, head, owner)


def type_keyword(code: Code, head: list[int]) -> int | None:
    """Return the place of `class` or its like, if the statement defines a type."""
    keywords = code.grammar.keywords
    places = (
        n for n, index in enumerate(head) if keywords.get(code.texts[index], NAMESPACE) != NAMESPACE
    )
    place = next(places, None)
    if place is None:
        return None
    if not code.grammar.c_declarators:
        after_parameters = any(code.texts[index] == "(" for index in head[:place])
        is_named = code.is_word(head[place] + 1)
        return place if is_named and not after_parameters else None
    header = _up_to_name_end(code, head[place:])
    is_function = any(
        code.texts[index] == "(" and not _is_attribute(code, index - 1) for index in header
    )
    ends_as_function = code.texts[header[-1]] == "(" and _is_macro(code.texts[header[-1] - 1])
    has_body = first_brace(code, head) is not None
    return place if has_body and not is_function and not ends_as_function else None


def _opens_namespace(code: Code, head: list[int]) -> bool:
    if code.texts[head[-1] - 2] == "extern":
        return code.tokens[head[-1] - 1].kind == STRING
    return any(
        code.grammar.keywords.get(code.texts[index]) == NAMESPACE and code.texts[index + 1] != "("
        for index in head
    )


def _only_mentions(code: Code, statement: Statement, texts: list[str]) -> bool:
    if statement.value or "{" in texts:
        return False
    is_forward = len(texts) > 1 and texts[-2] in code.grammar.keywords
    return is_forward or "friend" in texts or "using" in texts


def _up_to_name_end(code: Code, head: list[int]) -> list[int]:
    return list(takewhile(lambda index: not _ends_name(code, index), head))


def _ends_name(code: Code, index: int) -> bool:
    text = code.texts[index]
    return text in ("{", ":", ",") or (text in _CLAUSES and code.is_word(index + 1))


def _is_macro(word: str) -> bool:
    """Go by convention. Only ASCII is judged, as interpreters disagree on other letters."""
    return word.isascii() and len(word) > 1 and word.isupper()


def _is_attribute(code: Code, index: int) -> bool:
    word = code.texts[index]
    return word in code.grammar.modifiers or _is_macro(word)


def _types(code: Code, statement: Statement, keyword: int) -> list[Head]:
    head, grammar = statement.head, code.grammar
    role = grammar.keywords[code.texts[head[keyword]]]
    body = first_brace(code, head)
    header = [
        i for i in _up_to_name_end(code, head[keyword:]) if code.texts[i] not in grammar.keywords
    ]
    if not grammar.c_declarators or body is None:
        return [Head(code.texts[header[0]], role, body)] if header else []
    place = _last_name(code, header)
    names = [] if place is None else [_qualified(code, header, place)]
    declared = _variables(code, statement, head[head.index(body) :], "")
    if not names and declared and not statement.value:
        names.append(declared.pop(0).name)
    if role == ENUM and code.texts[head[keyword] + 1] not in grammar.keywords:
        # The members of a plain enum belong to the scope around it.
        return [*(Head(name, role) for name in names), Head("", role, body), *declared]
    return [*(Head(name, role, body) for name in names), *declared]


def _last_name(code: Code, head: list[int]) -> int | None:
    places = (
        place
        for place, index in reversed(list(enumerate(head)))
        if code.is_word(index)
        and code.texts[index] not in code.grammar.modifiers
        and code.texts[index + 1] != "("
    )
    return next(places, None)


def _qualified(code: Code, head: list[int], place: int, name: str = "") -> str:
    """Return the name at a place, with the `A::B::` and the `~` before it."""
    parts = [name or code.texts[head[place]]]
    if place and code.texts[head[place - 1]] == "~":
        parts, place = [f"~{parts[0]}"], place - 1
    while place > 1 and code.texts[head[place - 1]] == "::" and code.is_word(head[place - 2]):
        place -= 2
        if code.texts[head[place]] in code.grammar.modifiers:
            break
        parts.append(code.texts[head[place]])
    return ".".join(reversed(parts))


def _function_name(code: Code, head: list[int], owner: str) -> str:
    header = _up_to_name_end(code, head)
    macro = None
    for place, index in enumerate(header):
        if name := _special_name(code, header, place):
            return name
        if not _follows_name(code, header, place):
            continue
        name = _qualified(code, header, place - 1)
        if not code.grammar.c_declarators:
            is_call = not owner and (place == 1 or code.texts[header[place - 2]] == ".")
            return "" if is_call else name
        if "." in name or name.lstrip("~") == owner or not _calls_macro(code, header, place):
            return name
        macro = index
    has_body = code.texts[head[-1]] == "{"
    return _name_in_macro(code, macro) if macro and has_body else ""


def _special_name(code: Code, header: list[int], place: int) -> str:
    index = header[place]
    text = code.texts[index]
    if text == "operator" and _names_operator(code, index):
        return _qualified(code, header, place, _operator_name(code, index))
    if text == "this" and code.texts[index + 1] == "[":  # a C# indexer
        return text
    if text == "(" and place and code.grammar.c_declarators:
        return _parenthesized_name(code, index)
    return ""


def _follows_name(code: Code, header: list[int], place: int) -> bool:
    if not place or code.texts[header[place]] != "(":
        return False
    name = header[place - 1]
    return code.is_word(name) and code.texts[name] not in code.grammar.modifiers


def _calls_macro(code: Code, header: list[int], place: int) -> bool:
    """It is in capitals, has no type before it, or is like `__printf(1, 2) void log(…)`."""
    takes_number = place + 1 < len(header) and code.tokens[header[place] + 1].kind == NUMBER
    return place == 1 or takes_number or _is_macro(code.texts[header[place - 1]])


def _names_operator(code: Code, index: int) -> bool:
    """In C and Java, `operator` is an ordinary name."""
    following = code.texts[index + 1 : index + 3]
    if following[0] == "(":
        return following[1] == ")" and code.texts[index + 3] == "("
    return following[0] not in (";", "=", ",") or following[1] == "("


def _operator_name(code: Code, index: int) -> str:
    signs = [code.texts[index + 1]]
    signs += takewhile(lambda text: text not in ("(", ";"), code.texts[index + 2 : index + 12])
    space = " " if code.is_word(index + 1) else ""
    return f"operator{space}{''.join(signs)}"


def _parenthesized_name(code: Code, opener: int) -> str:
    """Find the `f` of `int (*f)(int)`, `int (*f)[2]` and `int (f)(int)`."""
    after = code.after(opener)
    if code.texts[after] not in ("(", "["):
        return ""
    inside = range(opener + 1, after - 1)
    if len(inside) != 1 and _POINTERS.isdisjoint(code.texts[opener + 1 : opener + 4]):
        return ""
    if code.texts[after : after + 2] == ["[", "["]:
        return ""
    before_parameters = takewhile(lambda index: code.texts[index] not in ("(", "["), inside)
    names = [code.texts[index] for index in before_parameters if code.is_word(index)]
    return names[-1] if names else ""


def _name_in_macro(code: Code, opener: int) -> str:
    """`TEST(Suite, Case) {…}` is `Suite.Case`, while `int CRC(int x) {…}` is `CRC`."""
    macro = code.texts[opener - 1]
    inside = range(opener + 1, code.after(opener) - 1)
    names = [code.texts[index] for index in inside[::2] if code.is_word(index)]
    is_list = ",".join(names) == "".join(code.texts[index] for index in inside)
    is_named_inside = _is_macro(macro) and is_list and names not in ([], ["void"])
    return ".".join(names) if is_named_inside else macro


def _has_initializer(code: Code, statement: Statement) -> bool:
    """Tell `int (*f)() = g` and `const Size size(2, 3)` from a function."""
    if statement.value:
        return code.texts[statement.value[0] + 1] not in ("0", "default", "delete")
    last = statement.head[-1]
    has_literal = code.texts[last] == "(" and code.tokens[last + 1].kind in (NUMBER, STRING)
    return has_literal and not _is_attribute(code, last - 1)


def _variables(code: Code, statement: Statement, head: list[int], owner: str) -> list[Head]:
    grammar = code.grammar
    declarator = head[:1] + _up_to_name_end(code, head[1:])
    place = _last_name(code, declarator)
    is_compact_constructor = place is not None and code.texts[declarator[place]] == owner
    if place is None or not (place or is_compact_constructor):
        return []
    if code.texts[declarator[place - 1]] == "." and not owner:
        return []
    sign = code.texts[statement.value[0]] if statement.value else ""
    has_value = sign == "=" or (grammar.c_declarators and code.texts[head[-1]] == "{")
    is_fixed = not owner or any(code.texts[i] in grammar.constant_modifiers for i in statement.head)
    is_alias = any(code.texts[index] in ("using", "typedef") for index in statement.head)
    role = CONSTANT if has_value and is_fixed and not is_alias else VALUE
    further = further_names(code, statement._replace(head=head))
    return [Head(name, role) for name in [_qualified(code, declarator, place), *further]]
