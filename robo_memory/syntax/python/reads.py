"""This module finds the names that a piece of Python takes from the scopes around it."""

import ast
from collections.abc import Callable, Iterable
from typing import Any

from robo_memory.syntax.python.tree import fields_of

OWN_CLASS = "self"


def names_read(nodes: Iterable[ast.AST]) -> set[str]:
    """Return free names, and chains such as `Color.RED`. The enclosing class is `self`."""
    return _Scope(nodes).reads


class _Scope:
    def __init__(self, nodes: Iterable[object]) -> None:
        self.reads: set[str] = set()
        self._bound: set[str] = set()
        self._global: set[str] = set()
        self._pending: list[Any] = list(nodes)
        for item in self._pending:  # It grows as it is read.
            if type(item) is list:
                self._pending += item
            elif visit := _VISITORS.get(type(item)):
                visit(self, item)
            elif isinstance(item, ast.AST):
                self._pending += fields_of(item)

    def free(self, parameters: Iterable[str] = ()) -> set[str]:
        local = self._bound.union(parameters) - self._global - {OWN_CLASS}
        return {read for read in self.reads if read.partition(".")[0] not in local}

    def _visit_name(self, node: ast.Name) -> None:
        (self.reads if type(node.ctx) is ast.Load else self._bound).add(node.id)

    def _visit_attribute(self, node: ast.Attribute) -> None:
        attributes = []
        root: ast.expr = node
        while isinstance(root, ast.Attribute):
            if root.attr != "__class__" and isinstance(root.ctx, ast.Load):
                attributes.append(root.attr)
            root = root.value
        self._pending.append(root)
        if owner := _owner(root):
            self.reads.add(".".join([owner, *reversed(attributes)]))

    def _visit_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        args = node.args
        parameters = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
        annotations = {each.arg: each.annotation for each in parameters if each}
        self._pending += [*annotations.values(), *args.defaults, *args.kw_defaults]
        if not isinstance(node, ast.Lambda):
            self._bound.add(node.name)
            self._pending += [*node.decorator_list, node.returns]
        self.reads |= _Scope([node.body]).free(annotations)

    def _visit_comprehension(self, node: ast.ListComp) -> None:
        self._pending.append(node.generators[0].iter)
        self.reads |= _Scope(fields_of(node)).free()

    def _visit_class(self, node: ast.ClassDef) -> None:
        """What a class body binds hides nothing from its methods."""
        self._bound.add(node.name)
        self.reads |= _Scope(fields_of(node)).reads

    def _visit_global(self, node: ast.Global) -> None:
        self._global.update(node.names)
        self.reads.update(node.names)

    def _visit_import(self, node: ast.alias) -> None:
        self._bound.add(node.asname or node.name.partition(".")[0])

    def _visit_capture(self, node: ast.ExceptHandler | ast.MatchAs | ast.MatchStar) -> None:
        self._bound.add(node.name or "")
        self._pending += fields_of(node)


_VISITORS: dict[type, Callable[[_Scope, Any], None]] = {
    ast.Name: _Scope._visit_name,
    ast.Attribute: _Scope._visit_attribute,
    ast.FunctionDef: _Scope._visit_function,
    ast.AsyncFunctionDef: _Scope._visit_function,
    ast.Lambda: _Scope._visit_function,
    ast.ListComp: _Scope._visit_comprehension,
    ast.SetComp: _Scope._visit_comprehension,
    ast.DictComp: _Scope._visit_comprehension,
    ast.GeneratorExp: _Scope._visit_comprehension,
    ast.ClassDef: _Scope._visit_class,
    ast.Global: _Scope._visit_global,
    ast.alias: _Scope._visit_import,
    ast.ExceptHandler: _Scope._visit_capture,
    ast.MatchAs: _Scope._visit_capture,
    ast.MatchStar: _Scope._visit_capture,
}


def _owner(root: ast.expr) -> str | None:
    match root:
        case ast.Name("self" | "cls") | ast.Call(ast.Name("type"), [ast.Name("self")]):
            return OWN_CLASS
        case ast.Name(name):
            return name
    return None
