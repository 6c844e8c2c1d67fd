"""Scratch memories, outcomes, tidying and compacting."""

import json
import random
import time

import pytest

from robo_memory import RoboCortex, ValidationError
from robo_memory.recall.duplicates import difference, near_duplicates


@pytest.fixture
def cortex(repo):
    return RoboCortex(repo.root)


def found(cortex, task):
    return [each["id"] for each in cortex.retrieve(task)["data"]]


def due(cortex, **options):
    chores = cortex.tidy(**options)["data"]
    return [(each["kind"], *(memory["id"] for memory in each["memories"])) for each in chores]


def test_a_scratch_memory_expires_and_is_not_shared_unless_promoted(repo, cortex):
    cortex.record_batch({"statement": f"batch {n}", "paths": "scan.py", "ttl": 1} for n in "abc")
    cortex.attach_evidence(2, "ci", "Green")
    assert cortex.share()["memories"] == 1
    with pytest.raises(ValidationError, match="scratch"):
        cortex.share([1])
    time.sleep(1)
    assert found(cortex, "batch") == [2] and "[1]" not in cortex.brief()["text"]
    repo.stage({"scan.py": "BATCH = 51\n"})
    assert repo.affected("--staged") == [2]
    assert due(cortex) == [("expired", 1), ("expired", 3)]
    assert repo.confirm(1)["status"] == "active" and repo.show(1)["expires_at"] is None
    assert [each["id"] for each in cortex.tidy(apply=["expired"])["changed"]] == [3]
    assert cortex.share()["memories"] == 1
    repo.roco("doctor")


@pytest.mark.parametrize("ttl", ["", "0", "-1h", "soon", "1.5h", "999d"])
def test_a_bad_ttl_is_refused(cortex, ttl):
    with pytest.raises(ValidationError, match="length of time"):
        cortex.record("fact", "Brief", ttl=ttl)


def test_outcomes_move_the_rank_and_two_of_them_flag(repo, cortex):
    cortex.record_batch({"statement": f"Retry uploads {word}"} for word in ("once", "late", "soon"))
    assert cortex.record_outcome(1, "success")["outcome_score"] == 0.6667
    assert cortex.record_outcome(3, "failure")["status"] == "provisional"
    assert found(cortex, "retry uploads") == [1, 2, 3]
    for number, outcome in ((2, "contradicted"), (3, "stale")):
        assert repo.json("outcome", number, outcome, "--reason", "no")["status"] == "needs_review"
    cortex.share()
    repo.commit()
    assert repo.clone("other").show(repo.show(1)["uid"])["outcome_score"] == 0.6667


def test_tidy_lists_each_kind_and_changes_only_what_is_asked(repo, cortex):
    old = {"type": "fact", "scope": "repo", "created_at": "2020-01-01T00:00:00Z"}
    lines = [
        {"statement": "The scanner sends rows in batches of 50", "status": "active"},
        {"statement": "The scanner sends its rows in batches of 50 each", "status": "active"},
        {"statement": "Always vendor the parser library", "status": "active"},
        {"statement": "Never vendor the parser library", "status": "active"},
        {"statement": "Caching may help", "status": "provisional"},
        {"statement": "Threads were tried", "status": "abandoned"},
        {"statement": "Logs rotate daily", "status": "active"},
    ]
    repo.roco("import", stdin="\n".join(json.dumps(old | line) for line in lines))
    cortex.retrieve("scanner vendor caching")
    before = cortex.export()
    assert due(cortex) == [
        *(("duplicate", 1, 2), ("contradiction", 3, 4)),
        *(("provisional", 5), ("unused", 7), ("dead_end", 6)),
    ]
    assert "roco compact 1 2" in repo.roco("tidy").stdout and cortex.export() == before
    assert cortex.tidy([5], apply=["unused"])["changed"] == []
    changed = cortex.tidy(apply=["duplicate", "contradiction", "unused"])["changed"]
    assert [(each["id"], each["action"]) for each in changed] == [
        *((2, "linked"), (3, "flagged"), (4, "flagged"), (7, "archived"))
    ]
    assert "never retrieved" in repo.show(7)["status_reason"]
    assert cortex.tidy(apply=["duplicate", "contradiction", "unused"])["changed"] == []


