"""Python's syntax tree, written out the same way by every interpreter.

`ast.dump` will not do: its fields, its f-strings and its `repr` of text vary with the version.
"""

import ast
import warnings
from collections.abc import Callable, Iterator
from itertools import groupby

from robo_memory.syntax.fstrings import has_modern_fstring
from robo_memory.syntax.unreadable import Unreadable

# Newer syntax is refused everywhere, or teammates would get different fingerprints for one file.
OLDEST_GRAMMAR = (3, 11)
# Each interpreter gives up at a depth of its own, all of them beyond this one.
MAX_DEPTH = 400

_IGNORED_FIELDS = frozenset({"ctx", "kind", "type_comment", "type_ignores"})


def python_code(data: bytes) -> str:
    """The canonical form of a module; empty when it has no code."""
    module = parse(data)
    shebang = data.partition(b"\n")[0].decode("latin-1") if data.startswith(b"#!") else ""
    if all(map(_is_docstring, module.body)):
        return shebang
    return f"{shebang}\n{dump(module)}"


def parse(data: bytes) -> ast.Module:
    """Takes bytes, so that a coding cookie is honoured."""
    if has_modern_fstring(data):
        raise Unreadable
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(data, feature_version=OLDEST_GRAMMAR)
    # The parser reports its own stack overflow as MemoryError, and its bugs as SystemError.
    except (SyntaxError, ValueError, RecursionError, MemoryError, SystemError) as error:
        raise Unreadable from error


def dump(node: ast.AST) -> str:
    """Equal for two nodes when they differ only in position, spelling and docstrings."""
    parts: list[str] = []
    try:
        _write(node, parts.append, MAX_DEPTH)
    except RecursionError as error:
        raise Unreadable from error
    return "".join(parts)


def _write(node: object, emit: Callable[[str], None], depth_left: int) -> None:
    if isinstance(node, ast.Constant):
        emit(_literal(node.value))
        return
    if not isinstance(node, ast.AST):
        emit(_literal(node))
        return
    if not depth_left:
        raise Unreadable
    emit(f"({type(node).__name__}")
    for name, children in _fields(node):
        emit(f" {name}=")
        for child in children:
            _write(child, emit, depth_left - 1)
    emit(")")


def _fields(node: ast.AST) -> Iterator[tuple[str, list[object]]]:
    """Empty fields are left out, so that one added by a later Python changes nothing."""
    for name in node._fields:
        value = getattr(node, name, None)
        if value is None or name in _IGNORED_FIELDS:
            continue
        if name == "format_spec" or isinstance(node, ast.JoinedStr):
            children = _fstring_parts(value)
        elif not isinstance(value, list):
            children = [value]
        elif isinstance(node, ast.Delete):
            children = [target for item in value for target in _unparenthesised(item)]
        else:
            children = [child for child in value if not _is_docstring(child)]
        if children:
            yield name, children


def _fstring_parts(value: ast.expr | list[ast.expr]) -> list[object]:
    """Interpreters cut the literal text of an f-string in different places."""
    if not isinstance(value, list):
        value = value.values if isinstance(value, ast.JoinedStr) else [value]
    pieces = [piece.value if isinstance(piece, ast.Constant) else piece for piece in value]
    parts: list[object] = []
    for is_text, run in groupby(filter(None, pieces), lambda piece: isinstance(piece, str)):
        parts.extend(["".join(map(str, run))] if is_text else run)
    return parts


def _unparenthesised(target: ast.expr) -> list[ast.expr]:
    """Formatters wrap a long `del a, b` in parentheses."""
    return target.elts if isinstance(target, ast.Tuple) else [target]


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
