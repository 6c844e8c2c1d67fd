"""`affected` reports on ranges and on uncommitted changes."""

import pytest

CHANGED = {"scan.py": "BATCH = 60\n"}


def test_ranges(repo):
    scan, other = repo.record("a", "scan.py"), repo.record("b", "other.py")
    repo.git("switch", "-c", "feature")
    repo.commit(CHANGED)
    repo.git("switch", "main")
    repo.git("rm", "-q", "other.py")
    repo.commit()
    repo.git("switch", "feature")
    result = repo.json("affected", "--diff-range", "main...feature", "--exit-code", exits=1)
    assert [(item["id"], item["reason"]) for item in result["data"]] == [
        (scan, "path_changed:scan.py@main...feature")
    ]
    missing = repo.json("affected", "--diff-range", "feature..main")["data"]
    assert [(item["id"], item["reason"]) for item in missing] == [(other, "path_missing:other.py")]
    repo.confirm(scan)
    repo.roco("affected", "--diff-range", "main...HEAD", "--exit-code")


@pytest.mark.parametrize("bad", ["nowhere..HEAD", "HEAD...nowhere", "--output=written..HEAD", ""])
def test_a_bad_range_is_an_error(repo, bad):
    repo.record()
    assert repo.json("affected", f"--diff-range={bad}", exits=1)["code"] == "invalid"
    assert repo.git("status", "--porcelain") == ""


def test_affected_reports_committed_and_uncommitted_changes_of_one_memory(repo):
    repo.record("note", "scan.py", "other.py")
    repo.commit(CHANGED)
    repo.write({"other.py": "RETRIES = 4\n"})
    reason = repo.json("affected")["data"][0]["reason"]
    assert reason == "path_changed:scan.py; path_changed:other.py@working_tree"
