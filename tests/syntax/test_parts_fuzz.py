"""Damages real-looking files at random. Whatever is left must be read without contradiction."""

import random

import pytest

from robo_memory.syntax.source import read_source

SEEDS = {
    "a.py": 'A = 1\ntype B[T] = int\nclass C[T]:\n  def f(s, x=A):\n    return f"{x["k"]:{A}}"\n',
    "a.json": '{"a": [1, {"b": "c"},], // d\n "e.f": /* g */ null}\n',
    "a.toml": "a = [1, {b.c = 'd'}] # e\n[[f]]\n\"g\" = '''\nh'''\n[f.i]\nj = 1.5\n",
    "a.yaml": "a: &x\n  - b: |\n      c\n  - [d, {e: 'f'}]\ng: *x # h\ni: j\n  k\n---\nl: !m n\n",
    "a.md": "---\na\n---\n# b\nc\nd\n===\n```\n# e\n```\n- f\n## g\n<!--\n-->\n",
}
PIECES = [*"()[]{}:,.=#'\"\\|>-*&!`\t\n\n  a1é", "", "", "'''", "---\n", "- ", ": ", "\n  ", "//"]


def damaged(text, choose):
    for _ in range(choose.randint(1, 3)):
        at = choose.randrange(len(text) + 1)
        text = text[:at] + choose.choice(PIECES) + text[at + choose.choice([0, 0, 1, 4]) :]
    return text.encode()


@pytest.mark.parametrize("path", SEEDS)
def test_every_name_and_range_is_found_within_the_file(path):
    choose = random.Random(path)
    for _ in range(600):
        data = damaged(SEEDS[path], choose)
        source = read_source(path, data)
        line_count = len(source.lines)
        for name in source.names():
            spans = source.find(name).spans
            assert all(1 <= first <= last <= line_count for first, last in spans), (data, name)
        first = choose.randint(1, line_count)
        span = source.span(first, choose.randint(first, line_count))
        assert span.blank or source.find_span(span.fingerprint, span.first_line) == span, data
