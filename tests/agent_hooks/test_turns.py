"""Finished turns are read only in a clone whose user has agreed."""

import json

import pytest
from support.histories import append, claude, claude_line

from robo_memory.model.times import now

CAUSE = "The root cause was that `BATCH` in scan.py exceeds what the gateway accepts."


def finish_turn(repo, client="claude", name="Stop", **more):
    event = {"hook_event_name": name, "session_id": "one", "cwd": str(repo.root)} | more
    done = repo.roco("agent-hook", client, stdin=json.dumps(event), env={"ROBO_CORTEX_DEBUG": "1"})
    assert done.stdout == done.stderr == ""


def has_history(repo):
    return (repo.root / ".git/roco/history.db").exists()


def test_consent_is_explicit_stays_in_the_clone_and_can_be_withdrawn(repo):
    settings = repo.root / ".claude/settings.json"
    repo.roco("setup", "claude", "--yes")
    repo.roco("setup", "claude", "--conversations", exits=1)
    finish_turn(repo, last_assistant_message=CAUSE)
    assert "Stop" not in settings.read_text() and not has_history(repo)

    repo.roco("setup", "claude", "--conversations", "--yes")
    assert "Stop" in settings.read_text()
    repo.git("add", "-A")
    repo.commit()
    teammate = repo.clone("teammate")
    finish_turn(teammate, last_assistant_message=CAUSE)
    assert not has_history(teammate)

    repo.roco("setup", "--no-conversations", "--yes")
    finish_turn(repo, last_assistant_message=CAUSE)
    assert not has_history(repo)

    repo.roco("setup", "claude", "--conversations", "--yes")
    repo.roco("setup", "--remove", "--yes")
    finish_turn(repo, last_assistant_message=CAUSE)
    assert not settings.exists() and not has_history(repo)


def test_a_turn_is_read_once_and_the_past_not_at_all(repo, home):
    path = claude(home / ".claude", repo.root, "zebra from before the consent")
    repo.roco("setup", "claude", "--conversations", "--yes")
    append(path, claude_line(repo.root, "zebra asked afterwards", "user", timestamp=now()))
    finish_turn(repo, transcript_path=str(path), last_assistant_message=CAUSE)
    append(path, claude_line(repo.root, CAUSE, timestamp=now()))
    finish_turn(repo, transcript_path=str(path))
    found = repo.json("search", "--history", "zebra gateway")["data"]
    assert sorted(each["source"]["line"] for each in found) == [2, 3]

    assert repo.json("harvest", "--conversations", "--drop", "--yes")["candidates"] == 1
    finish_turn(repo, transcript_path=str(path))
    assert repo.json("search", "--history", "zebra")["episodes"] == 0
    assert repo.json("harvest", "--conversations", "--yes")["episodes"] == 3


@pytest.mark.parametrize(
    ("client", "name", "key"),
    [
        ("codex", "Stop", "last_assistant_message"),
        ("gemini", "AfterAgent", "prompt_response"),
        ("cursor", "afterAgentResponse", "text"),
    ],
)
def test_each_agent_queues_from_a_linked_worktree(repo, client, name, key):
    changes = repo.json("setup", client, "--conversations", "--yes")["changes"]
    assert any(name in line for change in changes for line in change["diff"])
    finish_turn(repo.worktree("linked"), client, name, transcript_path=None, **{key: CAUSE})
    assert [each["statement"] for each in repo.json("inbox", "list")["data"]] == [CAUSE]
