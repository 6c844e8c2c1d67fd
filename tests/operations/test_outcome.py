from robo_memory import RoboCortex


def test_outcomes_move_the_rank_and_two_of_them_flag(repo):
    cortex = RoboCortex(repo.root)
    cortex.record_batch({"statement": f"Retry uploads {word}"} for word in ("once", "late", "soon"))
    assert cortex.record_outcome(1, "success")["outcome_score"] == 0.6667
    assert cortex.record_outcome(3, "failure")["status"] == "provisional"
    assert [each["id"] for each in cortex.retrieve("retry uploads")["data"]] == [1, 2, 3]
    for number, outcome in ((2, "contradicted"), (3, "stale")):
        assert repo.json("outcome", number, outcome, "--reason", "no")["status"] == "needs_review"
    cortex.share()
    repo.commit()
    assert repo.clone("other").show(repo.show(1)["uid"])["outcome_score"] == 0.6667
