import json

import pytest


def move(repo, number, verb, *options, **more):
    return repo.json("status", number, verb, "--reason", f"to {verb}", *options, **more)


def back(repo, number, kind, *options, **more):
    arguments = ("evidence", "add", number, "--kind", kind, "--description", "seen")
    return repo.json(*arguments, *options, **more)


@pytest.mark.parametrize(
    ("verb", "status"),
    [("supersede", "superseded"), ("invalidate", "invalidated"), ("abandon", "abandoned")],
)
def test_a_retired_memory_can_only_be_archived(repo, verb, status):
    number = repo.record()
    assert move(repo, number, verb) == {"id": number, "status": status, "scope": "repo"}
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
    back(repo, number, "ci")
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


def test_edit_changes_and_clears_fields(repo):
    number = repo.record(options=("--why", "old", "--tag", "a"))
    memory = repo.json("edit", number, "--why", "", "--tag", "b", "--confidence", "high")
    assert (memory["why_it_matters"], memory["tags"], memory["confidence"]) == (None, ["b"], "high")
    assert repo.json("list", "--tag", "a") == []
    repo.roco("edit", number, exits=1)


def test_a_uid_prefix_names_a_memory(repo):
    repo.record_all({"statement": word} for word in ("one", "two"))
    assert repo.show(repo.show(2)["uid"][:12])["id"] == 2
    assert repo.json("show", "m", exits=1)["code"] == "ambiguous_id"
    assert repo.json("show", 9, exits=1)["code"] == "not_found"


def test_links_show_at_both_ends(repo):
    repo.record_all({"statement": word} for word in ("one", "two"))
    made = repo.json("link", 1, "duplicate-of", 2)
    assert made == {"from_id": 1, "to_id": 2, "link_type": "duplicate_of", "scope": "repo"}
    assert repo.show(2)["links"][0]["direction"] == "incoming"
    assert [row["id"] for row in repo.json("list", "--needs-consolidation")] == [1, 2]
    repo.roco("link", 1, "duplicate-of", 2, exits=1)
    repo.roco("link", 1, "contradicts", 1, exits=1)


def test_a_lesson_takes_a_dead_end_off_the_list(repo):
    dead_end = repo.record("Try threads")
    move(repo, dead_end, "abandon")
    assert [row["id"] for row in repo.json("list", "--abandoned-without-lesson")] == [dead_end]
    repo.record("The GIL rules them out", options=("--lesson-from", dead_end))
    assert repo.json("list", "--abandoned-without-lesson") == []


def test_evidence_promotes_and_no_pile_of_notes_outranks_a_test(repo):
    number = repo.record()
    notes = [back(repo, number, "free_text")["memory_evidence_strength"] for _ in range(8)]
    assert notes == [0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.65, 0.65]
    assert repo.status(number) == "active"
    assert back(repo, number, "gitea_pr")["memory_evidence_strength"] == 0.95
    assert back(repo, repo.record("b"), "commit")["memory_evidence_strength"] == 0.7
    assert back(repo, repo.record("c"), "test_output")["memory_evidence_strength"] == 1.0


def test_evidence_never_clears_drift(repo):
    number = repo.record("note", "scan.py")
    repo.commit({"scan.py": "BATCH = 60\n"})
    assert back(repo, number, "test_output")["memory_status"] == "needs_review"
    repo.git("revert", "--no-edit", "HEAD")
    assert repo.status(number) == "active"


def test_a_commit_reference_is_checked_against_git(repo):
    number = repo.record()
    for bad in ("0" * 40, "--output=written", "HEAD:scan.py"):
        back(repo, number, "commit", f"--ref={bad}", exits=1)
    assert (repo.status(number), repo.show(number)["evidence"]) == ("provisional", [])
    back(repo, number, "commit", "--ref", "main")
    (item,) = repo.show(number)["evidence"]
    assert (item["ref"], item["status"]) == (repo.git("rev-parse", "HEAD"), "verified")


def test_verify_shows_a_command_and_never_runs_it(repo):
    number = repo.record()
    back(repo, number, "test_output", "--command", "touch ran", "--expected", "ok")
    back(repo, number, "gitea_pr", "--ref", "pr:1")
    back(repo, number, "cold_storage_ref", "--cold-storage-content", "a long log")
    shown = json.loads(repo.roco("evidence", "verify", 1).stdout)
    assert (shown["command"], shown["expected_outcome"]) == ("touch ran", "ok")
    assert not (repo.root / "ran").exists()
    forge = repo.json("evidence", "verify", 2)
    assert (forge["status"], forge["reason"]) == ("unverifiable", "gitea_not_configured")
    assert repo.show(number)["evidence"][2]["cold_storage_content"] == "a long log"
    repo.roco("evidence", "add", number, "--kind", "ci", exits=1)
    repo.roco("evidence", "add", number, "--description", "d", exits=1)
