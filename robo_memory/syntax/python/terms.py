"""This module lists the terms of Python code, without what only a type checker reads."""

import ast
from collections.abc import Iterator

from robo_memory.syntax.python.tree import is_docstring
from robo_memory.syntax.terms import CONDITION, FAILURE, Term

_CONSTRUCTS: dict[type[ast.AST], str] = {
    **dict.fromkeys((ast.If, ast.IfExp, ast.And, ast.Or, ast.Not, ast.match_case), CONDITION),
    **dict.fromkeys((ast.Raise, ast.ExceptHandler), FAILURE),
}
# These only hold names, values or operators, which are terms of their own.
_HOLDERS = (
    *(ast.Module, ast.Expr, ast.Assign, ast.AnnAssign, ast.Pass, ast.Name, ast.Attribute),
    *(ast.arguments, ast.arg, ast.keyword, ast.alias, ast.withitem, ast.expr_context),
    *(ast.JoinedStr, ast.FormattedValue, ast.Tuple, ast.List, ast.Set),
    *(ast.Compare, ast.BinOp, ast.BoolOp, ast.UnaryOp),
)
_ANNOTATIONS = ("annotation", "returns")


def terms_of(node: ast.AST, line: int = 1) -> Iterator[Term]:
    line = getattr(node, "lineno", line)
    match node:
        case ast.Constant(value):
            yield line, f'"{value}"' if isinstance(value, str) else repr(value)
        case ast.Call(function, [_, value]) if _last_name(function) == "cast":
            yield from terms_of(value, line)
        case _ if not _is_inert(node):
            if not isinstance(node, _HOLDERS):
                yield line, _CONSTRUCTS.get(type(node), f"<{type(node).__name__}>")
            for field, value in ast.iter_fields(node):
                for child in value if isinstance(value, list) else [value]:
                    if isinstance(child, str):
                        yield line, child
                    elif isinstance(child, ast.AST) and field not in _ANNOTATIONS:
                        yield from terms_of(child, line)


def _is_inert(node: ast.AST) -> bool:
    match node:
        case ast.AnnAssign(value=None) | ast.ImportFrom("typing" | "__future__"):
            return True
        case ast.If(test, orelse=[]):
            return _last_name(test) == "TYPE_CHECKING"
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return "overload" in map(_last_name, node.decorator_list)
        case ast.Assign(value=ast.Call(function)):
            return _last_name(function) in ("TypeVar", "ParamSpec")
    return isinstance(node, ast.stmt) and is_docstring(node)


def _last_name(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
    return ""
