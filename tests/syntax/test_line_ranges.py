import pytest

from robo_memory.syntax.source import read_source


def follow(path, before, first, last, after):
    fingerprint = read_source(path, before).span(first, last).fingerprint
    found = read_source(path, after).find_span(fingerprint, first)
    assert found is None or found.fingerprint == fingerprint
    return found and (found.first_line, found.last_line)


@pytest.mark.parametrize(
    ("path", "before", "after", "lines"),
    [
        ("a.txt", b"a\nb\nc\n", b"z\r\nz\r\nb\r\nc", (3, 4)),
        ("a.txt", b"a\n\xe9\nc\n", b"\xe9\nc\n", (1, 2)),
        ("a.py", b"if a:\n b('x')\n c\n", b'if z:\n    b( "x" ) # why\n\n    c\n', (2, 4)),
        ("a.py", b"a\nb\nc\n", b"def (): pass\nb\n'Why.'\nc\n", (2, 4)),
        ("a.go", b"a\nb(1)\nc\n", b"/*\n*/ b( 1 )\n// why\n\tc\n", (2, 4)),
        ("a.c", b"a;\n#define B\nc;\n", b"#define B // why\n\nc;\n", (1, 3)),
        ("a.json", b'{\n"a": 1,\n"b": 2\n}', b'{"z": 0,\n\n"a":1,\n"b":2,\n"c":3}', (3, 4)),
        ("a.toml", b"[t]\na = 1\nb = 2\n", b"a=1 # why\nb=2\n", (1, 2)),
        ("a.yaml", b"t:\n a: 1\n b: 2\n", b"# why\nt:\n a:   1\n\n b: 2 # why\n", (3, 5)),
    ],
)
def test_lines_are_found_where_they_now_stand(path, before, after, lines):
    assert follow(path, before, 2, 3, after) == lines


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.txt", b"a\nb\nc\n", b"a\nb\n\nc\n"),
        ("a.txt", b"a\n\xe9\nc\n", b"a\n\\xe9\nc\n"),
        ("a.txt", b"a\nb\nc\n", b"a\nb\nc\n\0"),
        ("a.py", b"if a:\n b\n c\n", b"if a:\n b\nc\n"),
        ("a.py", b"a\nb\nc\n", b"a\nb\nz\nc\n"),
        ("a.py", b"a\nb\nc\n", b"a\n'''\nb\nc\n'''\n"),
        ("a.py", b"a = '''\n# b\nc'''\n", b"a = '''\n# z\nc'''\n"),
        ("a.js", b"a = `\n// b\nc`\n", b"a = `\n// z\nc`\n"),
        ("a.js", b"a\nb\nc\n", b"a\n/*\nb\nc\n*/\n"),
        ("a.yaml", b"t:\n a: 1\n b: 2\n", b"t:\n a: 1\nb: 2\n"),
        ("a.yaml", b"t: |\n # a\n b\n", b"t: |\n # z\n b\n"),
    ],
)
def test_changed_lines_are_not_found(path, before, after):
    assert follow(path, before, 2, 3, after) is None


def test_a_change_cannot_hide_behind_a_copy():
    twice = b"a\nb\nz\na\nb\n"
    assert follow("a.txt", twice, 4, 5, b"a\nb\nz\na\nB\n") is None
    assert follow("a.txt", twice, 4, 5, b"z\n" + twice + b"a\nb\n") == (5, 6)


def test_a_range_shrinks_to_its_code():
    source = read_source("a.py", b"# why\n\na\n# why\n")
    assert source.span(1, 4)[1:4] == (3, 3, False)
    assert source.span(1, 2).blank
    assert read_source("a.txt", b"a\n \n").span(2, 2).blank


@pytest.mark.parametrize(("first", "last"), [(0, 1), (2, 1), (1, 3)])
def test_a_range_must_be_in_the_file(first, last):
    assert read_source("a.txt", b"a\nb\n").span(first, last) is None


def test_lines_taken_as_text_are_found_once_the_file_is_mended():
    assert follow("a.py", b"a\n(\n", 1, 1, b"()\na\n") == (2, 2)


@pytest.mark.parametrize(
    "fingerprint", ["", "text1-lines:", f"text1-lines:9999999999.1.{'0' * 16}.{'0' * 32}"]
)
def test_a_made_up_fingerprint_finds_nothing(fingerprint):
    assert read_source("a.txt", b"a\n").find_span(fingerprint, 1) is None
