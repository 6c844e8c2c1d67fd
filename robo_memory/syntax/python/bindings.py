"""This module finds the statements that give a module, and its classes, their names."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from robo_memory.syntax.python.tree import plain_name

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MUTATORS = frozenset(
    {"add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "reverse"}
    | {"setdefault", "sort", "update"}
)


class Guard(NamedTuple):
    """A guard decides whether one branch of a compound statement runs."""

    branch: str
    deciders: tuple[ast.AST, ...] = ()


class Binding(NamedTuple):
    statement: ast.stmt
    owner: str  # the class whose body holds it, as a prefix: "Outer.Inner.", or ""
    guards: tuple[Guard, ...]

    @property
    def is_constant(self) -> bool:
        if isinstance(self.statement, ast.AnnAssign):
            return self.statement.value is not None
        return not isinstance(self.statement, _DEFINITIONS)

    @property
    def span(self) -> tuple[int, int]:
        statement = self.statement
        decorators = statement.decorator_list if isinstance(statement, _DEFINITIONS) else []
        first = decorators[0].lineno if decorators else statement.lineno
        return first, statement.end_lineno or first


def bindings_of(module: ast.Module) -> dict[str, list[Binding]]:
    """Return the bindings by dotted name, in the order of the file."""
    bindings: dict[str, list[Binding]] = {}
    _collect(bindings, module.body, "", ())
    return bindings


# As a closure it would refer to itself, and a command, which collects no cycles, would never free
# a syntax tree.
def _collect(
    bindings: dict[str, list[Binding]], block: list[ast.stmt], owner: str, guards: tuple[Guard, ...]
) -> None:
    for statement in block:
        binding = Binding(statement, owner, guards)
        if isinstance(statement, _DEFINITIONS):
            name = owner + plain_name(statement.name)
            bindings.setdefault(name, []).append(binding)
            if isinstance(statement, ast.ClassDef):
                _collect(bindings, statement.body, f"{name}.", guards)
            continue
        for name in dict.fromkeys(_assigned(statement)):
            bindings.setdefault(owner + name, []).append(binding)
        for name in _altered(statement):
            # Lower-case objects are state, such as an app that collects its routes.
            if name.isupper() and owner + name in bindings:
                bindings[owner + name].append(binding)
        for guard, inner in _branches(statement):
            _collect(bindings, inner, owner, (*guards, guard))


def _targets(statement: ast.stmt) -> Iterator[ast.expr]:
    pending: list[ast.expr] = []
    if isinstance(statement, (ast.Assign, ast.Delete)):
        pending = statement.targets[::-1]
    elif isinstance(statement, (ast.AnnAssign, ast.AugAssign)):
        pending = [statement.target]
    while pending:
        target = pending.pop()
        if isinstance(target, (ast.Tuple, ast.List)):
            pending += reversed(target.elts)
        else:
            yield target.value if isinstance(target, ast.Starred) else target


def _assigned(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Delete):
        return []
    return [plain_name(target.id) for target in _targets(statement) if isinstance(target, ast.Name)]


def _altered(statement: ast.stmt) -> Iterator[str]:
    """Find the `TABLE` of `TABLE[key] = value` and `TABLE.update(more)`."""
    targets = [target for target in _targets(statement) if not isinstance(target, ast.Name)]
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(receiver, method))) if method in _MUTATORS:
            targets = [receiver]
    for target in targets:
        while isinstance(target, (ast.Subscript, ast.Attribute)):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id


def _branches(statement: ast.stmt) -> Iterator[tuple[Guard, list[ast.stmt]]]:
    match statement:
        case ast.If(test, body, orelse) | ast.While(test, body, orelse):
            keyword = type(statement).__name__
            yield Guard(keyword, (test,)), body
            yield Guard(f"{keyword} else", (test,)), orelse
        case ast.For(target, iterable, body, orelse):
            yield Guard("for", (target, iterable)), body
            yield Guard("for else", (target, iterable)), orelse
        case ast.With(items, body):
            yield Guard("with", tuple(items)), body
        case ast.Try() | ast.TryStar():
            yield Guard("try"), statement.body
            for handler in statement.handlers:
                yield Guard("except", (handler.type,) if handler.type else ()), handler.body
            yield Guard("try else"), statement.orelse
            yield Guard("finally"), statement.finalbody
        case ast.Match(subject, cases):
            for case in cases:
                deciders = filter(None, [subject, case.pattern, case.guard])
                yield Guard("case", tuple(deciders)), case.body
