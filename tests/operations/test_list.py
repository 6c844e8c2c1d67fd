"""`list` filters memories and pages through them."""


def test_list_filters_and_pages(repo):
    repo.record_all(
        {"statement": "note", "type": ["fact", "goal"][n % 2], "tags": [f"t{n % 3}"]}
        for n in range(9)
    )

    def listed(*options):
        return [row["id"] for row in repo.json("list", *options)]

    assert listed("--type", "goal") == [2, 4, 6, 8]
    assert listed("--type", "fact", "--tag", "t0") == [1, 7]
    assert listed("--limit", 2, "--offset", 3) == [4, 5]
    assert "did you mean needs_review" in repo.roco("list", "--status", "review", exits=1).stderr
