"""Evidence on GitHub, against a local server that gives its documented replies."""

import pytest
from support.stand_in import dead_address, stand_in

from robo_memory import RoboCortex, ServiceError, ValidationError
from robo_memory.evidence.forges import _look_up
from robo_memory.remote.forges import Origin

SHA = "a" * 40
HEADLINE = {"state": "closed", "title": "Fix it", "html_url": "https://github.com/o/n/pull/1"}
MISSING = 404, {"message": "Not Found"}


def run(conclusion, status="completed"):
    return {"status": status, "conclusion": conclusion}


@pytest.fixture
def github(repo, monkeypatch):
    replies = {"pulls": [], "issues": [], "actions/runs": {"workflow_runs": []}}
    replies["/repos/o/n"] = {"fork": False}

    def answer(request):
        reply = replies.get(request.path.removeprefix("/repos/o/n/"), replies.get("*", MISSING))
        return reply(request) if callable(reply) else reply

    repo.git("remote", "add", "origin", "git@github.com:o/n.git")
    repo.record()
    with stand_in(answer) as server:
        monkeypatch.setenv("ROBO_CORTEX_GITHUB_URL", server.url)
        monkeypatch.setenv("ROBO_CORTEX_GITHUB_TOKEN", "quite-secret")
        server.replies = replies
        yield server


def verified(repo, kind, ref):
    cortex = RoboCortex(repo.root)
    return cortex.verify_evidence(cortex.attach_evidence(1, kind, "See", ref=ref)["evidence_id"])


def test_a_pull_request_is_verified_and_checking_again_writes_nothing(repo, github):
    github.replies["pulls/1"] = HEADLINE | {"merged": True}
    found = verified(repo, "github_pr", "pr:1")
    assert found.items() >= (HEADLINE | {"status": "verified", "merged": True}).items()
    headers = github.requests[0].headers
    assert (headers["Authorization"], headers["X-GitHub-Api-Version"]) == (
        *("Bearer quite-secret", "2022-11-28"),
    )
    before = repo.show(1)
    assert repo.json("evidence", "verify", "--all")["counts"] == {"verified": 1}
    assert repo.show(1) == before and before["evidence"][0]["status"] == "verified"


@pytest.mark.parametrize("reply", [MISSING, (410, {})])
def test_an_issue_that_is_not_in_a_readable_repository_is_refuted(repo, github, reply):
    github.replies["issues/9"] = reply
    assert verified(repo, "github_issue", "issue:9")["reason"] == "github_not_found"
    assert repo.show(1)["status_reason"] == "evidence_failed:issue:9"
    repo.run_printed(repo.roco("evidence", "verify", "--all", exits=1).stdout, "activate")
    assert "settled" in repo.roco("evidence", "verify", "--all").stdout
    assert repo.status(1) == "active"


def test_a_fork_or_a_move_refutes_nothing(repo, github):
    github.replies["issues/8"] = 301, {}, {"Location": "/repositories/5/issues/1"}
    assert verified(repo, "github_issue", "issue:8")["reason"] == "github_moved"
    github.replies["/repos/o/n"] = {"fork": True}
    assert verified(repo, "github_pr", "pr:9")["reason"] == "github_fork"
    github.replies["/repos/up/n/pulls/9"] = HEADLINE | {"merged": True}
    found = repo.json("evidence", "verify", 2, env={"ROBO_CORTEX_GITHUB_REPOSITORY": "up/n"})
    assert found["status"] == "verified" and "Fix it" not in repo.roco("export").stdout


def test_a_list_that_breaks_off_verifies_nothing(repo, github):
    github.replies[f"commits/{SHA}/status"] = lambda request: {
        "total_count": 3,
        "statuses": [{"state": "success"}] * (request.query["page"] == "1"),
    }
    found = verified(repo, "ci", SHA)
    assert found["reason"] == "github_bad_reply" and {"command", "note"} <= found.keys()


def test_a_slow_answer_does_not_replace_a_newer_one(repo, github):
    def slowly(_):
        github.replies["actions/runs/5"] = run("success")
        repo.roco("evidence", "verify", 1)
        return run("failure")

    github.replies["actions/runs/5"] = slowly
    verified(repo, "ci", "run:5")
    assert (repo.show(1)["evidence"][0]["status"], repo.status(1)) == ("verified", "active")


