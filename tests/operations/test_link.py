def test_links_show_at_both_ends(repo):
    repo.record_all({"statement": word} for word in ("one", "two"))
    made = repo.json("link", 1, "duplicate-of", 2)
    assert made == {"from_id": 1, "to_id": 2, "link_type": "duplicate_of", "scope": "repo"}
    assert repo.show(2)["links"][0]["direction"] == "incoming"
    assert [row["id"] for row in repo.json("list", "--needs-consolidation")] == [1, 2]
    repo.roco("link", 1, "duplicate-of", 2, exits=1)
    repo.roco("link", 1, "contradicts", 1, exits=1)
