def test_a_uid_prefix_names_a_memory(repo):
    repo.record_all({"statement": word} for word in ("one", "two"))
    assert repo.show(repo.show(2)["uid"][:12])["id"] == 2
    assert repo.json("show", "m", exits=1)["code"] == "ambiguous_id"
    assert repo.json("show", 9, exits=1)["code"] == "not_found"
