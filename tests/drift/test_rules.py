"""`about` says where a memory applies, and a rule blocks the change that breaks it."""

import json
import random
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from support.hooks import commit

from robo_memory import RoboCortex
from robo_memory.drift import patterns
from robo_memory.errors import PolicyError, ValidationError
from robo_memory.mcp.default_tools import TOOLS
from robo_memory.mcp.parameters import converted
from robo_memory.syntax.comments import without_comments

CLEAN = "import json\n\n\ndef load(text):\n    return json.loads(text)\n"
BROKEN = CLEAN.replace("\n", "\nimport pickle\n", 1)
SLOW, BAIT = "(a+)+$", f"x = '{'a' * 60}'\n"


@pytest.fixture
def cortex(repo):
    repo.commit({"core/io.py": CLEAN, "tools/dump.py": BROKEN})
    return RoboCortex(repo.root)


def forbid(cortex, pattern="import pickle", **options):
    options = options or {"about": "core/"}
    return cortex.record("convention", "Core never uses pickle", forbid=pattern, **options)["id"]


def added(cortex, *arguments):
    rows = cortex.affected(*arguments, staged=not arguments)["data"]
    return [(each["file"], each["line"]) for row in rows for each in row["refutations"]]


def test_about_brings_a_memory_up_and_never_drifts(repo, cortex):
    repo.inside("core").record("Errors are JSON", options=["--about", ".", "--about", "../t*/*.py"])
    assert cortex.get_memory(1)["about"] == ["core/", "t*/*.py"]
    for path in ("core/io.py", "core/io.py::load", "core/new.py", "core", ".", "tools/dump.py"):
        assert [each["id"] for each in cortex.list_memories(paths=[path])] == [1]
    assert cortex.retrieve("", ["core/io.py"], strict=True)["data"][0]["id"] == 1
    assert cortex.list_memories(paths=["scan.py"]) == []
    repo.commit({"core/io.py": "x = 1\n"})
    assert cortex.get_memory(1)["status"] == "provisional"
    assert repo.json("edit", 1, "--about", "")["about"] == []
    assert cortex.list_memories(paths=["core/io.py"]) == []


def test_the_hook_blocks_a_new_file_until_the_rule_is_dropped(repo, cortex):
    forbid(cortex, ["import pickle", "marshal"])
    cortex.install_hook()
    repo.stage({"core/io.py": f'"""import pickle"""\n{CLEAN}# import pickle\n'})
    commit(repo)
    repo.stage({"core/new.py": BROKEN})
    assert cortex.get_memory(1)["labels"] == ["uncommitted_change"]
    block = commit(repo, exits=1).stderr
    assert "core/new.py:2" in block
    with pytest.raises(PolicyError, match=r"core/new\.py:2") as refusal:
        cortex.change_status(1, "activate", "it is fine")
    assert re.findall("`(roco .*?)`", refusal.value.hint)[-1] in block
    repo.run_printed(block, "drop the rule")
    assert cortex.get_memory(1)["forbid"] == ["marshal"]
    commit(repo)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"about": "tools", "forbid": "pickle"}, "tools/dump.py:2"),
        ({"about": "*/*.py", "require": "pickle"}, "core/io.py lacks"),
        ({"about": "core", "forbid": "("}, "not a regular expression"),
        ({"about": "core", "forbid": "(.*)*(.*)*(.*)*!"}, "too slow"),
        ({"about": "core", "require": "..."}, "dots"),
        ({"forbid": "pickle"}, "has none"),
        ({"about": "core", "scope": "global", "assumptions": "python"}, "takes no about"),
    ],
)
def test_a_rule_that_cannot_stand_is_refused(cortex, options, complaint):
    cortex.init()
    with pytest.raises(ValidationError, match=complaint):
        cortex.record("convention", "No pickle", **options)
    assert cortex.list_memories() == []


