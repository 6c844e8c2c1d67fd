"""signac's jobs, and hypothesis-experiment-finding records."""

import json

import pytest

from robo_memory import RoboCortex
from robo_memory.errors import ValidationError

RECORDS = [
    {"kind": "H", "id": "H1", "title": "Warmup helps", "summary": "At high rates"},
    {"kind": "e", "id": "E1", "title": "Sweep", "hypothesis": "H1", "mode": "preregistered"},
    {"kind": "finding", "title": "It does", "experiment_id": "E1", "supports": ["H1"], "n": 3},
]
FORMS = {
    "lines": "\n".join(map(json.dumps, RECORDS)),
    "array": json.dumps(RECORDS, indent=2),
    "wrapped": json.dumps({"records": RECORDS}, indent=2),
    "by hand": json.dumps({"records": RECORDS}, separators=(",\n", ": ")),
}


@pytest.mark.parametrize("form", FORMS)
def test_records_arrive_once_with_their_links(repo, form):
    cortex, data = RoboCortex(repo.root), FORMS[form].encode()
    assert cortex.import_memories(data, dry_run=True)["imported"] == 3
    assert not (repo.root / ".cortex").exists()
    assert cortex.import_memories(data)["imported"] == 3
    assert cortex.import_memories(FORMS["lines"].encode())["unchanged"] == 3
    by_type = {each["type"]: cortex.get_memory(each["id"]) for each in cortex.list_memories()}
    assert by_type["hypothesis"]["statement"] == "Warmup helps: At high rates"
    assert by_type["fact"]["details"] == "n=3"
    assert {link["link_type"] for link in by_type["hypothesis"]["links"]} == {"tests", "supports"}
    assert {link["link_type"] for link in by_type["fact"]["links"]} == {"derived_from", "supports"}


def test_bad_records_are_named_and_the_rest_kept(repo):
    bad = [{"kind": "X", "title": "?"}, {"kind": "H"}, RECORDS[0] | {"title": "Another"}]
    job = {"id": "j1", "summary": "Cold", "statepoint": {"T": 1}, "results": {"e": 2}}
    lines = "\n".join(map(json.dumps, [RECORDS[0], *bad, job]))
    result = repo.json("import", stdin=lines, exits=1)
    assert (result["imported"], [each["line"] for each in result["failed"]]) == (2, [2, 3, 4])


def test_a_signac_workspace(repo):
    good, broken = (f"study/workspace/{letter * 32}/signac_" for letter in "ab")
    repo.write({f"{good}statepoint.json": '{"T": 1.5, "db": {"password": "hunter2"}}'})
    repo.write({f"{broken}statepoint.json": "{"})
    cortex, study = RoboCortex(repo.root), repo.root / "study"
    assert "job 2: " in repo.roco("import", "study", exits=1).stderr
    assert cortex.import_memories(study / "workspace")["unchanged"] == 1
    repo.write({f"{good}job_document.json": '{"energy": NaN}'})
    assert [cortex.import_memories(study)["updated"] for _ in range(2)] == [1, 0]
    memory = cortex.get_memory(1)
    assert memory["statement"] == "signac job aaaaaaaa: T=1.5, db.password=[redacted]"
    assert [each["description"] for each in memory["evidence"]] == ["Job document: energy=NaN"]
    with pytest.raises(ValidationError, match="no signac jobs"):
        cortex.import_memories(repo.root)
