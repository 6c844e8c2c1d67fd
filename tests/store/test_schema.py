"""An earlier release kept events that it could not read. They count once its store is upgraded."""

import json
import sqlite3
from contextlib import closing

import pytest
from support import PROJECT

from robo_memory import RoboCortex
from robo_memory.store.schema import APPLICATION_ID


def leave_only_events(repo, version, alter=lambda kind, payload: payload):
    """Replace the store by one of an earlier schema, with the events and no projection of them."""
    path = repo.root / ".cortex/memory.db"
    with closing(sqlite3.connect(path)) as store:
        store.row_factory = sqlite3.Row
        events = [dict(row) for row in store.execute("SELECT * FROM event")]
    for file in [*path.parent.glob("memory.db*"), repo.root / ".git/roco/journal.jsonl"]:
        file.unlink()
    with closing(sqlite3.connect(path)) as store, store:
        for step in range(10, version + 1):
            store.executescript((PROJECT / f"robo_memory/store/schema_{step}.sql").read_text())
        store.execute(f"PRAGMA user_version = {version}")
        store.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        for event in events:
            event["payload"] = json.dumps(alter(event["kind"], json.loads(event["payload"])))
            store.execute(
                f"INSERT INTO event VALUES ({', '.join('?' * len(event))})", [*event.values()]
            )


@pytest.fixture
def cortex(repo):
    """Each memory has one thing that schema 11 has no place for."""
    repo.commit({"use.py": "from scan import BATCH\n\ndef size():\n    return BATCH\n"})
    cortex = RoboCortex(repo.root)
    cortex.record("fact", "It is capped by BATCH", paths=["use.py::size"])
    cortex.record("fact", "It applies here", about=["use.py"])
    cortex.record("fact", "It never pickles", paths=["use.py"], forbid=["pickle"])
    cortex.record("fact", "It always imports", paths=["use.py"], require=["import"])
    cortex.record("fact", "It has a proposal", check="true", run_check=False)
    cortex.record("fact", "It lost its evidence")
    cortex.retract_evidence(cortex.attach_evidence(6, "ci", "Load test")["evidence_id"], "flaky")
    return cortex


@pytest.mark.parametrize("version", [10, 11])
def test_what_a_later_release_shared_counts_after_the_upgrade(repo, cortex, version):
    before = [cortex.get_memory(number) for number in range(1, 7)]
    assert before[0]["watches"] and before[5]["evidence"][0]["status"] == "retracted"
    leave_only_events(repo, version)
    assert [cortex.get_memory(number) for number in range(1, 7)] == before
    assert [each["id"] for each in cortex.list_memories(paths=["use.py"])] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda value: 7,
        lambda value: [{"name": "BATCH"}],
        lambda value: [it | {"path": "../outside"} if type(it) is dict else "../x" for it in value],
        lambda value: [it | {"versions": []} if type(it) is dict else "" for it in value],
    ],
)
def test_what_was_kept_unchecked_cannot_stop_the_upgrade(repo, cortex, spoil):
    def alter(kind, payload):
        keys = ["evidence"] if kind == "evidence_retracted" else ["watches", "about"]
        return payload | {key: spoil(payload[key]) for key in keys if key in payload}

    leave_only_events(repo, 11, alter)
    assert len(cortex.list_memories()) == 6
    assert cortex.get_memory(1)["watches"] == []
    assert cortex.get_memory(6)["evidence"][0]["status"] == "unverified"


def test_a_withdrawal_that_an_earlier_release_restored_from_the_journal_counts(repo):
    repo.record()
    repo.roco("share")
    repo.commit()
    repo.roco("status", 1, "invalidate", "--reason", "no longer")
    repo.commit()
    repo.git("revert", "--no-edit", "HEAD")
    assert repo.status(1) == "provisional"
    leave_only_events(repo, 11)
    assert repo.status(1) == "provisional"