def test_an_edit_is_refused_whole_if_it_breaks_the_rule(cortex):
    forbid(cortex)
    with pytest.raises(ValidationError, match=r"tools/dump\.py:2"):
        cortex.edit(1, about=["core", "tools"], importance=9)
    assert cortex.get_memory(1)["revision"] == 1


def test_only_the_change_that_adds_a_breach_blocks(repo, cortex):
    forbid(cortex)
    repo.commit({"core/io.py": BROKEN})
    assert added(cortex, "HEAD~1..HEAD") == [("core/io.py", 2)]
    assert cortex.get_memory(1)["status_reason"] == "rule_failed:import pickle"
    repo.git("mv", "core/io.py", "core/files.py")
    repo.stage({"core/files.py": f"import os\n{BROKEN}"})
    assert added(cortex) == []
    repo.stage({"core/files.py": f"import pickle\nimport os\n{BROKEN}"})
    assert added(cortex) == [("core/files.py", 1)]
    repo.commit({"core/files.py": CLEAN})
    assert cortex.get_memory(1)["status"] == "provisional"


def test_a_merge_adds_only_what_no_parent_had(repo, cortex):
    forbid(cortex)
    repo.git("checkout", "-qb", "side")
    repo.commit({"core/io.py": BROKEN})
    repo.git("checkout", "-q", "main")
    repo.commit({"core/io.py": f"{CLEAN}import pickle\n"})
    repo.git("merge", "--no-commit", "side")
    assert added(cortex) == []
    repo.stage({"core/new.py": BROKEN})
    assert added(cortex) == [("core/new.py", 2)]


def test_a_rule_on_a_symbol_covers_just_that_and_follows_it(repo, cortex):
    forbid(cortex, "pickle", paths=["tools/dump.py::load"])
    repo.git("mv", "tools/dump.py", "tools/load.py")
    repo.commit()
    repo.stage({"tools/load.py": BROKEN.replace("json.loads", "pickle.loads")})
    assert added(cortex) == [("tools/load.py", 6)]


def test_encodings_agree_and_secrets_are_masked(repo, cortex):
    forbid(cortex, ["^import pickle$", "token ="])
    text, secret = BROKEN.replace("\n", "\r\n"), "ghp_" + "aB3dE6gH9jK2" * 3
    repo.stage({f"core/{name}.py": text.encode(name) for name in ("utf-8-sig", "utf-16")})
    repo.stage({"core/blob": b"\x89PNG\0\nimport pickle\n", "core/key.py": f"token = '{secret}'"})
    assert added(cortex) == [("core/utf-16.py", 2), ("core/utf-8-sig.py", 2), ("core/key.py", 1)]
    assert secret not in json.dumps(cortex.affected(staged=True))


def test_a_rule_recorded_on_a_fix_holds_while_the_fix_waits(repo, cortex):
    repo.write({"tools/dump.py": CLEAN})
    forbid(cortex, about="tools")
    assert cortex.get_memory(1)["status"] == "provisional"
    repo.git("checkout", "tools")
    assert cortex.get_memory(1)["status"] == "needs_review"


def test_rules_travel_and_a_slow_one_is_stopped_once(repo, cortex, monkeypatch):
    forbid(cortex, SLOW)
    forbid(cortex)
    cortex.share()
    repo.commit()
    clone = repo.clone("clone")
    clone.stage({"core/new.py": BAIT + BROKEN})
    theirs = RoboCortex(clone.root)
    with ThreadPoolExecutor() as pool:
        result = pool.submit(theirs.check_commit).result()
    assert [row["refutations"][0]["line"] for row in result["data"]] == [3]
    assert f"memory 1 ({cortex.get_memory(1)['uid']}), is too slow" in result["meta"]["warnings"][0]
    searched, search = [], patterns.search
    monkeypatch.setattr(patterns, "search", lambda *it: searched.extend(it[1]) or search(*it))
    assert theirs.check_commit()["meta"] == result["meta"]
    assert {job.pattern for job in searched} == {"import pickle"}
    clone.commit()
    done = clone.roco("affected", "--diff-range", "HEAD~2..HEAD", "--format", "github")
    assert "NOT tested" in done.stderr
    assert done.stdout.startswith("::warning title=Rule not tested::")
    assert "::error file=core/new.py,line=3," in done.stdout