@pytest.mark.parametrize(
    ("remote", "url", "expected"),
    [
        ("git@ssh.corp.example:o/n.git", "https://git.corp.example", True),
        ("work:o/n", "https://git.corp.example", True),
        ("git@github.com-work:o/n", "https://api.github.com", True),
        ("git@gitlab.com:o/n", "https://git.corp.example", False),
        ("git@gitlab.com:o/n", "http://127.0.0.1:3000", False),
        ("https://github.com/o/n", "https://github.corp.example/api/v3", False),
    ],
)
def test_only_the_forge_that_origin_is_on_is_believed(remote, url, expected):
    assert Origin.of(remote).repository == "o/n"
    assert Origin.of(remote).may_be_at(url, "github") == expected


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (MISSING, "denied"),
        ((401, {}), "denied"),
        ((403, {}, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 2**32}), "rate_limited"),
        ((403, {"message": "You have exceeded a secondary rate limit."}), "rate_limited"),
        ((502, b"Bad gateway"), "unreachable"),
        ({}, "bad_reply"),
        ([1], "bad_reply"),
    ],
)
def test_not_knowing_is_no_verdict_and_loses_no_result(repo, github, reply, reason):
    github.replies["pulls/1"] = HEADLINE | {"merged": False}
    verified(repo, "github_pr", "1")
    before = repo.show(1)
    github.replies.clear()
    github.replies["*"] = reply
    found = repo.json("evidence", "verify", 1)
    assert (found["status"], found["reason"]) == ("unverifiable", f"github_{reason}")
    assert found["last_status"] == "verified" and repo.show(1) == before


@pytest.mark.parametrize(
    ("statuses", "runs", "status"),
    [
        ([], [run("success"), run("skipped")], "verified"),
        (["success"], [run("success")] * 60 + [run("failure")], "failed"),
        (["error"], [run("success")], "failed"),
        ([], [run("success"), run(None, "queued")], "unverifiable"),
        ([], [run("cancelled")], "unverifiable"),
        ([], [run("skipped")], "unverifiable"),
        ([], [], "unverifiable"),
    ],
)
def test_a_commits_statuses_and_check_runs_are_combined(repo, github, statuses, runs, status):
    def paged(key, items):
        def page(request):
            size = int(request.query["per_page"])
            start = size * (int(request.query["page"]) - 1)
            return {"state": "pending", "total_count": len(items), key: items[start:][:size]}

        return page

    github.replies[f"commits/{SHA}/status"] = paged("statuses", [{"state": s} for s in statuses])
    github.replies[f"commits/{SHA}/check-runs"] = paged("check_runs", runs)
    assert verified(repo, "ci", f"commit:{SHA}")["status"] == status


def test_a_run_by_number_and_one_that_has_been_cleared_away(repo, github):
    github.replies["actions/runs/5"] = run("success")
    assert [verified(repo, "ci", f"run:{n}")["status"] for n in (5, 6)] == [
        *("verified", "unverifiable")
    ]


def test_a_tasks_evidence_is_checked_on_request(repo, github):
    tasks = RoboCortex(repo.root).tasks
    tasks.attach_evidence(
        1, tasks.claim(tasks.add("Build")["id"])["token"], "ci", "CI", ref="run:5"
    )
    github.replies["actions/runs/5"] = run("failure")
    assert tasks.get(1)["evidence"][0]["status"] == "unverified" and github.requests == []
    assert repo.json("task", "show", 1, "--verify")["evidence"][0]["status"] == "failed"


def test_stored_text_chooses_no_address_and_a_limited_forge_is_asked_once(repo, github):
    with pytest.raises(ValidationError, match="needs a number"):
        verified(repo, "github_pr", "../../../user")
    with pytest.raises(ServiceError, match="names no pull request"):
        _look_up(None, "github_pr", "../../../user")
    assert "note" in verified(repo, "ci", f"{github.url}/x") and github.requests == []
    github.replies["*"] = 429, {}, {"Retry-After": 600}
    for number in range(3):
        RoboCortex(repo.root).attach_evidence(1, "github_pr", "See", ref=f"pr:{number + 1}")
    assert repo.json("evidence", "verify", "--all")["counts"] == {"unverifiable": 3}
    assert len(github.requests) == 1


@pytest.mark.parametrize(
    ("origin", "url", "reason"),
    [
        ("git@forge:o/n.git", "", "not_configured"),
        ("git@forge:o/n.git", "http://forge.invalid", "insecure_url"),
        ("ssh://git@forge:2222/o/n", None, "unreachable"),
        ("/somewhere/o/n", None, "no_remote"),
        ("https://github.com/o/n", None, "no_remote"),
    ],
)
def test_why_gitea_could_not_be_asked(repo, monkeypatch, origin, url, reason):
    repo.git("remote", "add", "origin", origin)
    repo.record()
    monkeypatch.setenv("ROBO_CORTEX_GITEA_URL", dead_address() if url is None else url)
    assert verified(repo, "gitea_pr", "pr:1")["reason"] == f"gitea_{reason}"
