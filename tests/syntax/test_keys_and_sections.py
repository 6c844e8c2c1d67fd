import pytest

from robo_memory.syntax.source import read_source

DOCUMENTS = {
    "a.json": """\
{
  // why
  "scripts": {"test": "a // b",
    "a.b": [1,
      {"c": 2},],
  }
}
""",
    "a.toml": """\
top = 1979-05-27 07:32:00
[project]
needs = [
  "a", # why
  {b.c = 1.5},
]
"x.y" = '''
[not.a.table]'''
[[job]]
[[job]]
[job.env]
k = 1
[project.urls]
""",
    "a.yaml": """\
base: &base
  image: a # why
job:
  <<: *base
  steps:
  - run: |
      a: b

  - {x.y: [1,
      2]}
""",
    "a.md": """\
---
# not a heading
---
# API
## `Retries` ##
```
# not a heading
```
### Notes

Limits
------
<!--
# not a heading
-->
### Notes
text
""",
}
SPANS = {
    "a.json": {
        "scripts": [(3, 6)],
        "scripts.test": [(3, 3)],
        "scripts.a.b": [(4, 5)],
        "scripts.a.b.0": [(4, 4)],
        "scripts.a.b.1": [(5, 5)],
        "scripts.a.b.1.c": [(5, 5)],
    },
    "a.toml": {
        "top": [(1, 1)],
        "project": [(2, 8), (13, 13)],
        "project.needs": [(3, 6)],
        "project.needs.0": [(4, 4)],
        "project.needs.1": [(5, 5)],
        "project.needs.1.b": [(5, 5)],
        "project.needs.1.b.c": [(5, 5)],
        "project.x.y": [(7, 8)],
        "project.urls": [(13, 13)],
        "job": [(9, 12)],
        "job.0": [(9, 9)],
        "job.1": [(10, 12)],
        "job.1.env": [(11, 12)],
        "job.1.env.k": [(12, 12)],
    },
    "a.yaml": {
        "base": [(1, 2)],
        "base.image": [(2, 2)],
        "job": [(3, 10), (1, 2)],
        "job.<<": [(4, 4), (1, 2)],
        "job.steps": [(5, 10)],
        "job.steps.0": [(6, 7)],
        "job.steps.0.run": [(6, 7)],
        "job.steps.1": [(9, 10)],
        "job.steps.1.x.y": [(9, 10)],
        "job.steps.1.x.y.0": [(9, 9)],
        "job.steps.1.x.y.1": [(10, 10)],
    },
    "a.md": {
        "API": [(4, 17)],
        "Retries": [(5, 9)],
        "API.Retries": [(5, 9)],
        "Notes": [(9, 9), (16, 17)],
        "Retries.Notes": [(9, 9)],
        "Limits": [(11, 17)],
        "API.Limits": [(11, 17)],
        "Limits.Notes": [(16, 17)],
    },
}


@pytest.mark.parametrize("path", DOCUMENTS)
def test_names_and_their_lines(path):
    source = read_source(path, DOCUMENTS[path].encode())
    assert {name: list(source.find(name).spans) for name in source.names()} == SPANS[path]


SAME = [
    ("json", '{"k": [1, "a"], "b": 1}', '{"b": 2, /* why */ "k": [\n1, "\\u0061",]}'),
    ("toml", "k = {a = 'x'}\nb = 1", 'b = 2\n[k] # why\na = "x"'),
    ("yaml", "k:\n- a # why\n- b: 'c'\nz: 1", 'z: 2\nk: ["a", {b: c}]'),
    ("yaml", "k: one two", "k:\n  one\n  two"),
    ("yaml", "k: |\n  a\n   b\n\nz: 1\n", "k: | # why\n    a\n     b\n# why\n"),
    ("yaml", "a: &x 1\nk: *x", "a: &y 1\nk: *y"),
    ("md", "# k\none two\n- three four\n# z", "intro\n\nk\n=\n\none\ntwo\n- three\n  four\n\n"),
    ("md", "# k\n## a", "# top\n## k\n### a"),
]
DIFFERENT = [
    ("json", '{"k": 1}', '{"k": "1"}'),
    ("json", '{"k": "a /* b */"}', '{"k": "a /* c */"}'),
    ("json", '{"k": 1}', '{"k": 1, "k": 2}'),
    ("toml", "[k]\n[z]", "[k]\n[z]\n[k.more]"),
    ("yaml", "k: no", "k: 'no'"),
    ("yaml", "k: 1.0", "k: '1.0'"),
    ("yaml", "k: a#b", "k: a#c"),
    ("yaml", "k: 'a #b'", "k: 'a #c'"),
    ("yaml", "k: 'a\\n'", 'k: "a\\n"'),
    ("yaml", "k: |\n  # a\n", "k: |\n  # b\n"),
    ("yaml", "k: |+\n  a\n", "k: |+\n  a\n\n"),
    ("yaml", "k: !a b", "k: !c b"),
    ("yaml", "k:\n  a:\n    b: 1", "k:\n  a:\n  b: 1"),
    ("yaml", "a: &a 1\nb: &b {c: *a}\nk:\n  <<: *b", "a: &a 2\nb: &b {c: *a}\nk:\n  <<: *b"),
    ("yaml", "k: 1\n---\nk: 2", "k: 1\n---\nk: 3"),
    ("md", "# k\n## a\nb", "# k\n## a\nc"),
    ("md", "# k\na\nb", "# k\na\n\nb"),
    ("md", "# k\na b", "# k\na  \nb"),
    ("md", "# k\n- a\n- b", "# k\n- a\n  - b"),
    ("md", "# k\n```\na b\n```", "# k\n```\na\nb\n```"),
    ("md", "# k\n    a b", "# k\n    a\n    b"),
    ("md", "# k\na | b c | d", "# k\na | b\nc | d"),
]


def fingerprint(suffix, text, name="k"):
    return read_source(f"a.{suffix}", text.encode()).find(name).fingerprint


@pytest.mark.parametrize(("suffix", "before", "after"), SAME)
def test_change_is_ignored(suffix, before, after):
    assert fingerprint(suffix, before) == fingerprint(suffix, after)


@pytest.mark.parametrize(("suffix", "before", "after"), DIFFERENT)
def test_change_counts(suffix, before, after):
    assert fingerprint(suffix, before) != fingerprint(suffix, after)


def test_a_json_key_notices_when_its_parent_is_replaced():
    before, after = '{"a": {"k": 1}}', '{"a": {"k": 1}, "a": {}}'
    assert fingerprint("json", before, "a.k") != fingerprint("json", after, "a.k")


def test_one_yaml_document_can_be_named():
    before, after = "k: 1\n---\nk: 2", "k: 1\n---\nk: 3"
    assert fingerprint("yml", before, "0.k") == fingerprint("yml", after, "0.k")


def test_aliases_of_aliases_are_not_expanded():
    levels = [f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 200)]
    source = read_source("a.yaml", "\n".join(["a0: &a0 x", *levels]).encode())
    assert len(source.find("a199").spans) == 200


@pytest.mark.parametrize("text", ["? a\n: b", "a: *b", "a: b: c", "a:\n\tb: c", "a: 'b", "a: 1\nb"])
def test_doubtful_yaml_has_no_outline(text):
    assert not read_source("a.yaml", text.encode()).has_outline
