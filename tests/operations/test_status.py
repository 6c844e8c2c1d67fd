import json

import pytest


def move(repo, number, verb, *options, **more):
    return repo.json("status", number, verb, "--reason", f"to {verb}", *options, **more)


@pytest.mark.parametrize(
    ("verb", "status"),
    [("supersede", "superseded"), ("invalidate", "invalidated"), ("abandon", "abandoned")],
)
def test_a_retired_memory_can_be_archived_but_not_changed(repo, verb, status):
    number = repo.record()
    assert move(repo, number, verb) == {
        "id": number,
        "status": status,
        "doubt": None,
        "doubt_reason": None,
        "scope": "repo",
    }
    assert move(repo, number, "activate", exits=1)["code"] == "illegal_transition"
    assert repo.json("edit", number, "--why", "x", exits=1)["code"] == "illegal_transition"
    assert move(repo, number, "archive")["status"] == "archived"
    move(repo, number, "archive", exits=1)


def test_several_memories_move_together_or_not_at_all(repo):
    repo.record_all({"statement": word} for word in ("one", "two", "three"))
    move(repo, 3, "abandon")
    repo.roco("status", 1, 3, "activate", "--reason", "r", exits=1)
    assert repo.status(1) == "provisional"
    assert repo.json("status", 1, "--reason", "r", 2, "activate")["updated_ids"] == [1, 2]


def test_a_status_batch_names_the_lines_that_fail(repo):
    repo.record_all({"statement": word} for word in ("one", "two"))
    rows = [
        {"id": 1, "action": "supersede", "reason": "r", "supersedes": 2},
        {"id": 2, "action": "activate"},
        {"id": 9, "action": "activate", "reason": "r"},
    ]
    result = repo.json("status", "--batch", stdin="\n".join(map(json.dumps, rows)), exits=1)
    assert (result["updated_ids"], [each["line"] for each in result["failed"]]) == ([1], [2, 3])
    assert repo.show(1)["links"] == [
        {"link_type": "supersedes", "memory_id": 2, "direction": "outgoing"}
    ]


def test_only_a_confirmation_clears_a_flag_set_by_hand(repo):
    number = repo.record("note", "scan.py")
    move(repo, number, "flag")
    repo.roco("evidence", "add", number, "--kind", "ci", "--description", "seen")
    repo.commit({"scan.py": "BATCH = 60\n"})
    repo.git("revert", "--no-edit", "HEAD")
    assert (repo.status(number), repo.show(number)["status_reason"]) == ("needs_review", "to flag")
    assert repo.confirm(number)["status"] == "active"


def test_the_history_keeps_every_reason_and_actor(repo):
    number = repo.record("first words", "scan.py")
    repo.roco("status", number, "activate", "--reason", "read it", "--actor", "agent-1")
    repo.roco("status", number, "activate", "--reason", "ran it", "--actor", "agent-2")
    repo.roco("edit", number, "--statement", "second words", "--reason", "clearer")
    repo.commit({"scan.py": "BATCH = 60\n"})
    repo.roco("list")
    repo.git("revert", "--no-edit", "HEAD")
    history = repo.show(number)["history"]
    assert [(each["kind"], each["actor"], each["reason"]) for each in history] == [
        ("recorded", "Test", None),
        ("confirmed", "agent-1", "read it"),
        ("confirmed", "agent-2", "ran it"),
        ("edited", "Test", "clearer"),
        ("drifted", "git", "path_changed:scan.py"),
        ("healed", "git", "the verified code is back"),
    ]
    shown = repo.roco("show", number).stdout
    assert all(text in shown for text in ("first words", "read it", "agent-2", "clearer"))


def test_a_lesson_takes_a_dead_end_off_the_list(repo):
    dead_end = repo.record("Try threads")
    move(repo, dead_end, "abandon")
    assert [row["id"] for row in repo.json("list", "--abandoned-without-lesson")] == [dead_end]
    repo.record("The GIL rules them out", options=("--lesson-from", dead_end))
    assert repo.json("list", "--abandoned-without-lesson") == []
