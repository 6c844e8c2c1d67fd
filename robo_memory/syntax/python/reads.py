"""Which names a piece of Python takes from the scopes around it."""

import ast
from collections.abc import Iterable

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_NAMED_BINDERS = (ast.ExceptHandler, ast.MatchAs, ast.MatchStar)
OWN_CLASS = "self"


def names_read(nodes: Iterable[ast.AST]) -> set[str]:
    """Free names, and chains such as `Color.RED`. The enclosing class is called `self`."""
    return _Scope(nodes).reads


class _Scope:
    def __init__(self, nodes: Iterable[ast.AST]) -> None:
        self.reads: set[str] = set()
        self._bound: set[str] = set()
        self._global: set[str] = set()
        self._pending = list(nodes)
        while self._pending:
            self._visit(self._pending.pop())

    def free(self, parameters: Iterable[str] = ()) -> set[str]:
        local = self._bound.union(parameters) - self._global - {OWN_CLASS}
        return {read for read in self.reads if read.partition(".")[0] not in local}

    def _visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.Name):
            (self.reads if isinstance(node.ctx, ast.Load) else self._bound).add(node.id)
        elif isinstance(node, ast.Attribute):
            self._visit_attribute(node)
        elif isinstance(node, _FUNCTIONS):
            self._visit_function(node)
        elif isinstance(node, _COMPREHENSIONS):
            self._pending.append(node.generators[0].iter)
            self.reads |= _Scope(ast.iter_child_nodes(node)).free()
        elif isinstance(node, ast.ClassDef):
            # What a class body binds hides nothing from its methods.
            self._bound.add(node.name)
            self.reads |= names_read(ast.iter_child_nodes(node))
        elif not isinstance(node, ast.Constant):
            self._note_binding(node)
            self._pending += ast.iter_child_nodes(node)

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
        parameters = [arg for arg in ast.iter_child_nodes(node.args) if isinstance(arg, ast.arg)]
        body: list[ast.expr] | list[ast.stmt]
        self._pending.append(node.args)
        if isinstance(node, ast.Lambda):
            body = [node.body]
        else:
            body = node.body
            self._bound.add(node.name)
            self._pending += filter(None, [*node.decorator_list, node.returns])
        self.reads |= _Scope(body).free(parameter.arg for parameter in parameters)

    def _note_binding(self, node: ast.AST) -> None:
        if isinstance(node, ast.Global):
            self._global.update(node.names)
            self.reads.update(node.names)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            self.reads.add(node.target.id)
        elif isinstance(node, ast.alias):
            self._bound.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, _NAMED_BINDERS) and node.name:
            self._bound.add(node.name)


def _owner(root: ast.expr) -> str | None:
    match root:
        case ast.Name("self" | "cls") | ast.Call(ast.Name("type"), [ast.Name("self")]):
            return OWN_CLASS
        case ast.Name(name):
            return name
    return None
