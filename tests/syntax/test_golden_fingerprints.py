"""Fingerprints are shared between clones, so these may change only with their scheme's name."""

import pytest

from robo_memory.syntax.source import read_source

PYTHON = r"""#!/usr/bin/env python3
from . import a as b

@decorated
class C(Base, metaclass=M):
    async def f(self, x, /, y=-1.5e300, *z, k: int = 0xFFFFFFFFFFFFFFFFFF, m, **n) -> None:
        try:
            async with a as b, c:
                yield {**n, 2j: [i async for i in z if i], b"\xff": lambda: ...}
        except* E as e:
            del x[1:, ::2]
        match x:
            case [None, *_] | {"k": C(v=True)} if (w := 1):
                print(u"\U0001fae8\ud800", f"a{x!r:>{y}}" "b" f"{x = }{y:{k}.{m}f}{z:}{{", f"")
"""

SAMPLES = {
    "a.py": PYTHON,
    "a.js": "import a from 'a'\nexport const f = (x) => /a'/.test(`${x}`) ? 1.50 : [a,,]\n",
    "a.ts": "type A =\n  | B<C<D>>\n  | 'e'\nlet x = y! / 2\n",
    "a.tsx": "const a = <p b='c'>\n  d{' '}\n  {e}\n</p>\n",
    "a.go": "//go:build linux\npackage a\nfunc f() {\n\tg(`a`,\n)\n}\n",
    "a.rs": 'fn f<\'a>(x: (u8,),) { g(|y| { r#"z"# }) }\n',
    "A.java": 'class A { String s = """\n  a\n  """; }\n',
    "a.cpp": "#include <a>\n#define F(x) x\nint a[] = {1'0,};\n",
    "a.cs": '#region A\nvar a = $"{b:c}" + @"\\";\n',
    "a.json": '{"a": [1.0, null, true, "é"]}',
    "a.toml": "a = [1, 1.5, true, 2020-01-02T03:04:05Z]\n[b]\nc = 'é'\n",
    "a.txt": "a\n",
    "a.bin": "\0",
}

GOLDEN = {
    "a.py": "py1:882b3172e63d958c4e6dab7ee43bc692",
    "a.js": "js1:d1fdab57efe80cef65d2557f55d47819",
    "a.ts": "ts1:41aafbfbd01553913626091b5435105b",
    "a.tsx": "ts1:d67703d3c8bcfaa29ecc5ce02ec9c4b6",
    "a.go": "go1:1d6a12f2a86220545c95f457e71b7eda",
    "a.rs": "rs1:60bf47f5fca7108f720ad45a195099a5",
    "A.java": "java1:836720e48bb4ce5b9294181c3411c94c",
    "a.cpp": "c1:7fe65b35c8be3ad91640fe3bd73e400c",
    "a.cs": "cs1:f7835b49004cb44e0c5f995b67e96417",
    "a.json": "json1:cf790a23b50996753ebc52e318ef1f15",
    "a.toml": "toml1:a36dc2a30ac9181aa23a94ed2fa6f000",
    "a.txt": "text1:87428fc522803d31065e7bce3cf03fe4",
    "a.bin": "bytes1:6e340b9cffb37a989ca544e6bb780a2c",
}


@pytest.mark.parametrize("path", SAMPLES)
def test_fingerprint_is_the_same_everywhere(path):
    assert read_source(path, SAMPLES[path].encode()).whole().fingerprint == GOLDEN[path]
