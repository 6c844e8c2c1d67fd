"""Doubt shows wherever a flag does, and the gate decides what it costs."""

import json
import re

import pytest
from support import converse

from robo_memory import RoboCortex, config
from robo_memory.drift import doubts
from robo_memory.errors import ValidationError

NEARBY = {"other.py": "RETRIES = 3\nDELAY = 1\n"}
SUSPECT = {"scan.py": "BATCH = 60\n"}
REFUTED = {"core/b.py": "import os\nimport pickle\n"}
WHY = "says 50; BATCH is now 60"
GATE = {".cortex/config.toml": 'gate = "suspect"\n'}


@pytest.fixture
def cortex(repo):
    """Memories 1, 2 and 3 await NEARBY, SUSPECT and REFUTED, and nothing touches 4."""
    repo.commit({"core/a.py": "import json\n", **GATE})
    cortex = RoboCortex(repo.root)
    cortex.record("lesson", "The scanner never gives up at once", paths=["other.py"])
    cortex.record("lesson", "The scanner batch is 50", paths=["scan.py"])
    cortex.record("lesson", "The scanner avoids it", about=["core/"], forbid=["pickle", "marshal"])
    cortex.record("lesson", "The scanner is old")
    return cortex


def levels(rows):
    return {row["id"]: row["doubt"] for row in rows}


def test_every_reader_gives_the_doubt(repo, cortex):
    repo.commit(NEARBY | SUSPECT | REFUTED)
    expected = {1: "nearby", 2: "suspect", 3: "refuted", 4: None}
    for rows in (
        cortex.list_memories(),
        cortex.search("scanner")["data"],
        cortex.retrieve("scanner")["data"],
        cortex.graph()["memories"],
        [cortex.get_memory(number) for number in expected],
    ):
        assert levels(rows) == expected
        assert [row["doubt_reason"] for row in rows if row["id"] == 2] == [WHY]
    assert levels(cortex.retrieve("batch", compact=True)["data"]) == {2: "suspect"}
    assert levels(repo.json("list", "--doubt", "suspect")) == {2: "suspect"}
    assert levels(cortex.search("scanner", doubt="nearby")["data"]) == {1: "nearby"}
    assert cortex.list_memories("active", doubt="nearby") == []
    for command in (["list"], ["show", 2], ["retrieve", "batch"], ["export", "--format=markdown"]):
        text = repo.roco(*command).stdout
        assert "suspect" in text and WHY in text, command
    brief = cortex.brief()
    sections = {each["title"]: sorted(each["ids"]) for each in brief["sections"]}
    assert sections == {"Lessons": [1, 4], "Needs review": [2, 3]}
    assert "(refuted, not true of this code: core/b.py:2" in brief["text"]


def test_only_what_is_returned_is_judged(repo, monkeypatch):
    cortex = RoboCortex(repo.root)
    cortex.record_batch({"statement": f"Queue note {n}", "paths": ["other.py"]} for n in "abcdef")
    repo.commit(NEARBY)
    judged, doubt_of = [], doubts.doubt_of
    monkeypatch.setattr(doubts, "doubt_of", lambda *it: judged.append(it[1]) or doubt_of(*it))
    returned = cortex.retrieve("queue", budget_items=2)["data"] + cortex.list_memories(limit=1)
    assert sorted(judged) == sorted(row["statement"] for row in returned)


def test_a_suspect_memory_yields_its_place_to_a_nearby_one(repo):
    cortex = RoboCortex(repo.root)
    cortex.record("lesson", "Queue holds many", paths=["other.py"])
    cortex.record("lesson", "Queue holds 50", paths=["scan.py"])
    repo.commit(NEARBY | SUSPECT)
    assert levels(cortex.retrieve("queue", budget_items=1)["data"]) == {1: "nearby"}


@pytest.mark.parametrize("hooks", [[False], [True], [False, True]])
def test_what_passes_costs_one_line(repo, cortex, hooks):
    for post_commit in hooks:
        cortex.install_hook(post_commit=post_commit)
    repo.stage(NEARBY)
    (line,) = repo.run("git", "commit", "-qm", "change").stderr.splitlines()
    assert "1 nearby" in line


def test_the_option_overrides_the_setting(repo, cortex):
    repo.stage(NEARBY | SUSPECT)
    assert len(repo.roco("hooks", "check", "--gate", "off").stderr.splitlines()) == 1
    block = repo.roco("hooks", "check", "--gate", "any", exits=1).stderr
    assert 'All still true:  roco status 2 1 activate --reason "..."' in block
    repo.roco("affected", "--staged", "--exit-code", exits=1)
    passed = repo.roco("affected", "--staged", "--exit-code", "--gate", "refuted").stdout
    assert f"suspect: {WHY} (passes the gate)" in passed
    assert [it["blocked"] for it in cortex.review()["data"]] == [True, False]
    assert [it["blocked"] for it in repo.json("review", "--gate", "any")["data"]] == [True, True]


def test_a_block_leads_with_the_contradiction_and_has_no_ready_reason(repo, cortex):
    repo.stage(NEARBY | SUSPECT | REFUTED)
    block = repo.roco("hooks", "check", exits=1).stderr
    assert "never gives up" not in block and "status 3 activate" not in block
    assert set(re.findall('--reason "(.*)"', block)) == {"..."}
    order = ["core/b.py:2", WHY, "-BATCH = 50", "edit 2", "2 activate"]
    assert sorted(order, key=block.index) == order
    (item,) = repo.json("review", 2)["data"]
    assert set(item["commands"]) == {"still true", "needs new words", "no longer true"}
    repo.run_printed(block, "drop the rule")
    repo.run_printed(block, "2 activate")
    repo.roco("hooks", "check")
    assert cortex.get_memory(3)["forbid"] == ["marshal"]


