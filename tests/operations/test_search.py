"""`search` finds memories of any status by their words."""


def test_a_filtered_search_counts_what_its_limit_leaves_out(repo):
    repo.record_all({"statement": "note", "type": ["fact", "goal"][n % 2]} for n in range(9))
    found = repo.json("search", "note", "--type", "goal", "--limit", 3)
    assert (found["matched"], found["returned"], found["total"]) == (3, 3, 4)
