"""This module lists functions, classes and constants, each with the constants that it reads."""

import ast
from collections.abc import Iterator

from robo_memory.syntax.outline import Part
from robo_memory.syntax.python.bindings import Binding, bindings_of
from robo_memory.syntax.python.reads import OWN_CLASS, names_read
from robo_memory.syntax.python.tree import dump, plain_name


class PythonOutline:
    def __init__(self, module: ast.Module) -> None:
        self._bindings = bindings_of(module)
        self._constants = {
            name
            for name, bindings in self._bindings.items()
            for binding in bindings
            if binding.is_constant
        }
        self._constant_words = {name.rpartition(".")[2] for name in self._constants}
        self._codes: dict[str, str] = {}
        self._reads: dict[str, set[str]] = {}

    def names(self) -> list[str]:
        return list(self._bindings)

    def extents(self, name: str) -> list[tuple[int, int]]:
        return [binding.span for binding in self._bindings[name]]

    def part(self, name: str) -> Part | None:
        if name not in self._bindings:
            return None
        covered = [name, *sorted(self._constants_behind(name))]
        spans = [binding.span for each in covered for binding in self._bindings[each]]
        # The name tells `A` from `B` in `A, B = 1, 2`.
        code = "\n".join([f"{each.rpartition('.')[2]}:{self._code(each)}" for each in covered])
        return Part(code, tuple(dict.fromkeys(spans)))

    def _code(self, name: str) -> str:
        if name not in self._codes:
            self._codes[name] = " ".join(map(_guarded_code, self._bindings[name]))
        return self._codes[name]

    def _constants_behind(self, name: str) -> set[str]:
        if not self._constants_read_by(name):
            return set()
        found = {name}
        pending = [name]
        while pending:
            fresh = self._constants_read_by(pending.pop()) - found
            found |= fresh
            pending += fresh
        return {other for other in found if not f"{other}.".startswith(f"{name}.")}

    def _constants_read_by(self, name: str) -> set[str]:
        if name not in self._reads:
            self._reads[name] = set()
            # Following scopes is slow, and most definitions mention no constant at all.
            if self._constants and not self._constant_words.isdisjoint(self._code(name).split()):
                for binding in self._bindings[name]:
                    self._reads[name].update(self._meanings(name, binding))
                self._reads[name] &= self._constants
        return self._reads[name]

    def _meanings(self, name: str, binding: Binding) -> Iterator[str]:
        """Find the dotted names in this file that a statement may be reading."""
        statement, owner, guards = binding
        own_class = name if isinstance(statement, ast.ClassDef) else owner.removesuffix(".")
        deciders = [node for guard in guards for node in guard.deciders]
        for read in names_read([statement, *deciders]):
            root, *attributes = read.split(".")
            yield from self._along(own_class if root == OWN_CLASS else root, attributes)
        if owner:
            for read in names_read([*_run_in_class_body(statement), *deciders]):
                root, *attributes = read.split(".")
                yield from self._along(owner + root, attributes)

    def _along(self, name: str | None, attributes: list[str]) -> Iterator[str]:
        for attribute in [*attributes, ""]:
            if name is None or name not in self._bindings:
                return
            yield name
            name = self._member(name, attribute) if attribute else None

    def _member(self, class_name: str, attribute: str) -> str | None:
        """Look in the class, then in those of its bases that this file defines."""
        pending = [class_name]
        seen = set()
        while pending:
            current = pending.pop()
            member = f"{current}.{attribute}"
            if any(not _only_declares(binding) for binding in self._bindings.get(member, ())):
                return member
            if current not in seen:
                seen.add(current)
                pending += reversed(list(self._bases(current)))
        return None

    def _bases(self, class_name: str) -> Iterator[str]:
        for statement, _, _ in self._bindings.get(class_name, ()):
            for base in statement.bases if isinstance(statement, ast.ClassDef) else ():
                match base:
                    case ast.Name(name) | ast.Subscript(ast.Name(name)):
                        yield plain_name(name)


def _guarded_code(binding: Binding) -> str:
    pieces = []
    for branch, deciders in binding.guards:
        pieces += [f"<{branch}>", *map(dump, deciders)]
    return " ".join([*pieces, dump(binding.statement)])


def _only_declares(binding: Binding) -> bool:
    return isinstance(binding.statement, ast.AnnAssign) and not binding.is_constant


def _run_in_class_body(statement: ast.stmt) -> list[ast.AST]:
    """A method's decorators and defaults see the names of its class; its body does not."""
    if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        children = ast.iter_child_nodes(statement)
        return [child for child in children if not isinstance(child, ast.stmt)]
    return [statement]
