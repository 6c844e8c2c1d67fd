"""Sessions, artifacts, and resuming."""

import random

import pytest

from robo_memory import (
    ConflictError,
    IllegalTransitionError,
    NotFoundError,
    RoboCortex,
    ValidationError,
)


@pytest.fixture
def ann(repo):
    cortex = RoboCortex(repo.root, actor="ann")
    cortex.sessions.start("job")
    return cortex


@pytest.fixture
def bob(repo):
    return RoboCortex(repo.root, actor="bob")


def pages(cortex, between=lambda: None, **options):
    cursor = None
    while True:
        yield (page := cortex.sessions.resume(cursor=cursor, **options))
        if (cursor := page["cursor"]) is None:
            return
        between()


def finding(name, **more):
    return {"name": name, "kind": "finding", "text": f"About {name}"} | more


def test_a_summary_is_searchable_private_and_in_the_next_brief(repo, ann):
    summary = "Raised the batch size.\n\n" + "More detail. " * 80 + "The zebra test is flaky."
    ended = ann.sessions.end(summary)
    assert ended["status"] == "ended"
    assert ann.search("zebra")["data"][0]["id"] == ended["summary_id"]
    assert ann.sessions.start()["brief"].startswith("Earlier sessions:\n- [1] Raised the batch")
    assert repo.json("share")["memories"] == 0
    with pytest.raises(IllegalTransitionError, match="was ended"):
        ann.sessions.put([finding("late")], session="job")


def test_a_dangling_session_is_closed_and_no_other_agents(repo, ann, bob):
    bob.sessions.start("bobs")
    elsewhere = RoboCortex(repo.worktree("side").root, actor="ann")
    assert elsewhere.sessions.start("aside")["closed"] == []
    assert ann.sessions.start("next")["closed"] == ["job"]
    bob.sessions.start("next")
    assert ann.sessions.start("last")["closed"] == []
    assert [each["session"] for each in ann.sessions.list()["data"]] == ["aside", "next", "last"]
    # A namesake of ann's was still at work there.
    ann.sessions.put([finding("still-here")], session="job")
    assert len(ann.sessions.list()["data"]) == 4


def test_a_worker_that_ends_leaves_the_session_to_the_others(ann, bob):
    assert bob.sessions.start("job")["rejoined"]
    left = bob.sessions.end("My part is done")
    assert (left["status"], left["present"]) == ("open", ["ann"])


def test_a_workers_writes_never_stray_into_another_session(ann, bob, repo):
    bob.sessions.start("job")
    RoboCortex(repo.root, actor="cy").sessions.start("other")
    token = bob.tasks.claim(ann.tasks.add("Build")["id"])["token"]
    assert ann.sessions.end()["status"] == "open"
    bob.tasks.release(1, token)
    assert ann.sessions.end(session="job")["status"] == "ended"
    with pytest.raises(IllegalTransitionError, match="job was ended by ann"):
        bob.sessions.put([finding("late")])


def test_namesakes_in_two_worktrees_are_two_agents(ann, repo):
    ann.sessions.put([finding("a")])
    twin = RoboCortex(repo.worktree("side").root, actor="ann")
    twin.sessions.start("job")
    twin.sessions.checkpoint(twin.sessions.resume()["snapshot"])
    assert twin.sessions.end()["status"] == "open" and ann.sessions.resume()["changes"]


def test_which_session_is_meant(ann, bob, repo, monkeypatch):
    assert bob.sessions.resume()["session"] == "job"
    RoboCortex(repo.root, actor="cy").sessions.start("other")
    with pytest.raises(ValidationError, match="several sessions"):
        bob.sessions.resume()
    with pytest.raises(NotFoundError) as refusal:
        bob.sessions.resume(session="jbo")
    assert refusal.value.hint == "did you mean job?"
    monkeypatch.setenv("ROBO_CORTEX_SESSION", "other")
    assert bob.sessions.resume()["session"] == "other"


