"""This module reads YAML by key."""

from collections.abc import Iterator

from robo_memory.syntax.documents.index import Index, dotted
from robo_memory.syntax.documents.yaml_nodes import Node, Parser
from robo_memory.syntax.outline import Outline, Part

# First lines that decide how the rest is read.
_DIRECTIVES = ("#!", "#cloud-config", "## template:", "#%")


class YamlReader:
    def __init__(self, text: str) -> None:
        parser = Parser(text)
        self._documents = parser.documents
        self._tokens = parser.tokens
        self._lines = parser.lines
        self._directive = text.partition("\n")[0] if text.startswith(_DIRECTIVES) else ""

    def code(self) -> str:
        return self._directive + "".join([f"\n{document.code}" for document in self._documents])

    def outline(self) -> Outline:
        """Among several documents, `kind` is that key in all of them and `0.kind` in the first."""
        index = Index(self._describe)

        def add(name: str, node: Node) -> None:
            index.add(name, node)
            for key, member in node.members:
                add(dotted(name, key), member)

        for document in self._documents:
            add("", document)
        if len(self._documents) > 1:
            for position, document in enumerate(self._documents):
                add(str(position), document)
        return index

    def tokens(self) -> Iterator[tuple[int, str]]:
        if self._directive:
            yield 1, self._directive
        for offset, token in self._tokens:
            yield self._lines.at(offset), token

    def _describe(self, node: Node) -> Part:
        places = [(node.start, node.end), *sorted(_referred_places(node))]
        return Part(node.code, tuple(self._lines.span(*place) for place in places))


def _referred_places(root: Node) -> set[tuple[int, int]]:
    """Find what the aliases in a node stand for, and the aliases in that."""
    places = set()
    pending = [root]
    while pending:
        node = pending.pop()
        pending += [member for _, member in node.members]
        if (target := node.refers_to) and (target.start, target.end) not in places:
            places.add((target.start, target.end))
            pending.append(target)
    return {(start, end) for start, end in places if not root.start <= start < root.end}
