"""Which symbols a commit's changes to one file fall in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from robo_memory.drift.targets import line_target
from robo_memory.git.history import Hunk
from robo_memory.model.types import Target
from robo_memory.syntax.source import Source

# Blank lines, comments and imports.
_INCIDENTAL = re.compile(
    rb"[\s(){}\[\],;]*$|//|/\*|\*(?:[ /]|$)|#(?:[ :]|$|include)"
    rb"|(?:import|(?:pub )?use) |using [\w.]+;|from \S+ import"
)
_POSITION = re.compile(r"\.\d+(?:\..*)?$")  # in a list of settings, where it soon changes
_TEST_SYMBOL = re.compile(r"tests?(?:[._]|$)|Test[A-Z_]")


def is_test_symbol(name: str) -> bool:
    """Rust keeps its tests in the file that they test."""
    return bool(_TEST_SYMBOL.match(name))


def code_among(lines: Sequence[bytes]) -> list[bytes]:
    return [line for line in lines if not _INCIDENTAL.match(line)]


def changed_targets(path: str, source: Source, hunks: Sequence[Hunk]) -> Counter[Target]:
    """Each with the number of its lines that changed. Lines stand in where no symbol changed."""
    symbols: Counter[Target] = Counter()
    lines: Counter[Target] = Counter()
    for hunk in hunks:
        for first, last in _changed_lines(hunk):
            if name := source.name_around(first, last):
                symbols[Target("symbol", path, _POSITION.sub("", name))] += 1
            elif hunk.added:
                lines[line_target(path, hunk.line, hunk.line + len(hunk.added) - 1)] += 1
            else:
                lines[line_target(path, max(first, 1), min(last, len(source.lines)))] += 1
    return symbols or lines


def _changed_lines(hunk: Hunk) -> Iterator[tuple[int, int]]:
    added = [n for n, line in enumerate(hunk.added, hunk.line) if not _INCIDENTAL.match(line)]
    yield from ((number, number) for number in added)
    if not added and code_among(hunk.removed):
        yield hunk.line, hunk.line + (not hunk.added)
