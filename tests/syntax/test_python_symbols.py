import ast
import gc

import pytest

from robo_memory.syntax.source import read_source


def source(text):
    return read_source("a.py", text.encode())


def fingerprint(text, name):
    return source(text).find(name).fingerprint


MODULE = """\
import os
BASE = 5
LIMIT: int = BASE * 2
low, *rest = 1, 2

class Outer:
    SIZE = 3
    field: int

    class Inner:
        async def run(self): ...

    @property
    def size(self):
        return self.SIZE + LIMIT

    @size.setter
    def size(self, value):
        def nested(): ...

try:
    if os.name:
        def guarded(): ...
except OSError:
    fallback = None
"""


def test_names_follow_the_file():
    assert source(MODULE).names() == [
        *["BASE", "LIMIT", "low", "rest", "Outer", "Outer.SIZE", "Outer.field", "Outer.Inner"],
        *["Outer.Inner.run", "Outer.size", "guarded", "fallback"],
    ]
    assert source(MODULE).find("size") is None


def test_spans_are_the_definitions_and_then_their_constants():
    found = source(MODULE).find("Outer.size")
    assert found.spans == ((13, 15), (17, 19), (2, 2), (3, 3), (7, 7))
    assert (found.first_line, found.last_line) == (13, 15)


def test_a_symbol_keeps_its_fingerprint_wherever_it_stands():
    first = "A = 1\nB = 2\ndef f():\n    return A + B\n"
    second = "def g[T](): ...\ndef f():\n  'Why.'\n  return (A +\n B) # c\nB = 2\nC = 3\nA = 0x1\n"
    moved = read_source("b/c.pyi", second.encode())
    assert fingerprint(first, "f") == moved.find("f").fingerprint


# In each, `@@` is 1 before and 2 after.
COUNTS = {
    "constant": "A = @@\ndef f(): return A",
    "lower-case constant": "a = @@\ndef f(): return a.real",
    "through a constant": "A = @@\nB = [A, C]\nC = B\ndef f(): return C",
    "default": "A = @@\ndef f(A=A): return A",
    "annotation": "A = @@\ndef f(*x: A): ...",
    "decorator": "@retry(@@)\ndef f(): ...",
    "f-string": "A = @@\ndef f(x): return f'{x:{A}}'",
    "closure": "A = @@\ndef f():\n def g(A): ...\n return lambda: A",
    "comprehension's source": "A = @@\ndef f(): return [A for A in A]",
    "after a comprehension": "A = @@\ndef f(x): return [A for A in x], A",
    "global": "A = @@\ndef f():\n global A\n A += 1",
    "extended": "A = []\nA += [@@]\ndef f(): return A",
    "item set": "A = {}\nA['k'] = @@\ndef f(): return A",
    "updated": "A = {}\nA.update(k=@@)\ndef f(): return A",
    "constant's condition": "if x > @@: A = 0\ndef f(): return A",
    "own condition": "if x > @@:\n def f(): ...",
    "overload": "@overload\ndef f(x=@@): ...\ndef f(x): ...",
    "enum member": "class E:\n A = @@\ndef f(): return E.A.value",
    "class": "A = @@\nclass f:\n def g(self): return A",
    "self": "class C:\n A = @@\n def f(self): return self.A",
    "cls": "class C:\n A = @@\n def f(cls): return cls.A",
    "type of self": "class C:\n A = @@\n def f(self): return type(self).A",
    "__class__": "class C:\n A = @@\n def f(self): return self.__class__.A",
    "inherited": "class B:\n A = @@\nclass C(B):\n def f(self): return self.A",
    "class default": "class C:\n A = @@\n B = A\n def f(self, x=B): ...",
    "type parameter": "def f[T: Literal[@@]](x): ...",
    "type alias": "type A[T] = Literal[@@]\ndef f(x: A): ...",
    "new f-string": 'def f(x): return "a" f"{x["@@"]}"',
    "constant in a new f-string": 'A = @@\ndef f(x): return f"{x["k"] + A}"',
    "t-string": "def f(x): return t'{x} @@'",
    "bare exceptions": "def f():\n try: ...\n except A, B@@: ...",
}
IGNORED = {
    "unread constant": "A = @@\ndef f(): return B",
    "parameter": "A = @@\ndef f(A): return A",
    "local": "A = @@\ndef f():\n A = 0\n return lambda: A",
    "local import": "A = @@\ndef f():\n import A\n return A",
    "exception": "A = @@\ndef f():\n try: ...\n except E as A: return A",
    "comprehension": "A = @@\ndef f(x): return [A for A in x]",
    "attribute": "A = @@\ndef f(x): return x.A",
    "string": "A = @@\ndef f(): return ' A '",
    "callee": "def g(): return @@\ndef f(): return g()",
    "other member": "class E:\n A = 0\n B = @@\ndef f(): return E.A",
    "class name in a body": "class C:\n A = @@\n def f(self): return A",
    "overridden": "class B:\n A = @@\nclass C(B):\n A = 0\n def f(self): return self.A",
    "circular bases": "class C(C):\n B = @@\n A = 0\n def f(self): return self.D, A",
    "neighbour under if": "if x:\n A = @@\n def f(): ...",
    "comment in new syntax": "class C[T]:\n def f[ # @@\n U](self): 'Since @@.'",
}


def versions(template):
    name = "C.f" if "class C" in template else "f"
    return [fingerprint(template.replace("@@", digit) + "\n", name) for digit in "12"]


@pytest.mark.parametrize("case", COUNTS)
def test_change_counts(case):
    before, after = versions(COUNTS[case])
    assert before != after


@pytest.mark.parametrize("case", IGNORED)
def test_change_is_ignored(case):
    before, after = versions(IGNORED[case])
    assert before == after


def test_a_dedent_counts():
    inside, outside = "def f():\n if a:\n  b\n  c\n", "def f():\n if a:\n  b\n c\n"
    assert fingerprint(inside, "f") != fingerprint(outside, "f")


def test_newer_syntax_keeps_its_names_and_lines():
    found = source('type A = int\nclass B[\n  T,\n]:\n  x = f"{\n1}"\n  async def f[U](s): ...\n')
    assert {name: found.find(name).spans for name in found.names()} == {
        "A": ((1, 1),),
        "B": ((2, 7),),
        "B.x": ((5, 6),),
        "B.f": ((7, 7),),
    }


@pytest.mark.parametrize(
    ("path", "data"), [("a.py", b"def f(:"), ("a.py", b"f = 1\0"), ("a.txt", b"f = 1")]
)
def test_what_does_not_parse_has_no_outline(path, data):
    found = read_source(path, data)
    assert (found.has_outline, found.names(), found.find("f")) == (False, [], None)


def test_a_syntax_tree_is_freed_without_the_cycle_collector():
    gc.disable()
    try:
        assert read_source("a.py", b"def short_lived(): pass\n").find("short_lived")
        functions = [each for each in gc.get_objects() if type(each) is ast.FunctionDef]
    finally:
        gc.enable()
    assert "short_lived" not in [each.name for each in functions]
