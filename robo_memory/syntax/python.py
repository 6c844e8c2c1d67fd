"""Python's syntax tree, written out the same way by every interpreter.

`ast.dump` will not do: its fields, its f-strings and its `repr` of text vary with the version.
"""

import ast
import warnings
from collections.abc import Callable
from itertools import groupby
from typing import Any

from robo_memory.syntax.fstrings import has_unportable_fstring
from robo_memory.syntax.unreadable import Unreadable

# Newer syntax is refused everywhere, or teammates would get different fingerprints for one file.
OLDEST_GRAMMAR = (3, 11)
# Each interpreter gives up at a depth of its own, all of them beyond this one.
MAX_DEPTH = 400
# Joins a name to its type parameters, where those are rewritten for the oldest grammar.
TYPE_PARAMETERS = "__0of0__"

_IGNORED_FIELDS = frozenset({"ctx", "kind", "type_comment", "type_ignores"})
_HOLD_EXPRESSIONS = (ast.expr, ast.Expression)

_Tidier = Callable[[Any], list[Any]]
# How a type of node begins, then the name, label and tidier of each field.
_Shape = tuple[str, list[tuple[str, str, _Tidier | None]]]
_SHAPES: dict[type[ast.AST], _Shape] = {}


def python_code(module: ast.Module, data: bytes) -> str:
    """The canonical form of a module; empty when it has no code."""
    shebang = data.partition(b"\n")[0].decode("latin-1") if data.startswith(b"#!") else ""
    if all(map(_is_docstring, module.body)):
        return shebang
    return f"{shebang}\n{dump(module)}"


def parse(data: bytes) -> ast.Module:
    """Takes bytes, so that a coding cookie is honoured."""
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
    """Equal for two nodes when they differ only in position, spelling and docstrings."""
    parts: list[str] = []
    try:
        _write(node, parts.append, MAX_DEPTH)
    except RecursionError as error:
        raise Unreadable from error
    return "".join(parts)


def _write(node: Any, emit: Callable[[str], None], depth_left: int) -> None:
    """Empty fields are left out, so that one added by a later Python changes nothing."""
    node_type = type(node)
    if node_type is ast.Name:
        emit(f"${node.id};")
    elif node_type is ast.Constant:
        emit(_literal(node.value))
    elif not isinstance(node, ast.AST):
        emit(_literal(node))
    elif not depth_left:
        raise Unreadable
    else:
        opener, fields = _SHAPES.get(node_type) or _learn_shape(node_type)
        emit(opener)
        for name, label, tidy in fields:
            value = getattr(node, name)
            if tidy and value:
                value = tidy(value)
            if type(value) is not list:
                if value is not None:
                    emit(label)
                    _write(value, emit, depth_left - 1)
            elif value:
                emit(label)
                for child in value:
                    _write(child, emit, depth_left - 1)
        emit(")")


def _learn_shape(node_type: type[ast.AST]) -> _Shape:
    names = [name for name in node_type._fields if name not in _IGNORED_FIELDS]
    fields = [(name, f" {name}=", _tidier(node_type, name)) for name in names]
    return _SHAPES.setdefault(node_type, (f"({node_type.__name__}", fields))


def _tidier(node_type: type[ast.AST], field: str) -> _Tidier | None:
    if field == "format_spec" or node_type is ast.JoinedStr:
        return _fstring_parts
    if node_type is ast.Delete:
        return _unparenthesised
    if field in ("body", "orelse", "finalbody") and not issubclass(node_type, _HOLD_EXPRESSIONS):
        return _without_docstrings
    return None


def _fstring_parts(value: ast.expr | list[ast.expr]) -> list[object]:
    """Interpreters cut the literal text of an f-string in different places."""
    if not isinstance(value, list):
        value = value.values if isinstance(value, ast.JoinedStr) else [value]
    pieces = [piece.value if isinstance(piece, ast.Constant) else piece for piece in value]
    parts: list[object] = []
    for is_text, group in groupby(filter(None, pieces), lambda piece: isinstance(piece, str)):
        run = list(group)
        parts.extend(["".join(map(str, run))] if is_text else run)
    return parts


def _unparenthesised(targets: list[ast.expr]) -> list[ast.expr]:
    """Formatters wrap a long `del a, b` in parentheses."""
    return targets[0].elts if len(targets) == 1 and isinstance(targets[0], ast.Tuple) else targets


def _without_docstrings(block: list[ast.stmt]) -> list[ast.stmt]:
    return [statement for statement in block if not _is_docstring(statement)]


def _is_docstring(node: object) -> bool:
    """Any string that is a statement: attributes are documented that way too."""
    return (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Constant)
        and isinstance(node.value.value, str)
    )


def _literal(value: object) -> str:
    if isinstance(value, str):
        return f"'{len(value)}:{value}"
    if isinstance(value, bytes):
        return f"<bytes {value.hex()}>"
    if type(value) is int:
        return f"<{value:#x}>"  # Decimal conversion is quadratic, and refuses huge numbers.
    return f"<{value!r}>"
