"""Evidence on a real Gitea, which `.ci/services` starts."""

import base64
import json
import os
import time
import urllib.error
import urllib.request

import pytest

from robo_memory import RoboCortex

pytestmark = pytest.mark.services


def api(path, body=None, method=None):
    headers = {"Authorization": f"token {os.environ['TEST_GITEA_TOKEN']}"}
    request = urllib.request.Request(
        f"{os.environ['TEST_GITEA_URL']}/api/v1{path}",
        None if body is None else json.dumps(body).encode(),
        headers | {"Content-Type": "application/json"},
        method=method,
    )
    with urllib.request.urlopen(request, timeout=60) as reply:
        return json.loads(reply.read() or "null")


@pytest.fixture
def project(repo, monkeypatch):
    """A private repository with issue 1 and pull request 2, and a memory here."""
    made = api("/user/repos", {"name": os.urandom(4).hex(), "private": True, "auto_init": True})
    path = f"/repos/{made['full_name']}"
    api(f"{path}/issues", {"title": "Scans time out"})
    change = {"content": base64.b64encode(b"BATCH = 50\n").decode(), "new_branch": "fix"}
    made["sha"] = api(f"{path}/contents/scan.py", change)["commit"]["sha"]
    api(f"{path}/pulls", {"title": "Smaller batches", "head": "fix", "base": "main"})
    repo.git("remote", "add", "origin", made["clone_url"])
    repo.record()
    monkeypatch.setenv("ROBO_CORTEX_GITEA_URL", os.environ["TEST_GITEA_URL"])
    monkeypatch.setenv("ROBO_CORTEX_GITEA_TOKEN", os.environ["TEST_GITEA_TOKEN"])
    return made | {"path": path}


def cite(repo, kind, ref):
    return RoboCortex(repo.root).attach_evidence(1, kind, "See", ref=ref)["evidence_id"]


def test_pull_requests_and_issues(repo, project):
    pull, issue = cite(repo, "gitea_pr", "pr:2"), cite(repo, "gitea_issue", "issue:1")
    found = repo.json("evidence", "verify", pull)
    assert (found["status"], found["state"], found["merged"]) == ("verified", "open", False)
    assert repo.json("evidence", "verify", issue)["title"] == "Scans time out"
    for _ in range(100):  # Gitea refuses until it has tried the merge in the background.
        try:
            api(f"{project['path']}/pulls/2/merge", {"Do": "merge"})
            break
        except urllib.error.HTTPError:
            time.sleep(0.2)
    assert repo.json("evidence", "verify", pull)["merged"] is True
    cite(repo, "gitea_pr", "pr:1")
    assert repo.json("evidence", "verify", "--all", exits=1)["counts"] == {
        "verified": 2,
        "failed": 1,
    }


def test_private_wrongly_signed_or_renamed_is_no_verdict(repo, project):
    pull = cite(repo, "gitea_pr", "pr:2")
    repo.roco("evidence", "verify", pull)
    before = repo.show(1)
    for token in ("", "0" * 40):
        found = repo.json("evidence", "verify", pull, env={"ROBO_CORTEX_GITEA_TOKEN": token})
        assert (found["status"], found["reason"]) == ("unverifiable", "gitea_denied")
    renamed = api(project["path"], {"name": project["name"] + "-new"}, "PATCH")
    assert repo.json("evidence", "verify", pull)["status"] == "unverifiable"
    assert repo.show(1) == before
    api(f"/repos/{renamed['full_name']}", {"private": False}, "PATCH")
    assert repo.json("evidence", "verify", pull)["status"] == "verified"


def test_a_failure_on_a_later_page_counts(repo, project):
    def report(context, state):
        api(f"{project['path']}/statuses/{project['sha']}", {"context": context, "state": state})

    ci = cite(repo, "ci", f"commit:{project['sha']}")
    assert repo.json("evidence", "verify", ci)["reason"] == "ci_none"
    report("oldest", "failure")
    for number in range(55):
        report(f"job {number}", "success")
    found = repo.json("evidence", "verify", ci)
    assert (found["status"], found["checks"], repo.status(1)) == ("failed", 56, "needs_review")
    report("oldest", "success")
    assert repo.json("evidence", "verify", ci)["status"] == "verified"
    assert repo.json("evidence", "verify", cite(repo, "ci", "run:7"))["status"] == "unverifiable"