@pytest.mark.parametrize(
    ("ours", "theirs", "is_contradiction"),
    [
        ("The retry flag must be enabled", "The retry flag must be disabled", True),
        ("Migrate before deploying", "Migrate after deploying", True),
        ("Use pnpm instead of npm", "Use npm instead of pnpm", True),
        ("It runs four threads", "It runs eight threads", True),
        ("The staging port is 6379", "The production port is 6380", False),
        ("Batches hold 50 rows", "The batches hold 50 rows each", False),
    ],
)
def test_opposites_are_no_duplicates(ours, theirs, is_contradiction):
    assert difference(ours, theirs).is_contradiction == is_contradiction


def test_a_statement_with_one_word_changed_is_found_among_many():
    rng = random.Random(0)
    words = [f"w{a}{b}x" for a in "bcdfghjklmnpqrtvz" for b in "bcdfghjklmnpqrtvz"]
    originals = [rng.sample(words, rng.randrange(7, 25)) for _ in range(300)]
    statements = dict(enumerate(map(" ".join, originals)))
    statements |= {300 + n: " ".join([*each[1:], "other"]) for n, each in enumerate(originals)}
    assert near_duplicates(statements) == [(n, 300 + n) for n in range(300)]


def test_compacting_keeps_anchors_evidence_and_contradictions(repo, cortex):
    cortex.record("fact", "Batches hold 50", paths=["scan.py"], tags=["a"], importance=8)
    cortex.record("fact", "Three retries", paths=["scan.py", "other.py"], tags=["b"])
    cortex.record("fact", "Batches hold 60")
    cortex.attach_evidence(1, "commit", "Set there", ref="HEAD")
    cortex.attach_evidence(2, "ci", "Green")
    cortex.link(3, "contradicts", 1)
    cortex.share()
    heir = repo.json("compact", 1, 2, "--statement", "Batches of 50, retried three times")
    assert (heir["status"], heir["tags"], heir["importance"]) == ("active", ["a", "b"], 8)
    assert [each["path"] for each in heir["paths"]] == ["scan.py", "other.py"]
    assert [each["status"] for each in heir["evidence"]] == ["verified", "unverified"]
    links = {(each["link_type"], each["memory_id"]) for each in heir["links"]}
    assert links == {("contradicts", 3), ("supersedes", 1), ("supersedes", 2)}
    assert repo.show(1)["status"] == "superseded"
    repo.commit()
    assert heir["statement"] in repo.clone("other").roco("list", "--status", "active").stdout


def test_compacting_clears_no_flag(repo, cortex):
    repo.record("Batches hold 50", "scan.py")
    repo.commit({"scan.py": "BATCH = 51\n"})
    repo.record("Batches hold 51", "scan.py")
    assert cortex.compact([2, 1], "Batches are small")["status"] == "needs_review"
    repo.record("One"), repo.record("Two")
    cortex.change_status(4, "flag", "Doubtful")
    assert cortex.compact([4, 5], "Both")["status_reason"] == "Doubtful"


def test_compacting_keeps_age_answers_and_details_and_forget_names_the_copy(repo, cortex):
    old = {"type": "goal", "scope": "repo", "created_at": "2020-01-01T00:00:00Z"}
    lines = [old | {"statement": word, "details": f"All about {word}"} for word in ("Up", "Out")]
    repo.roco("import", stdin="\n".join(map(json.dumps, lines)))
    answer = cortex.record("decision", "Done")["id"]
    cortex.link(answer, "resolves", 1), cortex.link(answer, "resolves", 2)
    heir = cortex.compact([1, 2], "Scale")
    assert (heir["status"], heir["details"]) == ("needs_review", "All about Up\n\nAll about Out")
    assert {"link_type": "resolves", "memory_id": answer, "direction": "incoming"} in heir["links"]
    assert "memory 4, into which it was compacted" in cortex.forget(1, "private")["remains"]


def test_a_compaction_that_cannot_be_whole_changes_nothing(cortex):
    cortex.record_batch([{"statement": "Up"}, {"statement": "Down"}])
    cortex.record("fact", "Mine", private=True)
    cortex.record("fact", "Brief", ttl="1h")
    cortex.link(1, "contradicts", 2)
    cortex.share()
    before = cortex.export()
    for ids in ([1, 2], [1, 3], [3, 4], [1], [1, 1]):
        with pytest.raises(ValidationError):
            cortex.compact(ids, "Together")
    assert cortex.export() == before
