"""A real MLflow server, and data written by the real trackio and signac packages."""

import json
import os
import subprocess
import urllib.request

import pytest

from robo_memory import RoboCortex

pytestmark = pytest.mark.services
OFFLINE = {"HF_HUB_OFFLINE": "1", "DO_NOT_TRACK": "true", "MLFLOW_DISABLE_TELEMETRY": "true"}


def python(*arguments):
    command = [os.environ["TEST_TRACKERS_PYTHON"], *arguments]
    subprocess.run(command, env=os.environ | OFFLINE, check=True, timeout=120)


def api(path, **body):
    url = f"{os.environ['TEST_MLFLOW_URL']}/api/2.0/mlflow/{path}"
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request, timeout=60) as reply:
        return json.load(reply)


def log(run, step=0, params=None, **metrics):
    api(
        "runs/log-batch",
        run_id=run,
        params=[{"key": key, "value": value} for key, value in (params or {}).items()],
        metrics=[{"key": k, "value": v, "step": step, "timestamp": 1} for k, v in metrics.items()],
    )


@pytest.fixture
def start(monkeypatch):
    """Makes runs, in an experiment of their own."""
    monkeypatch.setenv("ROBO_CORTEX_MLFLOW_URL", os.environ["TEST_MLFLOW_URL"])

    def start(name, lr="0.1", status="FINISHED", **metrics):
        made = api("runs/create", experiment_id=id, run_name=name, start_time=1_700_000_000_000)
        run = made["run"]["info"]["run_id"]
        log(run, 5, {"lr": lr}, **metrics)
        api("runs/update", run_id=run, status=status)
        return run

    start.experiment = os.urandom(4).hex()
    id = api("experiments/create", name=start.experiment)["experiment_id"]
    return start


def cite(repo, kind, ref):
    return RoboCortex(repo.root).attach_evidence(1, kind, "See", ref=ref)["evidence_id"]


def test_an_mlflow_run_changes_is_deleted_and_is_purged(repo, start):
    repo.record()
    run = start("base", loss=0.25, odd="NaN")
    cited = cite(repo, "mlflow_run", run)
    assert repo.show(1)["evidence"][0]["run"]["metrics"] == {"loss": 0.25, "odd": "NaN"}
    log(run, step=1, loss=9)
    assert repo.json("evidence", "verify", cited)["status"] == "verified"
    log(run, step=6, loss=0.5)
    assert repo.json("evidence", "verify", cited)["changes"] == ["metrics.loss: 0.25 -> 0.5"]
    assert repo.status(1) == "needs_review"
    assert cite(repo, "mlflow_run", run) == cited
    api("runs/delete", run_id=run)
    assert repo.json("evidence", "verify", cited)["reason"] == "run_deleted"
    api("runs/restore", run_id=run)
    assert repo.json("evidence", "verify", cited)["status"] == "verified"
    api("runs/delete", run_id=run)
    store, url = os.environ["TEST_MLFLOW_STORE"], os.environ["TEST_MLFLOW_URL"]
    python("-m", "mlflow", "gc", "--backend-store-uri", store, "--tracking-uri", url)
    assert repo.json("runs", "show", run, exits=1)["code"] == "not_found"
    assert repo.json("evidence", "verify", cited)["reason"] == "run_deleted"
    wrong = {"ROBO_CORTEX_MLFLOW_URL": f"{url}/elsewhere"}
    assert repo.json("evidence", "verify", cited, env=wrong)["status"] == "unverifiable"


def test_searching_and_comparing_in_mlflow(repo, start, monkeypatch):
    monkeypatch.setattr("robo_memory.remote.mlflow._RUNS_TO_A_PAGE", 2)
    low, high = start("Low's", loss=1e-7), start("high", lr="0.2", loss=0.9, acc=0.5)
    start("diverged", status="FAILED", loss="NaN")
    start("empty", status="RUNNING")

    def names(*text, **options):
        found = RoboCortex().runs.search(*text, experiments=[start.experiment], **options)
        return [run["name"] for run in found["data"]]

    assert names(sort="loss") == ["Low's", "high", "diverged", "empty"]
    assert names(sort="loss", descending=True, limit=1) == ["high"]
    assert names("low") == names("w's") == names(where=["metrics.loss<1e-6"]) == ["Low's"]
    assert names(where=["params.lr=0.1", "status=failed"]) == ["diverged"]
    assert low in repo.roco("runs", "search", "--limit", "100").stdout
    assert repo.json("runs", "search", "--experiment", "none", exits=1)["code"] == "not_found"
    compared = repo.json("runs", "compare", low, high)
    assert [row["values"] for row in compared["metrics"]] == [[None, 0.5], [1e-7, 0.9]]


def test_data_that_trackio_wrote(repo):
    python(
        "-c",
        """import trackio
for name, lr in (("base", 0.1), ("fast", 0.5)):
    trackio.init(project="my demo", name=name, config={"lr": lr, "net": {"depth": 2}})
    table = trackio.Table(data=[[1]], columns=["a"])
    trackio.log({"loss": 1.0, "odd": float("nan"), "table": table})
    trackio.log({"loss": lr})
    trackio.finish()""",
    )
    repo.record()
    cited = cite(repo, "trackio_run", "my demo/base")
    run = repo.show(1)["evidence"][0]["run"]
    assert run["parameters"] == {"lr": 0.1, "net.depth": 2}
    assert run["metrics"] == {"loss": 0.1, "odd": "NaN"}
    assert [each["name"] for each in repo.json("runs")["data"]] == ["fast", "base"]
    python(
        "-c",
        """import trackio
trackio.init(project="my demo", name="base", resume="must")
trackio.log({"loss": 0.05})
trackio.finish()""",
    )
    assert repo.json("evidence", "verify", cited)["changes"] == ["metrics.loss: 0.1 -> 0.05"]
    python("-c", "import trackio; [r.delete() for r in trackio.Api().runs('my demo')]")
    assert repo.json("evidence", "verify", cited)["reason"] == "run_deleted"


def test_a_project_that_signac_wrote(repo, home):
    script = """import signac, sys
project = signac.init_project("study")
project.open_job({"T": 1.5, "box": {"n": 8}}).init().doc.energy = float(sys.argv[1])
project.open_job({"T": 2.0}).init()"""
    python("-c", script, "nan")
    assert repo.json("import", home / "study")["imported"] == 2
    assert repo.json("import", home / "study" / "workspace")["unchanged"] == 2
    python("-c", script, "-3.5")
    assert repo.json("import", home / "study")["updated"] == 1
    found = repo.show(repo.json("search", "box")["data"][0]["id"])
    assert found["statement"].endswith(": T=1.5, box.n=8")
    assert {each["description"][14:] for each in found["evidence"]} == {"energy=NaN", "energy=-3.5"}
