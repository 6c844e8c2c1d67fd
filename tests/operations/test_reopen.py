"""`status ID reopen` takes a retirement back."""

import itertools
import json

import pytest

from robo_memory import IllegalTransitionError, PolicyError, RoboCortex
from robo_memory.model.events import next_event
from robo_memory.model.fold import fold


@pytest.fixture
def cortex(repo):
    cortex = RoboCortex(repo.root)
    cortex.record("fact", "The batch size is 50", paths=[str(repo.root / "scan.py")])
    return cortex


def move(cortex, *verbs, number=1, **options):
    return [cortex.change_status(number, verb, f"to {verb}", **options) for verb in verbs][-1]


def test_a_reopened_memory_has_its_standing_and_is_judged_afresh(repo, cortex):
    assert move(cortex, "abandon", "reopen")["status"] == "provisional"
    assert move(cortex, "activate", "invalidate", "archive", "reopen")["status"] == "active"
    assert [it["id"] for it in cortex.retrieve("batch size")["data"]] == [1]
    with pytest.raises(IllegalTransitionError, match="not retired"):
        move(cortex, "reopen")
    move(cortex, "invalidate")
    repo.commit({"scan.py": "BATCH = 60\n"})
    refusal = repo.roco("edit", 1, "--why", "x", exits=1).stderr
    assert "roco status 1 reopen" in refusal
    (command,) = (it for it in cortex.graph()["memories"][0]["commands"].values() if "reopen" in it)
    assert "path_changed:scan.py" in repo.run_printed(command, "reopen").stdout


def test_the_link_to_a_replacement_goes_and_dependents_recover(repo, cortex):
    cortex.record_batch([{"statement": "A replacement"}, {"statement": "A dependent"}])
    cortex.link(3, "depends_on", 1)
    for _ in range(2):
        move(cortex, "supersede", supersedes=2)
        assert cortex.get_memory(2)["links"] and cortex.get_memory(3)["status"] == "needs_review"
        line = json.dumps({"id": 1, "action": "reopen", "reason": "wrong key"})
        assert repo.json("status", "--batch", stdin=line)["updated_ids"] == [1]
        assert not cortex.get_memory(2)["links"] and cortex.get_memory(3)["status"] == "provisional"


def test_a_retirement_that_was_not_seen_wins_in_any_order():
    def after(history, kind, **payload):
        return next_event("m000000000000001", history, kind, "agent", None, payload)

    born = after([], "recorded", statement="first", scope="repo")
    seen, unseen = (after([born], "retired", status=it) for it in ("archived", "abandoned"))
    reopened = after([born, seen], "reopened", answers=[seen.id, born.id])
    for events in itertools.permutations([born, seen, reopened, unseen]):
        assert fold(events).memory.standing == "abandoned"
        assert fold([it for it in events if it != unseen]).memory.standing == "provisional"
    for junk in (None, 7, seen.id, [[seen.id]], {seen.id: 1}):
        odd = after([born, seen], "reopened", answers=junk)
        assert fold([born, seen, odd]).memory.standing == "archived"


def test_a_reopening_is_shared(repo, cortex):
    cortex.share()
    move(cortex, "invalidate", "reopen")
    repo.commit()
    assert repo.clone("fresh").status(1) == "provisional"


def test_a_protected_memory_needs_a_grant(repo, cortex):
    cortex.edit(1, tags=["core"])
    move(cortex, "invalidate")
    repo.write({".cortex/config.toml": 'protected_tags = ["core"]\n'})
    with pytest.raises(PolicyError):
        move(cortex, "reopen")
    repo.roco("grant", 1, "reopen", "--yes")
    assert move(cortex, "reopen")["status"] == "provisional"


def test_a_ttl_runs_on_while_the_memory_is_retired(cortex, monkeypatch):
    cortex.record("note", "For today", ttl="24h")
    assert move(cortex, "abandon", "reopen", number=2)["status"] == "provisional"
    monkeypatch.setattr("robo_memory.operations.status.now", lambda: "9999")
    assert move(cortex, "abandon", "reopen", number=2)["status"] == "expired"
    assert move(cortex, "archive", "reopen", "activate", number=2)["status"] == "active"


def test_stats_do_not_count_a_retirement_that_was_undone(repo, cortex):
    repo.commit({"scan.py": "BATCH = 60\n"})
    cortex.get_memory(1)
    move(cortex, "invalidate")
    assert cortex.stats()["flags"]["settled"]["retired"] == 1
    move(cortex, "reopen")
    flags = cortex.stats()["flags"]
    assert (flags["total"], flags["settled"]["open"]) == (1, 1)
