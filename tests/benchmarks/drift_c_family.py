"""The drift benchmark's reading of C, C++ and C#, through tree-sitter."""

from __future__ import annotations

import re
from typing import Any

from drift_parsers import FORMATTER_OWNS, Definition, Module, leaves, parse, text_of

TYPES = {
    *["class_specifier", "struct_specifier", "union_specifier"],
    *["class_declaration", "struct_declaration", "record_declaration", "interface_declaration"],
}
TRANSPARENT = {
    *["namespace_definition", "namespace_declaration", "linkage_specification", "declaration_list"],
    *["preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif"],
    "file_scoped_namespace_declaration",
}
CSHARP_FUNCTIONS = {"method_declaration", "constructor_declaration", "property_declaration"}


def dotted(name: str) -> str:
    return re.sub(r"<.*>|\s", "", name, flags=re.S).replace("::", ".")


def function_name(node: Any, owner: str) -> str:
    if node.type in CSHARP_FUNCTIONS:
        return text_of(node, "name")
    if node.type != "function_definition":
        return ""
    declarator = node.child_by_field_name("declarator")
    while declarator and declarator.type != "function_declarator":
        inner = declarator.child_by_field_name("declarator")
        declarator = inner or next(reversed(declarator.named_children), None)
    if not declarator:
        return ""
    name = dotted(text_of(declarator, "declarator"))
    is_macro_call = not text_of(node, "type") and "." not in name and name != owner
    return "" if is_macro_call else name


def read_c_family(source: bytes, language: str) -> Module:
    """Unexpanded macros defeat tree-sitter, so a function with a parse error is not sampled."""
    module = Module()

    def bind_all(tokens: list[str]) -> None:
        digest = str(hash(tuple(tokens)))
        for token in filter(str.isidentifier, set(tokens)):
            module.bind(token, digest)

    def visit(parent: Any, prefix: str) -> None:
        for outer in parent.named_children:
            node = outer
            while node.type == "template_declaration":
                node = node.named_children[-1]
            if node.type == "field_declaration" and not text_of(node, "declarator"):
                node = node.child_by_field_name("type") or node
            body = node.child_by_field_name("body")
            if node.type in TRANSPARENT:
                visit(body or node, prefix)
                continue
            tokens = [token for token in leaves(outer) if token]
            exact = " ".join(tokens)
            if node.type in TYPES and body:
                name = dotted(text_of(node, "name"))
                module.bind(name, exact)
                visit(body, f"{prefix}{name}." if name else prefix)
            elif name := function_name(node, prefix[:-1].rpartition(".")[2]):
                essential = " ".join(token for token in tokens if token not in FORMATTER_OWNS)
                module.bind(name.rpartition(".")[2], exact)
                module.define(prefix + name, Definition(exact, essential, frozenset(tokens)))
                if outer.has_error:
                    module.seen[prefix + name] += 1
                    bind_all(tokens)  # It may have swallowed the functions after it.
            elif node.type in ("preproc_def", "preproc_function_def"):
                module.bind(text_of(node, "name"), exact)
            else:
                bind_all(tokens)

    visit(parse(source, language), "")
    return module
