"""Combining exports, with no repository and no store."""

import json

import pytest
from support import Checkout

from robo_memory import RoboCortex
from robo_memory.errors import ValidationError

EARLY, LATE = "2025-01-01T00:00:00.000Z", "2025-06-01T00:00:00.000Z"
LINE = {"id": 1, "statement": "One", "confidence": "medium", "created_at": EARLY}


def merge(home, *texts, by_id=False):
    paths = [home / f"{number}.jsonl" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text if isinstance(text, str) else json.dumps(text))
    result = RoboCortex.merge(paths, home / "out.jsonl", by_id=by_id)
    return list(map(json.loads, (home / "out.jsonl").read_text().splitlines())), result


def test_lines_with_a_uid_merge_by_their_events(home, repo):
    mine, theirs = RoboCortex(repo.root), RoboCortex(repo.clone("theirs").root)
    mine.record("fact", "Common", paths=["scan.py"])
    theirs.import_memories(mine.export().encode())
    for cortex, name in ((mine, "Mine"), (theirs, "Theirs")):
        cortex.edit(1, statement=f"Common, says {name}")
        cortex.attach_evidence(cortex.record("fact", name)["id"], "free_text", name)
    lines, _ = merge(home, mine.export(), theirs.export())
    assert [(line["id"], line["statement"]) for line in lines[1:]] == [(2, "Mine"), (3, "Theirs")]
    assert [line["evidence"][0]["id"] for line in lines[1:]] == [1, 2]
    assert merge(home, theirs.export(), mine.export())[0][0] == lines[0]
    mine.import_memories(home / "out.jsonl")
    assert mine.get_memory(1)["conflicts"] == ["statement"]


@pytest.mark.parametrize(
    "better",
    [
        {"confidence": "high", "statement": "Reworded"},
        {"confidence": "high", "created_at": "2024-01-01T00:00:00.000Z"},
        {"created_at": LATE},
        {"status": "invalidated"},
    ],
)
def test_the_better_version_of_a_plain_line_wins_in_either_order(home, better):
    for pair in ((LINE, LINE | better), (LINE | better, LINE)):
        (line,), _ = merge(home, *pair)
        assert line.items() >= better.items()


def test_different_memories_with_one_id_are_both_kept_once(home):
    other = LINE | {"statement": "Another", "created_at": LATE}
    lines, result = merge(home, LINE, other)
    assert [line["id"] for line in lines] == [1, 2]
    assert "both are kept" in result["meta"]["warnings"][0]
    assert merge(home, lines, other)[0] == lines
    assert [line["statement"] for line in merge(home, LINE, other, by_id=True)[0]] == ["Another"]


def test_a_bad_line_is_named_and_never_overwritten(home):
    folder = Checkout(home)
    folder.write({"a": json.dumps(LINE), "b": "\n{oops"})
    assert "b, line 2" in folder.roco("merge", "a", "b", "-o", "out", exits=1).stderr
    with pytest.raises(ValidationError, match="would lose"):
        RoboCortex.merge([home / "a", home / "b"], home / "b")
    assert not (home / ".cortex").exists()
