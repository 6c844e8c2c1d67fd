"""This module writes out Python's syntax tree the same way under every interpreter.

`ast.dump` will not do: its fields, its f-strings and its `repr` of text vary with the version.
"""

import ast
import warnings
from collections.abc import Callable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any

from robo_memory.syntax.python.fstrings import has_unportable_fstring
from robo_memory.syntax.unreadable import Unreadable

# Newer syntax is refused everywhere, or teammates would get different fingerprints for one file.
OLDEST_GRAMMAR = (3, 11)
# Each interpreter gives up at a depth of its own, all of them beyond this one.
MAX_DEPTH = 400
# Joins a name to its type parameters, where those are rewritten for the oldest grammar.
TYPE_PARAMETERS = "__0of0__"

# The fields of the oldest grammar that matter, so that one added later changes nothing.
_FIELDS = """
    annotation arg args asname attr bases body cases cause cls comparators context_expr conversion
    decorator_list defaults elt elts exc finalbody format_spec func generators guard handlers id
    ifs is_async items iter key keys keywords kw_defaults kwarg kwd_attrs kwd_patterns kwonlyargs
    left level lower module msg name names op operand ops optional_vars orelse pattern patterns
    posonlyargs rest returns right simple slice step subject target targets test type upper value
    values vararg
"""
_END_OF_LIST = "]"

_Children = Callable[[Any], Iterable[object]]


def parse(data: bytes) -> ast.Module:
    """Parse bytes, not text, so that a coding cookie is honoured."""
    if has_unportable_fstring(data):
        raise Unreadable
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(data, feature_version=OLDEST_GRAMMAR)
    # The parser reports its own stack overflow as MemoryError, and its bugs as SystemError.
    except (SyntaxError, ValueError, RecursionError, MemoryError, SystemError) as error:
        raise Unreadable from error


def plain_name(name: str) -> str:
    return name.partition(TYPE_PARAMETERS)[0] or name


def dump(node: ast.AST) -> str:
    """Return equal text for nodes that differ only in position, spelling and docstrings.

    It goes level by level, which needs no call per node. Each type has a fixed number of
    children and each list an end, so the words determine the tree. Every name is one word.
    """
    words: list[str] = []
    level: list[Any] = [node]
    for _ in range(MAX_DEPTH):
        below: list[object] = []
        for item in level:
            kind = type(item)
            if kind is str:
                words.append(item)
            elif kind is ast.Name:
                words.append(item.id)
            elif kind is list:
                if item:
                    words.append("[")
                    below += item
                    below.append(_END_OF_LIST)
                else:
                    words.append("[]")
            elif item is None:
                words.append("-")
            elif kind is ast.Constant:
                words.append(_literal(item.value))
            elif kind is int or kind is bool:
                words.append(_literal(item))
            elif kind is not ast.Expr or not is_docstring(item):
                label, children = _SHAPES.get(kind) or _learn_shape(kind)
                words.append(label)
                below += children(item)
        if not below:
            return " ".join(words)
        level = below
    raise Unreadable


def fields_of(node: ast.AST) -> Iterable[object]:
    """Return nodes, lists of them, and plain values, far quicker than `iter_child_nodes`."""
    return (_SHAPES.get(type(node)) or _learn_shape(type(node)))[1](node)


def is_docstring(node: ast.stmt) -> bool:
    """Count any string that is a statement, since attributes are documented that way too."""
    return (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Constant)
        and isinstance(node.value.value, str)
    )


def _learn_shape(kind: type[ast.AST]) -> tuple[str, _Children]:
    known = _FIELDS.split()
    fields = [field for field in kind._fields if field in known]

    def few_children(node: ast.AST) -> Iterable[object]:
        return (getattr(node, fields[0]),) if fields else ()

    children: _Children = attrgetter(*fields) if len(fields) > 1 else few_children
    return _SHAPES.setdefault(kind, (f"({kind.__name__}", children))


def _fstring_parts(node: ast.expr | None) -> list[ast.expr]:
    """Interpreters cut the literal text of an f-string in different places."""
    pieces = node.values if isinstance(node, ast.JoinedStr) else [node] if node else []
    parts: list[ast.expr] = []
    for kind, run in groupby(pieces, type):
        if kind is not ast.Constant:
            parts += run
        elif text := "".join(map(attrgetter("value"), run)):
            parts.append(ast.Constant(text))
    return parts


def _unparenthesised(targets: list[ast.expr]) -> list[ast.expr]:
    """Formatters wrap a long `del a, b` in parentheses."""
    return targets[0].elts if len(targets) == 1 and isinstance(targets[0], ast.Tuple) else targets


def _literal(value: object) -> str:
    if isinstance(value, str):
        return f"'{len(value)}:{value}"
    if isinstance(value, bytes):
        return f"<bytes:{value.hex()}>"
    if type(value) is int:
        return f"<{value:#x}>"  # Decimal conversion is quadratic, and refuses huge numbers.
    return f"<{value!r}>"


_SHAPES: dict[type[ast.AST], tuple[str, _Children]] = {
    ast.Delete: ("(Delete", lambda node: [_unparenthesised(node.targets)]),
    ast.JoinedStr: ("(JoinedStr", lambda node: [_fstring_parts(node)]),
    ast.FormattedValue: (
        "(FormattedValue",
        lambda node: [node.value, node.conversion, _fstring_parts(node.format_spec)],
    ),
}
