"""`roco doctor`: each finding has a remedy, and what is not set up is not a failure."""

import json

import pytest

from robo_memory import RoboCortex
from robo_memory.store import files
from robo_memory.store.database import Database

pytestmark = pytest.mark.usefixtures("programs")


def findings(result, state):
    assert all(check["hint"] for check in result["checks"] if check["state"] != "ok")
    return " | ".join(
        f"{check['detail']}: {check['hint']}"
        for check in result["checks"]
        if check["state"] == state
    )


def test_nothing_set_up_is_no_failure_and_creates_nothing(repo, home):
    assert "roco hooks install" in findings(repo.json("doctor"), "off")
    assert not (repo.root / ".cortex").exists() and not (home / ".cortex").exists()
    assert "not a git checkout" in repo.inside(home).roco("doctor").stdout


def test_everything_set_up_is_ok_with_counts_and_sizes(repo):
    repo.record("kept", "scan.py")
    repo.roco("share")
    assert "git commit" in findings(repo.json("doctor"), "warning")
    repo.commit()
    repo.roco("setup", "claude", "codex", "--yes")
    result = repo.json("doctor")
    assert {check["state"] for check in result["checks"]} == {"ok"}
    [store] = result["stores"]
    assert store["memories"] == 1 and store["bytes"] and store["journal_bytes"]
    assert repo.clone("clone").json("doctor")["stores"][0]["memories"] == 1


def test_a_hook_that_does_not_run_is_a_problem(repo):
    repo.roco("hooks", "install")
    (repo.root / ".git/hooks/pre-commit").chmod(0o644)
    assert "not executable" in findings(repo.json("doctor", exits=1), "problem")


def test_client_entries_are_checked(repo):
    server = {"mcpServers": {"roco": {"command": "roco"}}}
    repo.write({".mcp.json": json.dumps(server), ".vscode/mcp.json": "{", ".cursor/rules": ""})
    result = repo.json("doctor")
    assert "Claude Code is only partly" in findings(result, "warning")
    assert "not valid JSON" in findings(result, "warning")
    assert "roco setup cursor" in findings(result, "off")
    repo.write({".mcp.json": json.dumps(server).replace('"roco"}', '"gone/roco"}')})
    assert "cannot start gone/roco" in findings(repo.json("doctor", exits=1), "problem")


def test_drift_and_sharing_are_checked(repo):
    repo.record("kept", "scan.py")
    repo.commit({"scan.py": "BATCH = 1\n"})
    assert "1 needs review" in findings(repo.json("doctor"), "warning")
    repo.write({repo.json("share")["path"]: "altered\n"})
    repo.git("add", "--update")
    assert ".cortex/shared" in findings(repo.json("doctor", exits=1), "problem")


def test_a_bad_policy_is_a_problem(repo):
    repo.record()
    repo.write({".cortex/config.toml": "review_after = 3\n"})
    assert "review_after_days" in findings(repo.json("doctor", exits=1), "problem")


def test_a_missing_git_is_a_problem(repo, home):
    assert "install git" in findings(repo.json("doctor", exits=1, env={"PATH": home}), "problem")


def test_a_missing_fts5_is_a_problem(repo, monkeypatch):
    run = Database.run

    def without_fts5(self, sql, *parameters):
        return run(self, sql.replace("USING fts5", "USING fts5_absent"), *parameters)

    monkeypatch.setattr(Database, "run", without_fts5)
    assert "without FTS5" in findings(RoboCortex(repo.root).doctor(), "problem")


def test_a_store_on_a_network_mount_is_a_warning(repo, monkeypatch):
    repo.record()
    monkeypatch.setattr(files, "file_system_of", lambda _: "nfs")
    result = RoboCortex(repo.root).doctor()
    assert result["ok"] and "network" in findings(result, "warning")


def test_a_rule_whose_files_have_moved_away_is_named(repo):
    repo.commit({"core/a.py": "A = 1\n"})
    repo.record("No pickle", options=("--about", "core/", "--forbid", "pickle"))
    assert "cover no file" not in findings(repo.json("doctor"), "warning")
    repo.git("mv", "core", "lib")
    repo.commit()
    assert "cover no file, or cannot be run: 1" in findings(repo.json("doctor"), "warning")