def test_a_batch_is_atomic_and_old_revisions_stay(ann, bob):
    ann.sessions.put([{"name": "plan", "text": "One"}])
    bob.sessions.put([{"name": "plan", "text": "Two", "expected_revision": 1}])
    with pytest.raises(ConflictError, match="revision 2, not 1: written by bob"):
        ann.sessions.put([finding("new"), {"name": "plan", "text": "3", "expected_revision": 1}])
    with pytest.raises(ConflictError):
        ann.sessions.put([{"name": "plan", "text": "Blind"}])
    with pytest.raises(NotFoundError):
        ann.sessions.get("new")
    assert [ann.sessions.get("plan", revision=n)["text"] for n in (1, 2, None)] == [
        *("One", "Two", "Two")
    ]


@pytest.mark.parametrize(
    "artifacts",
    [
        [],
        [{"name": "notes", "text": "No kind"}],
        [finding("a b")],
        [finding("a"), finding("a")],
        [finding("a", txet="")],
        [finding("a", text="x" * 70_000)],
        [finding("a", text="ghp_" + "a1B2" * 9)],
    ],
)
def test_bad_artifacts_are_refused_with_a_remedy(ann, artifacts):
    with pytest.raises(ValidationError) as refusal:
        ann.sessions.put(artifacts)
    assert refusal.value.hint and ann.sessions.resume()["artifacts"] == []


def test_a_snapshot_stays_the_same_while_others_write(ann, bob):
    ann.sessions.put([finding(f"f{n}") for n in range(3)])
    for number in range(3):
        ann.tasks.add(f"Task {number}", depends_on=[number] if number else [])
    [whole] = pages(bob)
    assert whole["never_recorded"] == ["context", "plan", "decision", "handoff", "output"]

    def meddle():
        revision = ann.sessions.get("f2")["revision"]
        ann.sessions.put([finding("f2", text="New", expected_revision=revision)])
        ann.tasks.add("More")
        claimed = ann.tasks.claim()
        ann.tasks.done(claimed["id"], claimed["token"], "Done")

    read = list(pages(bob, meddle, page_size=2))
    for part in ("artifacts", "tasks", "changes"):
        assert [entry for page in read for entry in page[part]] == whole[part]


def test_only_a_snapshot_that_was_read_to_the_end_is_acknowledged(ann, bob):
    ann.sessions.put([finding("a"), finding("b")])
    first, *_, last = pages(bob, page_size=1)
    assert first["snapshot"] is None
    forged = first["cursor"].replace("_1_", "_-1_")
    for cortex, text in (
        (bob, first["cursor"]),
        (bob, forged),
        (bob, "c"),
        (ann, last["snapshot"]),
    ):
        with pytest.raises(ValidationError):
            cortex.sessions.checkpoint(text)
    ann.sessions.put([finding("c")])
    later = bob.sessions.resume()["snapshot"]
    assert [bob.sessions.checkpoint(each)["moved"] for each in (later, last["snapshot"])] == [
        *(True, False)
    ]
    assert bob.sessions.resume()["changes"] == [] != ann.sessions.resume()["changes"]


def test_a_reader_that_dies_at_any_page_misses_no_change(ann, bob):
    rng, written, acknowledged = random.Random(0), [], []

    def write():
        written.append(f"f{len(written)}")
        ann.sessions.put([finding(written[-1])])

    for has_time in [rng.random() < 0.4 for _ in range(8)] + [True]:
        write()
        seen = []
        for page in pages(bob, write if len(written) < 20 else lambda: None, page_size=7):
            seen += [change["artifact"] for change in page["changes"]]
            if not has_time and rng.random() < 0.6:
                break
        else:
            bob.sessions.checkpoint(page["snapshot"])
            acknowledged += seen
    unread = [change["artifact"] for page in pages(bob) for change in page["changes"]]
    assert acknowledged + unread == written
