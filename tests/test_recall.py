import json

import pytest

from robo_memory import RoboCortex

NOTES = [
    "Retry uploads with backoff",
    "The session caches are cleared at midnight",
    "getUserById returns None for deleted accounts",
    "重启redis之前先清理缓存",
    "BUG-71 is in src/a.py, where std::map can't be used from C++",
    "Le café est NOT prêt",
]


@pytest.fixture
def cortex(repo):
    cortex = RoboCortex(repo.root)
    cortex.record_batch({"statement": note} for note in NOTES)
    return cortex


def statements(result):
    return [item["statement"] for item in result["data"]]


def test_words_are_found_in_any_form(cortex):
    expected = {
        "why do flaky uploads need a retry": 0,
        "cache": 1,
        **dict.fromkeys(["user", "getUserById", "get_user_by_id", "getuserbyid"], 2),
        **dict.fromkeys(["缓存", "清理缓存", "redis"], 3),
        **dict.fromkeys(["BUG-71", "src/a.py", "std::map", "can't", "C++"], 4),
        **dict.fromkeys(["cafe", "NOT", "prêt"], 5),
    }
    for query, number in expected.items():
        assert statements(cortex.search(query))[0] == NOTES[number], query
        assert statements(cortex.retrieve(query))[0] == NOTES[number], query


def test_no_query_is_syntax_and_an_unrelated_one_finds_nothing(cortex):
    for query in ("*", '"', "", "(", "x:y", "NEAR(x y)", "\ue000", "\0", "\udcff", "^x", "x AND"):
        assert cortex.search(query)["data"] == []
    assert cortex.retrieve("how is the kubernetes ingress configured")["data"] == []


def test_a_path_finds_memories_with_no_word_in_common(repo, cortex):
    repo.commit({"src/deep.py": "x = 1\n"})
    number = repo.record("Unrelated wording", "src/deep.py")
    for path in ("src/deep.py", "src"):
        pack = repo.json("retrieve", "--task", "zebra", "--path", path)
        assert ([item["id"] for item in pack["data"]], pack["meta"]["matched"]) == ([number], 1)


def test_budgets_hold_and_all_that_is_left_out_is_counted(repo):
    repo.record_all({"statement": f"queue note {n} " + "x" * 200} for n in range(300))
    pack = repo.json("retrieve", "queue", "--budget-items", 3)
    assert (pack["meta"]["matched"], pack["meta"]["returned"]) == (300, 3)
    assert pack["meta"]["omitted"] == [{"reason": "budget", "count": 297}]
    pack = repo.json("retrieve", "queue", "--budget-tokens", 400)
    assert 200 < len(json.dumps(pack["data"])) / 4 <= 400
    assert pack["meta"]["omitted"][0]["count"] == 300 - len(pack["data"])


def test_trust_breaks_a_tie_and_explain_shows_why(repo):
    backed, plain = repo.record("pool size is four"), repo.record("pool size is five")
    repo.roco("evidence", "add", backed, "--kind", "ci", "--description", "green")
    repo.roco("link", backed, "contradicts", plain)
    pack = repo.json("retrieve", "pool size", "--explain")
    assert [item["id"] for item in pack["data"]] == [backed, plain]
    assert pack["meta"]["contradicted"] == 2
    parts = pack["data"][0]["score_breakdown"]
    assert {"text_match", "path_overlap", "confidence", "status", "recency"} < parts.keys()
    assert (parts["evidence"], parts["total"]) == (1.0, pack["data"][0]["score"])
    shown = repo.json("show", backed, "--explain-against", "pool size")
    assert (shown["score_breakdown"], shown["use_count"]) == (parts, 1)


def test_a_global_lesson_passes_through_its_assumptions(cortex):
    lesson = "Copy to the clipboard needs a fallback"
    assumptions = "web app with clipboard feature, needs to work on HTTP"
    cortex.record("lesson", lesson, "global", assumptions=assumptions)
    assert statements(cortex.retrieve("copy to clipboard fails on http")) == [lesson]
    pack = cortex.retrieve("copy files to the backup disk")
    assert (pack["data"], pack["meta"]["omitted"]) == (
        [],
        [{"reason": "assumptions_gate", "count": 1}],
    )


def test_list_filters_and_pages(repo):
    repo.record_all(
        {"statement": "note", "type": ["fact", "goal"][n % 2], "tags": [f"t{n % 3}"]}
        for n in range(9)
    )

    def listed(*options):
        return [row["id"] for row in repo.json("list", *options)]

    assert listed("--type", "goal") == [2, 4, 6, 8]
    assert listed("--type", "fact", "--tag", "t0") == [1, 7]
    assert listed("--limit", 2, "--offset", 3) == [4, 5]
    found = repo.json("search", "note", "--type", "goal", "--limit", 3)
    assert (found["matched"], found["returned"], found["total"]) == (3, 3, 4)
    assert "did you mean needs_review" in repo.roco("list", "--status", "review", exits=1).stderr


def test_without_a_store_reads_create_none(repo):
    assert repo.json("list") == [] and repo.json("search", "x")["data"] == []
    repo.roco("list", "--scope", "repo", exits=2)
    repo.roco("search", "x", "--scope", "repo", exits=2)
    for command in (["retrieve", "x"], ["affected"], ["show", "1"]):
        repo.roco(*command, exits=1)
    assert not (repo.root / ".cortex").exists()