def test_new_words_clear_the_block_of_a_failed_check(repo):
    repo.record("Batches are small", "scan.py", options=("--check", "grep -q 50 scan.py"))
    repo.roco("hooks", "install", "--run-checks")
    repo.stage(SUSPECT)
    block = repo.roco("hooks", "check", exits=1).stderr
    assert "`activate` retract it" in block
    repo.run_printed(block.replace("...", "Batches have grown"), "needs new words")
    repo.roco("hooks", "check")


def test_the_walk_wants_a_reason_and_offers_the_rule(repo, cortex):
    repo.stage(SUSPECT | REFUTED)
    dialogue = [("[r]ule", "r"), ("forbid instead", "shelve\n"), ("Reason", "\n")]
    dialogue += [("[c]onfirm", "c"), ("still holds", "\n"), ("[c]onfirm", "n"), ("1 of 2", "")]
    converse(repo, ["review"], dialogue)
    assert cortex.get_memory(3)["forbid"] == ["marshal", "shelve"]
    assert levels(cortex.review()["data"]) == {2: "suspect"}


def test_annotations_have_the_level_of_their_doubt(repo, cortex):
    repo.commit(NEARBY | SUSPECT | REFUTED)

    def printed(format, *options):
        return repo.roco(
            "affected", "--diff-range=HEAD~..HEAD", "--format", format, *options
        ).stdout

    assert re.findall(r"(?m)^::(\w+) file=(.*?),line=(\d+)", printed("github")) == [
        ("notice", "other.py", "2"),
        ("warning", "scan.py", "1"),
        ("error", "core/b.py", "2"),
    ]
    assert [it["severity"] for it in json.loads(printed("gitlab"))] == ["info", "minor", "major"]
    (run,) = json.loads(printed("sarif"))["runs"]
    assert [it["level"] for it in run["results"]] == ["note", "warning", "error"]
    assert re.findall(r"(?m)^::(\w+)", printed("github", "--gate", "any")) == ["error"] * 3


def test_an_agent_hears_of_an_edit_only_when_it_casts_doubt(repo, cortex):
    def after_editing(files):
        repo.write(files)
        given = {"file_path": str(repo.root / next(iter(files)))}
        event = {"cwd": str(repo.root), "hook_event_name": "PostToolUse", "tool_name": "Edit"}
        return repo.roco("agent-hook", stdin=json.dumps(event | {"tool_input": given})).stdout

    assert "This edit" not in after_editing(NEARBY)
    told = after_editing(SUSPECT)
    assert "block a commit" in told and WHY in told
    repo.stage({"core/b.py": ""})
    assert "refuted, not true of this code" in after_editing(REFUTED)
    repo.commit({"limits.py": "MAX_MB = 25\n", "up.py": "from limits import MAX_MB\n"})
    cortex.record("lesson", "Uploads are capped by MAX_MB at 25", paths=["up.py"])
    assert "MAX_MB is now 30" in after_editing({"limits.py": "MAX_MB = 30\n"})
    repo.write({".cortex/config.toml": 'gate = "off"\n'})
    told = after_editing(SUSPECT)
    assert "block" not in told and WHY in told


@pytest.mark.usefixtures("programs")
def test_setup_sets_the_gate_of_a_new_project_and_share_stages_it(repo):
    assert '+ gate = "suspect"' in repo.roco("setup", "--dry-run").stdout
    assert not (repo.root / ".cortex").exists()
    assert "0.1.0" in repo.roco("setup", "--yes").stdout
    assert config.read_policy(repo.root, pytest.fail).gate == "suspect"
    repo.record()
    repo.roco("share")
    assert config.POLICY_FILE in repo.git("diff", "--cached", "--name-only")
    repo.write({config.POLICY_FILE: 'gate = "off"\n'})
    assert "so it stays" in repo.roco("setup", "--remove", "--yes").stdout
    assert config.read_policy(repo.root, pytest.fail).gate == "off"


@pytest.mark.usefixtures("programs")
def test_a_project_that_shares_is_only_advised(repo):
    repo.record()
    repo.roco("share")
    for command in (["setup", "--yes"], ["doctor"]):
        assert re.search('gate = "suspect".*0.1.0', repo.roco(*command).stdout)
    assert not (repo.root / config.POLICY_FILE).exists()
    repo.write(GATE)
    assert "git add -f .cortex/config.toml" in repo.roco("share").stderr


@pytest.mark.parametrize("key", ["gaet", "Gate", "gates", "protected-tags", "review_days"])
def test_a_near_miss_of_a_key_is_refused(key):
    with pytest.raises(ValidationError, match="unknown key") as refusal:
        config.parse_policy(f"{key} = 1".encode(), "settings", pytest.fail)
    assert "did you mean" in refusal.value.hint


def test_any_other_unknown_key_is_a_warning(repo, cortex):
    repo.write({config.POLICY_FILE: 'colour = 1\ngate = "suspect"\n[later]\nsize = 2\n'})
    repo.stage(NEARBY)
    assert "'colour' is ignored" in repo.roco("hooks", "check").stderr
    assert "'later' is ignored" in repo.roco("status", 1, "activate", "--reason", "read").stderr
