"""Any order of the same events folds to the same state."""

import random

import pytest

from robo_memory.model.events import Event, next_event
from robo_memory.model.fold import fold
from robo_memory.model.types import Anchor, Target, Version
from robo_memory.store.place import Place
from robo_memory.store.store import Store

UID = "m000000000000001"


def anchor(path, fingerprint, key=None):
    target = Target("file", path)
    return Anchor(
        key or path, target, (Version(target, fingerprint, "0" * 40, None, False),)
    ).to_json()


def after(history, kind, **payload):
    return [*history, next_event(UID, history, kind, "agent", f"{kind} it", payload)]


def born():
    return after([], "recorded", statement="first", scope="repo", anchors=[anchor("a", "v0")])


def merged(*histories):
    return list({event.id: event for history in histories for event in history}.values())


def fingerprints(history):
    return {version.fingerprint for each in fold(history).anchors for version in each.versions}


def random_history(chance):
    clones = [born()] * 3
    for step in range(40):
        who, path = chance.randrange(3), chance.choice("abc")
        anchors = [anchor(path, f"v{step}")]
        kind, payload = chance.choice(
            [
                ("edited", {"statement": f"words {step}", "anchors": anchors}),
                ("edited", {"importance": chance.randint(1, 10)}),
                ("confirmed", {"anchors": anchors}),
                ("anchored", {"anchors": anchors}),
                (
                    "anchored",
                    {"anchors": [anchor(path, "moved", key="a")]},
                ),
                ("unanchored", {"id": path}),
                ("flagged", {}),
                ("promoted", {}),
                ("evidence_added", {"kind": "ci", "description": str(step)}),
                ("linked", {"link_type": "contradicts", "to": f"m{path}"}),
                ("from_the_future", {"anything": step}),
                *[("retired", {"status": chance.choice(["invalidated", "archived"])})]
                * (step > 35),
            ]
        )
        history = clones[who]
        event = next_event(UID, history, kind, "agent", str(step), payload)
        # Ids come from the seed, and all times tie, so that a failure can be replayed.
        clones[who] = [
            *history,
            event._replace(id=f"{chance.getrandbits(96):024x}", at=history[0].at),
        ]
        if chance.random() < 0.3:
            clones[who] = merged(clones[who], chance.choice(clones))
    return merged(*clones)


@pytest.mark.parametrize("seed", range(50))
def test_any_order_folds_to_the_same_state(seed):
    chance = random.Random(seed)
    events = random_history(chance)
    expected = fold(events)
    assert expected.memory.revision == 41
    for _ in range(10):
        assert fold(chance.sample(events, len(events))) == expected


@pytest.mark.parametrize("seed", range(5))
def test_stores_agree_however_the_events_arrive(seed, tmp_path):
    chance = random.Random(seed)
    events = random_history(chance)
    projections = []
    for name in ("one", "two"):
        store = Store(Place("repo", str(tmp_path / name), str(tmp_path / f"{name}.jsonl")), print)
        with store.writing():
            for event in chance.sample(events * 2, 2 * len(events)):
                store.append([event])
        evidence = sorted(item[1:] for item in store.memories.evidence([1]).get(1, ()))
        projections.append((store.memories.get([1]), store.memories.anchors([1]), evidence))
        store.close()
    assert projections[0] == projections[1]
    assert projections[0][0][1] == fold(events).memory._replace(id=1)


def test_retiring_beats_a_concurrent_confirmation():
    start = born()
    confirmed = after(after(start, "confirmed"), "confirmed")
    retired = after(start, "retired", status="invalidated")
    assert fold(merged(confirmed, retired)).memory.standing == "invalidated"


def test_a_flag_is_cleared_only_by_someone_who_saw_it():
    start = born()
    both = merged(after(start, "flagged"), after(after(start, "confirmed"), "confirmed"))
    assert fold(both).memory.standing == "needs_review"
    assert fold(after(both, "confirmed")).memory.standing == "active"


def test_concurrent_edits_have_one_winner_and_a_conflict_until_settled():
    start = born()
    both = merged(
        after(start, "edited", statement="ours"), after(start, "edited", statement="theirs")
    )
    assert fold(both).memory.statement in ("ours", "theirs")
    assert fold(both).memory.conflicts == ("statement",)
    assert fold(after(both, "edited", statement="agreed")).memory.conflicts == ()
    assert fold(after(both, "confirmed")).memory.conflicts == ()


def test_edits_of_different_fields_do_not_conflict():
    start = born()
    memory = fold(
        merged(after(start, "edited", statement="new"), after(start, "edited", importance=9))
    ).memory
    assert (memory.statement, memory.importance, memory.conflicts) == ("new", 9, ())


def test_a_confirmation_of_the_old_words_does_not_vouch_for_the_new():
    start = born()
    confirmed = after(after(start, "flagged"), "confirmed", anchors=[anchor("a", "v1")])
    assert fingerprints(confirmed) == {"v0", "v1"}
    edited = after(start, "edited", statement="new", anchors=[anchor("a", "v2")])
    assert fingerprints(merged(confirmed, edited)) == {"v2"}


def test_concurrent_moves_keep_every_verified_version():
    start = born()
    sides = [after(start, "confirmed", anchors=[anchor(path, path, key="a")]) for path in "bc"]
    assert fingerprints(merged(*sides)) == {"v0", "b", "c"}


def test_unknown_kinds_and_fields_are_passed_on(tmp_path):
    fields = after(born(), "from_the_future", novel=[1])[-1].to_json() | {"signature": "abc"}
    store = Store(Place("repo", str(tmp_path / "db"), str(tmp_path / "journal")), print)
    with store.writing():
        store.append([Event.from_json(fields, "local")])
    assert [event.to_json() for event in store.log.since(0)] == [fields]
    store.close()
