def test_init_can_be_repeated_and_leaves_git_status_clean(repo):
    first = repo.json("init")
    assert first["db_path"] == str(repo.root / ".cortex" / "memory.db")
    assert {"repo_root", "schema_version", "gitignore_updated"} <= first.keys()
    number = repo.record()
    assert repo.json("init")["created"] is False
    assert repo.status(number) == "provisional"
    assert repo.git("status", "--porcelain") == ""
