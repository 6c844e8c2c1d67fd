import json

import pytest

MEMORY_KEYS = {
    *("id", "type", "scope", "statement", "why_it_matters", "assumptions", "status"),
    *("status_reason", "confidence", "created_at", "last_verified_at", "created_by"),
    *("use_count", "last_used_at", "paths", "evidence", "links"),
}
GLOBAL = ("--scope", "global", "--assumptions", "python")


def test_record_has_defaults_and_creates_the_store(repo):
    made = repo.json("record", "Batches are small", "--path", "scan.py")
    blob = repo.git("rev-parse", "HEAD:scan.py")
    assert (made["id"], made["status"]) == (1, "provisional")
    assert made["paths"] == [{"path": "scan.py", "blob_hash": blob}]
    memory = repo.show(1)
    assert memory.keys() >= MEMORY_KEYS
    assert (memory["type"], memory["scope"], memory["confidence"]) == ("lesson", "repo", "medium")


def test_every_field_is_kept(repo):
    details = "line\n" * 13107 + "x"
    repo.roco(
        *("record", "--statement", "Ship weekly", "--type", "goal", "--confidence", "high"),
        *("--why", "users wait", "--tag", "Release", "--tag", "plan", "--importance", "9"),
        *("--details", "-"),
        stdin=details,
    )
    memory = repo.show(1)
    assert len(details) == 64 * 1024
    assert [memory[key] for key in ("type", "why_it_matters", "tags", "importance", "details")] == [
        *("goal", "users wait", ["release", "plan"], 9, details)
    ]


@pytest.mark.parametrize(
    ("arguments", "exits", "cause"),
    [
        (["x" * 501], 1, "the most is 500"),
        (["..."], 1, "missing or empty"),
        (["7"], 2, "nothing to record"),
        (["  "], 1, "missing or empty"),
        (["a", "--why", "x" * 301], 1, "the most is 300"),
        (["a", "--details", "x" * 65537], 1, "the most is 65536"),
        (["a", "--importance", "11"], 1, "importance cannot be"),
        (["a", "--assumptions", "python"], 1, "takes no assumptions"),
        (["a", "--scope", "global"], 1, "needs assumptions"),
        (["a", *GLOBAL, "--path", "scan.py"], 1, "takes no anchors"),
        (["a", "--path", "scan.pyy"], 1, "no file in the repository"),
        (["a", "--path", "../outside.py"], 1, "outside the repository"),
        (["a", "--path", "untracked.py"], 1, "git does not know"),
        (["a", "--lesson-from", "9"], 1, "no memory"),
        (["a", "--type", "rumour"], 2, "invalid choice"),
        (["a", "--statement", "b"], 2, "given twice"),
        ([], 2, "nothing to record"),
    ],
)
def test_bad_input_gets_a_cause_and_a_remedy_and_changes_nothing(
    repo, home, arguments, exits, cause
):
    repo.write({"untracked.py": "x = 1\n"})
    done = repo.roco("record", *arguments, "--json", exits=exits)
    first, second = done.stderr.splitlines()
    assert cause in first and second.startswith("hint: ")
    assert cause in json.loads(done.stdout)["error"]
    assert not (repo.root / ".cortex").exists() and not (home / ".cortex").exists()


def test_paths_name_the_file_that_was_meant(repo):
    repo.commit({"café.py": "a = 1\n", "src/b.py": "b = 1\n", "b.py": "c = 1\n", "[id].tsx": "1\n"})

    def anchored(where, path):
        return where.json("record", "note", f"--path={path}")["paths"][0]["path"]

    assert anchored(repo, "café.py") == "café.py"
    assert anchored(repo, "./scan.py") == "scan.py"
    assert anchored(repo, "src") == anchored(repo, "src/") == "src/"
    assert anchored(repo, "[id].tsx") == "[id].tsx"
    assert anchored(repo, repo.root / "src" / "b.py") == "src/b.py"
    assert anchored(repo.inside("src"), "b.py") == "src/b.py"
    assert anchored(repo.inside("src"), "../b.py") == "b.py"
    assert anchored(repo.inside("src"), "scan.py") == "scan.py"
    assert {row["status"] for row in repo.json("list")} == {"provisional"}


