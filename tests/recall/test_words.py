"""Which words find which memories."""

import random

import pytest

from robo_memory import RoboCortex
from robo_memory.text import words
from robo_memory.text.words import stem

NOTES = [
    "Retry uploads with backoff",
    "The session caches are cleared at midnight",
    "getUserById returns None for deleted accounts",
    "重启redis之前先清理缓存",
    "BUG-71 is in src/a.py, where std::map can't be used from C++",
    "Le café est NOT prêt",
    "Authentication tokens live in the config folder",
    "The linker reports ENOSPC when the artifact volume has no inodes left",
    "Tests fail if the clock is not frozen",
]


@pytest.fixture
def cortex(repo):
    cortex = RoboCortex(repo.root)
    cortex.record_batch({"statement": note} for note in NOTES)
    return cortex


def statements(result):
    return [item["statement"] for item in result["data"]]


@pytest.mark.parametrize(
    "forms",
    [
        "cache caches cached caching",
        "retry retries retried retrying",
        "configure configured configuration",
        "validate validating validation validator",
        "run runs running",
        "class classes",
        "add added adding",
        "file files filed",
    ],
)
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


def test_words_are_found_in_any_form(cortex):
    queries = [
        ["why do flaky uploads need a retry", "uplaods", "retyr"],
        ["cache", "midn", "sesion"],
        ["user", "getUserById", "get_user_by_id", "getuserbyid"],
        ["缓存", "清理缓存", "redis", "存"],
        ["BUG-71", "bug71", "src/a.py", "std::map", "can't", "C++"],
        ["cafe", "prêt", "CAFÉ"],
        ["auth", "directory", "authentcation"],
    ]
    for note, spellings in zip(NOTES, queries, strict=False):
        for query in spellings:
            assert statements(cortex.search(query))[:1] == [note], query
            assert statements(cortex.retrieve(query))[:1] == [note], query
    assert NOTES[5] in statements(cortex.search("NOT"))


def test_a_path_in_a_query_prefers_the_same_path(cortex):
    wanted = cortex.record("fact", "Edit api/v2/users.py")["id"]
    cortex.record("fact", "Edit users/v2/api.py")
    assert cortex.search("api/v2/users.py")["data"][0]["id"] == wanted


def test_no_query_is_syntax(cortex):
    for query in ("*", '"', "", "(", "x:y", "NEAR(x y)", "\ue000", "\0", "\udcff", "^x", "x AND"):
        assert cortex.search(query)["data"] == []
    rng = random.Random(0)
    for _ in range(60):
        cortex.search("".join(rng.choices("aB1_+#./:-\\ \"'*é\u0301İßŉ缓ー\u0e31²½\u037a", k=12)))


def test_an_unrelated_task_finds_nothing(cortex):
    for task in (
        "how is the kubernetes ingress configured",
        "fix the failing kubernetes tests",
        "bake a clack of sourdough bread",
    ):
        assert cortex.retrieve(task)["data"] == [], task


def test_strict_is_silent_unless_a_memory_plainly_matches(cortex):
    for prompt in (
        "thanks, now please run the tests again",
        "good session everyone, lunch is on me tomorrow",
        "?",
    ):
        pack = cortex.retrieve(prompt, strict=True)
        assert (pack["data"], pack["meta"]["matched"]) == ([], 0), prompt
    noise = " ".join(f"frame{n} at module{n}.c" for n in range(900))
    for ending in ("write failed: ENOSPC", "linker: no inodes left on artifact volume"):
        assert statements(cortex.retrieve(f"{noise} {ending}", strict=True)) == [NOTES[7]]
    assert statements(cortex.retrieve("why do flaky uploads need a retry", strict=True)) == [
        NOTES[0]
    ]


def test_an_old_match_is_found_among_many_that_share_its_common_words(cortex):
    cortex.record_batch({"statement": f"Session {n} has uploads"} for n in range(700))
    found = cortex.retrieve("session uploads backoff")
    assert (statements(found)[0], found["meta"]["matched"]) == (NOTES[0], 702)


def test_counts_are_true_when_common_words_are_not_listed(cortex, monkeypatch):
    cortex.record_batch({"statement": f"Session {n} has uploads"} for n in range(30))
    monkeypatch.setattr("robo_memory.recall.search._MAX_POSTINGS", 5)
    task = "session uploads backoff"
    assert cortex.search(task)["total"] == cortex.search(task, type="lesson")["total"] == 32
    found = cortex.retrieve(task, exclude=[20])
    assert (statements(found)[0], found["meta"]["matched"]) == (NOTES[0], 31)


def test_a_text_is_indexed_as_a_query_is_read():
    for text in [*NOTES, "\u00a0".join(NOTES), "C# #x\tthe \u0301e \ufb01le\u3000\u00a8a The"]:
        terms, names, stop_words = words.indexed(text)
        assert (terms, names) == (words.terms(text), list(words.joined_names(text)))
        assert sorted(set(stop_words)) == words.stop_words(text)
