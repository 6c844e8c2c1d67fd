"""These tests cover anchors that are too wide: as they are recorded, harvested and found noisy."""

import pytest
from support import query

from robo_memory import RoboCortex


def code(version=0):
    return f"LIMIT = 5\nSIZE = 7\nother = {version}\n\ndef log():\n    pass\n"


@pytest.fixture
def cortex(repo):
    repo.commit({"core/a.py": code(), "my docs/b.md": "Text\n"})
    return RoboCortex(repo.root)


def places(cortex, number=1):
    memory = cortex.get_memory(number)
    return [each["path"] for each in memory["paths"]], memory["about"]


def churn(repo, cortex, versions=(1, 2, 3)):
    for version in versions:
        repo.commit({"core/a.py": code(version)})
        cortex.change_status(1, "activate", "Read it")


def noisy(cortex):
    return [each for each in cortex.tidy()["data"] if each["kind"] == "noisy"]


@pytest.mark.parametrize(
    ("statement", "anchor", "repaired"),
    [
        ("Core never pickles", "core/", ([], ["core/"])),
        ("Use short names", "core/*.py", ([], ["core/*.py"])),
        ("Never log a token", "core/a.py", ([], ["core/a.py"])),
        ("Pages must be short", "my docs", ([], ["my docs/"])),
        ("Always respect `LIMIT`", "core/", ([], ["core/"])),
        ("`LIMIT` is five", "core/", (["core/a.py::LIMIT"], [])),
        ("LIMIT must stay small", "core/a.py", (["core/a.py::LIMIT"], [])),
        ("LIMIT is below SIZE", "core/a.py", (["core/a.py::LIMIT", "core/a.py::SIZE"], [])),
    ],
)
def test_record_prints_a_repair_that_works(repo, cortex, statement, anchor, repaired):
    repo.run_printed(repo.roco("record", statement, "--path", anchor).stdout, "roco record 1")
    assert places(cortex) == repaired


def test_record_is_quiet_when_the_anchor_is_right(cortex):
    for statement, given in [
        ("LIMIT must stay small", {"paths": ["core/a.py::LIMIT"]}),
        ("Core has one module", {"paths": ["core/"]}),
        ("Core never pickles", {"about": ["core/"]}),
        ("LIMIT is set here", {"paths": ["core/a.py"], "forbid": ["pickle"]}),
    ]:
        assert cortex.record("fact", statement, **given)["suggestions"] == []


@pytest.mark.parametrize(
    ("statement", "anchor", "repaired"),
    [
        ("Core is plain Python", "core/", ([], ["core/"])),
        ("LIMIT is five", "core/a.py", (["core/a.py::LIMIT"], [])),
        ("`LIMIT` is five", "core/", (["core/a.py::LIMIT"], [])),
    ],
)
def test_tidy_repairs_an_anchor_that_is_confirmed_again_and_again(
    repo, cortex, statement, anchor, repaired
):
    cortex.record("fact", statement, paths=[anchor])
    churn(repo, cortex, (1, 2))
    cortex.change_status(1, "activate", "Nothing has changed")
    assert noisy(cortex) == []
    churn(repo, cortex, (3,))
    (chore,) = noisy(cortex)
    assert cortex.stats()["noisiest"][0]["remedy"] == chore["remedy"]
    result = repo.json("tidy", "--apply", "noisy")
    assert [each["action"] for each in result["changed"]] == ["reanchored"]
    assert result["counts"]["noisy"] == 0 and places(cortex) == repaired
    repo.stage({"core/a.py": code(4)})
    assert cortex.check_commit()["data"] == []


def test_flags_that_nobody_settles_are_noise_too_until_the_words_change(repo, cortex):
    cortex.record("convention", "Keep it plain", paths=["core/"])
    for version in (1, 2, 3):
        repo.stage({"core/a.py": code(version)})
        cortex.check_commit(gate="suspect")
        repo.commit()
    assert [each["remedy"] for each in noisy(cortex)] == [
        "roco record 1 --remove-path=core/ --about=core/"
    ]
    cortex.edit(1, statement="Keep it simple")
    assert noisy(cortex) == []


@pytest.mark.parametrize(
    ("statement", "given", "cause"),
    [
        ("It starts quickly", {}, "may rest on that file"),
        ("LIMIT is five", {"forbid": ["pickle"]}, "rule would cover"),
        ("LIMIT is five", {}, "review it first"),
    ],
)
def test_an_unsafe_repair_is_left_to_a_person(repo, cortex, statement, given, cause):
    cortex.record("fact", statement, paths=["core/a.py"], **given)
    churn(repo, cortex)
    repo.write({"core/a.py": code(3).replace("5", "6")})
    result = cortex.tidy(apply=["noisy"])
    assert result["changed"] == [] and cause in result["meta"]["warnings"][0]
    assert places(cortex) == (["core/a.py"], [])


@pytest.fixture
def candidates(repo, cortex):
    repo.commit(
        {
            "AGENTS.md": "- Never import `pickle` in core/a.py, because it runs code.\n"
            "- Always add type hints to modules in `core/`, because mypy reads them.\n",
            ".cursor/rules/ts.mdc": "---\nglobs: *.ts\n---\n- Always use `const` for bindings.\n",
        }
    )
    cortex.harvest(sources=["instructions"])
    return {tuple(each["about"]): each["id"] for each in cortex.inbox.list()["data"]}


def test_a_harvested_convention_is_about_its_files(repo, cortex, candidates):
    assert candidates.keys() == {("core/a.py",), ("core/",), ("**/*.ts",)}
    assert "about: core/a.py" in repo.roco("inbox").stdout
    cortex.inbox.accept([candidates["core/a.py",]])
    assert places(cortex) == (["AGENTS.md:1"], ["core/a.py"])
    edited = repo.inside("core").json("inbox", "edit", candidates["core/",], "--about", "*.py")
    assert edited["about"] == ["core/*.py"]
    cortex.inbox.merge([edited["id"], candidates["**/*.ts",]], into=1)
    assert places(cortex)[1] == ["core/a.py", "core/*.py", "**/*.ts"]


def test_an_inbox_of_the_first_version_opens(repo, cortex, candidates):
    path = repo.root / ".git/roco/inbox.db"
    query(path, "UPDATE find SET fields = json_remove(fields, '$.about')")
    query(path, "PRAGMA user_version = 1")
    assert [each["about"] for each in cortex.inbox.list()["data"]] == [[]] * 3
    assert query(path, "PRAGMA user_version") == [(2,)]