def test_the_actor_comes_from_the_flag_the_variable_or_git(repo):
    variable = {"ROBO_CORTEX_ACTOR": "agent-2"}
    repo.roco("record", "one", "--actor", "agent-1", env=variable)
    repo.roco("record", "two", env=variable)
    repo.roco("record", "three")
    assert [repo.show(n)["created_by"] for n in (1, 2, 3)] == ["agent-1", "agent-2", "Test"]


def test_a_batch_keeps_good_lines_and_names_the_others(repo):
    lines = [
        '{"statement": "one", "type": "Fact", "paths": ["scan.py"], "created_by": "bot"}',
        "",
        "{not json",
        '{"statement": "two", "paths": ["nowhere.py"]}',
        '{"statement": 5}',
        '{"statement": "three", "scope": "global", "assumptions": "x"}',
        '{"statement": "four"}',
    ]
    result = repo.json("record", "--batch", stdin="\n".join(lines), exits=1)
    assert (result["created"], result["created_ids"]) == (2, [1, 2])
    assert [failure["line"] for failure in result["failed"]] == [3, 4, 5, 6]
    assert repo.show(1)["created_by"] == "bot"


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: "\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode(
            "utf-8-sig"
        ),
        lambda rows: "\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode(
            "utf-16"
        ),
        lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows).encode(),
        lambda rows: json.dumps(rows).encode("utf-16-le"),
        lambda rows: json.dumps(rows, indent=2).encode(),
    ],
)
def test_a_batch_is_read_however_it_was_saved(repo, save):
    rows = [{"statement": "café\u2028[a]", "tags": ["x"]}, {"statement": "two"}]
    repo.roco("record", "--batch", stdin=save(rows))
    assert [row["statement"] for row in repo.json("list")] == ["café\u2028[a]", "two"]


def test_a_similar_memory_is_pointed_out_and_not_linked(repo):
    old = repo.record("The timeout is 30 s", "scan.py")
    repo.record("Uploads are retried")
    new = repo.json("record", "The timeout is 90 s", "--path", "scan.py")
    assert [(each["id"], each["relation"]) for each in new["similar"]] == [(old, "similar")]
    assert repo.show(new["id"])["links"] == []
    repo.roco("status", old, "supersede", "--supersedes", new["id"], "--reason", "raised")
    assert [item["id"] for item in repo.json("retrieve", "timeout")["data"]] == [new["id"]]
    assert repo.show(old)["statement"] == "The timeout is 30 s"


def test_an_opposite_is_no_duplicate(repo):
    repo.record("use pickle for the cache")
    made = repo.json("record", "never use pickle for the cache")
    assert [each["relation"] for each in made["similar"]] == ["opposite"]
    assert repo.json("list", "--needs-consolidation") == []


def test_global_memories_work_outside_any_repository(repo, home):
    outside = repo.inside(home)
    number = outside.record("Pin the interpreter", options=GLOBAL)
    assert number == 1_000_000_001 and (home / ".cortex" / "global.db").exists()
    outside.roco("evidence", "add", number, "--kind", "ci", "--description", "green")
    assert outside.status(number) == repo.status(number) == "active"
    assert outside.json("search", "interpreter")["matched"] == 1
    assert outside.json("retrieve", "python interpreter")["meta"]["returned"] == 1
    assert "not inside a git checkout" in outside.roco("record", "local", exits=1).stderr


def test_the_global_store_can_be_moved(repo, tmp_path):
    path = tmp_path / "odd ?#% place" / "mine.db"
    made = repo.json("init", "--global", env={"ROBO_CORTEX_GLOBAL_DB": str(path)})
    assert made["db_path"] == str(path) and path.stat().st_size


def test_with_the_global_store_off_every_command_works_and_never_opens_it(repo, home):
    (home / ".cortex").mkdir()
    (home / ".cortex" / "global.db").write_text("opening this would fail")
    off = {"ROBO_CORTEX_NO_GLOBAL": "1"}
    for command in (
        *("init", "record one", "record two", "list", "show 1", "search one", "retrieve one"),
        *("edit 1 --why w", "link 1 contradicts 2", "status 1 activate --reason r", "affected"),
        *("evidence add 1 --kind ci --description d", "evidence verify 1", "hooks check", "doctor"),
    ):
        assert repo.roco(*command.split(), env=off).stderr == ""
    assert "turned off" in repo.roco("record", "x", *GLOBAL, env=off, exits=1).stderr
