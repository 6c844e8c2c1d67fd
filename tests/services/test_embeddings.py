"""Semantic recall with all-MiniLM-L6-v2 on llama.cpp's server, which `.ci/services` starts."""

import os

import pytest

pytestmark = pytest.mark.services

ANSWERS = {
    "Uploads time out on slow networks, so retry them": "sending big files keeps failing",
    "Invoices are rounded to whole cents before tax": "billing amounts lose precision",
    "Passwords are hashed with argon2": "how do we protect login credentials",
}


@pytest.fixture(autouse=True)
def memories(repo, monkeypatch):
    repo.record_all({"statement": statement} for statement in ANSWERS)
    monkeypatch.setenv("ROBO_CORTEX_EMBED_URL", os.environ["TEST_EMBED_URL"])
    monkeypatch.setenv("ROBO_CORTEX_EMBED_TOKEN", os.environ["TEST_EMBED_TOKEN"])
    monkeypatch.setenv("ROBO_CORTEX_EMBED_MODEL", "all-MiniLM-L6-v2")


def statements(repo, task, **env):
    pack = repo.json("retrieve", task, env=env)
    assert "warnings" not in pack["meta"]
    return [item["statement"] for item in pack["data"]]


@pytest.mark.parametrize("ending", ["", "/v1"])
def test_a_paraphrase_finds_what_words_do_not(repo, ending):
    url = os.environ["TEST_EMBED_URL"] + ending
    for statement, task in ANSWERS.items():
        assert statements(repo, task, ROBO_CORTEX_EMBED_URL="") == []
        assert statements(repo, task, ROBO_CORTEX_EMBED_URL=url) == [statement]


def test_an_unrelated_question_finds_nothing(repo):
    for task in ("who painted the Mona Lisa", "shader flickers on Vulkan"):
        assert statements(repo, task) == []


def test_the_longest_texts_are_taken(repo):
    repo.record("缓,한." * 125, options=["--why", "a." * 150])
    assert repo.json("embed", "--rebuild")["data"][0]["vectors"] == 4
    statements(repo, "x, y; " * 2000)


def test_a_wrong_token_leaves_the_lexical_result(repo):
    pack = repo.json("retrieve", "slow uploads", env={"ROBO_CORTEX_EMBED_TOKEN": "wrong"})
    assert len(pack["data"]) == 1 and "401" in pack["meta"]["warnings"][0]