def test_a_memory_ages_once_its_rule_covers_nothing(repo, cortex):
    line = {"statement": "No pickle", "created_at": "2001-01-01T00:00:00Z"}
    repo.roco("import", "-", stdin=json.dumps(line | {"about": ["core/"], "forbid": ["pickle"]}))
    assert cortex.get_memory(1)["status"] == "provisional"
    assert cortex.list_memories(status="needs_review") == []
    repo.git("mv", "core", "kernel")
    assert "no file is left" in cortex.check_commit()["meta"]["warnings"][0]
    repo.commit()
    assert cortex.get_memory(1)["status_reason"].startswith("stale_unverified")


def test_every_match_contains_a_clue():
    assert patterns.clues(r"^\s*(import|from) os\.path\b|evals?\(") == [" os.path", "eval"]
    rng, matched = random.Random(0), 0
    pieces = [*"aaabb1 ()[]{}|*+?.^,\\", "{0,1}", "(?i)", "(?:", "(?!", "(?#", r"\x61", r"\141"]
    texts = ["".join(rng.choices("aAb1 ()[]{}|.,", [6, 1, 4] + [1] * 11, k=3)) for _ in range(150)]
    for _ in range(4000):
        written = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        with suppress(re.error), warnings.catch_warnings(action="ignore"):
            found = set(filter(None, map(re.compile(written).search, texts)))
            assert all(any(clue in it[0] for clue in patterns.clues(written)) for it in found)
            matched += len(found)
    assert matched > 1000


def test_mcp_takes_a_string_or_a_list(cortex):
    tools = {tool.name: tool for tool in TOOLS}
    given = {"memory_id": forbid(cortex), "forbid": "", "about": ["core"], "require": "[1]|json"}
    edit = tools["edit_memory"]
    edit.call(cortex, **converted(given, edit.required, edit.optional))
    assert [cortex.get_memory(1)[name] for name in ("forbid", "require")] == [[], ["[1]|json"]]


def test_compacting_keeps_each_rule_on_its_code(cortex):
    forbid(cortex, "marshal")
    forbid(cortex, "shelve", paths=["tools/dump.py::load"])
    merged = cortex.compact([1, 2], "Only JSON is stored")
    assert merged["about"] == ["core/", "tools/dump.py"]
    assert merged["forbid"] == ["marshal", "shelve"]


@pytest.mark.parametrize(
    ("language", "text", "code"),
    [
        ("python", '#!/bin/py\n"""a\nb"""\nx = "#c"  # d\n', '#!/bin/py\n\n\nx = "#c"\n'),
        ("python", 'def f():\n  r"a"\n  g(\n  "b"\n  )\n', 'def f():\n\n  g(\n  "b"\n  )\n'),
        ("python", 'x = \\\n"a"\n"b".upper()\n', 'x = \\\n"a"\n"b".upper()\n'),
        ("go", '//go:build x\na/*b*/c // d\n/*e\nf*/ "//"', '//go:build x\na c\n\n "//"'),
        ("toml", "a = 'b\\' # c\nd = \"#\"", "a = 'b\\'\nd = \"#\""),
        ("yaml", "a: it's # b\nc: 'd # e'\nf: g#h\n", "a: it's\nc: 'd # e'\nf: g#h\n"),
        ("yaml", "a: |\n  # b\n\n  c # d\ne: 1 # f\n", "a: |\n  # b\n\n  c # d\ne: 1\n"),
        ("json", '{"a": "//"} // b', '{"a": "//"}'),
        ("text", "a # b", "a # b"),
    ],
)
def test_comments_go_and_lines_stay(language, text, code):
    assert without_comments(text, language) == code
