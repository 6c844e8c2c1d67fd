"""Judging harvested candidates."""

import json

import pytest
from support import converse
from support.mcp_agent import Agent

from robo_memory import NotFoundError, RoboCortex, ValidationError

RULES = [
    "Never raise the upload limit above 50 rows, because the API then times out.",
    "Always run the migrations before you deploy the scheduler service.",
    "Do not import the vendored parser directly; use the wrapper module instead.",
]
FIX = """Fix timeouts when scanning large tables

The API times out on batches above 50 rows, because it validates each row
synchronously. Keep BATCH at 40 or less so that requests finish in time.
"""


def agents_md(rules):
    return {"AGENTS.md": "# Rules\n\n" + "".join(f"- {rule}\n" for rule in rules)}


@pytest.fixture
def cortex(repo):
    repo.commit(agents_md(RULES))
    repo.commit({"scan.py": "BATCH = 40\n"}, FIX)
    cortex = RoboCortex(repo.root)
    assert cortex.harvest()["proposed"] == 4
    return cortex


def number_of(cortex, words):
    return next(each["id"] for each in cortex.inbox.list()["data"] if words in json.dumps(each))


def test_candidates_reach_nothing_that_memories_do(repo, cortex):
    assert cortex.retrieve("API times out on batches", ["scan.py"])["data"] == []
    assert (cortex.search("API")["data"], cortex.brief()["text"], cortex.export()) == ([], "", "")
    repo.stage({"scan.py": "BATCH = 400\n"})
    repo.roco("hooks", "check")
    assert cortex.share()["memories"] == 0
    [drifted] = [each for each in cortex.inbox.list()["data"] if each["drifted"]]
    assert drifted["source"] == "commits" and "changed since" in repo.roco("inbox").stdout


def test_an_accepted_candidate_is_provisional_anchored_and_cites_its_commit(repo, cortex):
    number = number_of(cortex, "commits")
    first = repo.json("inbox", "accept", number, "--operation-id", "a")
    assert repo.json("inbox", "accept", number, "--operation-id", "a") == first
    memory = repo.show(first["data"][0]["id"])
    assert (memory["status"], memory["paths"][0]["path"]) == ("provisional", "scan.py::BATCH")
    assert memory["evidence"][0]["ref"] == repo.git("rev-parse", "HEAD")
    with pytest.raises(NotFoundError):
        cortex.inbox.accept([number])
    repo.roco("share")
    repo.commit()
    assert repo.clone("other").json("harvest")["proposed"] == 3


def test_a_rejected_one_does_not_come_back(repo, cortex):
    cortex.inbox.reject([number_of(cortex, "migrations")], "Obvious")
    repo.commit({"AGENTS.md": "", "CLAUDE.md": agents_md(RULES[::-1])["AGENTS.md"]})
    (repo.root / ".git/roco/inbox.db").unlink()
    repo.git("clean", "-fdxq")
    assert cortex.harvest()["inbox"] == 3 and "migrations" not in repo.roco("inbox").stdout


def test_a_rejected_comment_stays_away_when_its_function_is_renamed(repo):
    comment = (
        "# Never retry uploads here, because the billing API would then charge the card twice."
    )
    cortex = RoboCortex(repo.root)
    for name, proposed in (("send", 1), ("deliver", 0)):
        repo.commit({"scan.py": f"def {name}(rows):\n    {comment}\n    return post(rows)\n"})
        assert cortex.harvest(["comments"])["proposed"] == proposed
        if proposed:
            cortex.inbox.reject([1])


def test_a_rule_is_known_by_its_words_in_any_file_and_under_any_heading(repo):
    rule, cortex = f"- {RULES[1]}\n", RoboCortex(repo.root)
    repo.commit({"AGENTS.md": f"## Database\n{rule}", "CLAUDE.md": f"## Deploys\n{rule}"})
    assert cortex.harvest()["inbox"] == 1
    for emptied, left in (("AGENTS.md", 1), ("CLAUDE.md", 0)):
        repo.commit({emptied: ""})
        assert cortex.harvest()["inbox"] == left
    repo.commit({"AGENTS.md": f"## Storage\n{rule}"})
    assert cortex.harvest()["inbox"] == 1
    cortex.inbox.reject([1])
    repo.commit({"AGENTS.md": f"## Releases\n{rule}"})
    assert cortex.harvest()["inbox"] == 0


def test_a_rule_that_differs_in_one_word_is_another(repo):
    rule = "{} run the {} before you commit changes to the api package{}."
    variants = [("Always", "linter", ""), ("Always", "tests", ""), ("Never", "tests", "")]
    repo.commit(agents_md(rule.format(*each) for each in [*variants, ("Always", "tests", " here")]))
    assert RoboCortex(repo.root).harvest().items() >= {"proposed": 3, "repeats": 1}.items()


def test_one_whose_code_is_on_another_branch_stays_in_the_inbox(repo, cortex):
    repo.git("rm", "-q", "scan.py")
    number = number_of(cortex, "commits")
    assert "is not here" in repo.roco("inbox", "accept", number, exits=1).stderr
    assert repo.json("inbox", "accept", number, "--path", "")["data"][0]["candidate"] == number


def test_no_word_of_a_candidate_enters_the_store_before_it_is_accepted(repo, cortex):
    number = number_of(cortex, "vendored")
    assert "vendored" in cortex.inbox.edit(number, type="fact", operation_id="a")["statement"]
    cortex.inbox.reject([number], operation_id="b")
    for file in (".cortex/memory.db", ".git/roco/journal.jsonl", ".git/roco/inbox.db"):
        assert b"vendored" not in (repo.root / file).read_bytes()


def test_a_very_long_line_stalls_no_source(repo):
    files = {"AGENTS.md": f"# a{'-' * 900_000}a\n\n- {RULES[0]}\n"}
    repo.commit(files | {"a.go": f"/* never{' ' * 900_000}x */\nfunc F() {{}}\n"})
    assert RoboCortex(repo.root).harvest()["proposed"] == 1


def test_harvesting_again_reads_only_what_is_new_and_fills_only_free_room(repo):
    repo.commit(agents_md(RULES))
    cortex = RoboCortex(repo.root)
    assert cortex.harvest(limit=2)["waiting"] == 1
    before, again = cortex.inbox.list(), cortex.harvest(limit=2)
    assert not (again["proposed"] or any(again["read"].values())) and cortex.inbox.list() == before
    cortex.inbox.reject([1])
    assert cortex.harvest(limit=2)["proposed"] == 1
    repo.commit(agents_md([]))
    assert cortex.harvest()["inbox"] == 0


def test_an_edit_stays_through_a_harvest_and_a_bad_id_changes_nothing(repo, cortex):
    number = number_of(cortex, "vendored")
    repo.roco("inbox", "edit", number, "--statement", "Use the wrapper", "--path", "other.py")
    repo.commit(agents_md([*RULES, "Always keep the changelog in the imperative mood, please."]))
    cortex.harvest()
    for ids, options in (([number, 99], {}), ([number], {"paths": ["nowhere.py"]}), ([], {})):
        with pytest.raises((NotFoundError, ValidationError)):
            cortex.inbox.accept(ids, **options)
    assert cortex.list_memories() == []
    memory = repo.show(cortex.inbox.accept([number])["data"][0]["id"])
    assert (memory["statement"], memory["paths"][0]["path"]) == ("Use the wrapper", "other.py")


def test_merging_makes_one_memory_or_adds_to_one(repo, cortex):
    existing = repo.record("Uploads are limited", "other.py")
    cortex.inbox.merge([number_of(cortex, "commits")], into=existing)
    memory = repo.show(existing)
    assert [each["path"] for each in memory["paths"]] == ["other.py", "scan.py::BATCH"]
    assert memory["status"] == "provisional" and len(memory["evidence"]) == 1
    assert "validates each row" in memory["details"]
    rest = [each["id"] for each in cortex.inbox.list()["data"]]
    assert repo.json("inbox", "merge", *rest, "--statement", "Three rules")["candidates"] == rest
    assert all(rule in repo.show(2)["details"] for rule in RULES)
    assert len(cortex.list_memories()) == 2 and cortex.inbox.list()["data"] == []


def test_one_key_judges_each(repo, cortex):
    dialogue = [
        *(("[q]uit > ", "a"), ("[q]uit > ", "r")),
        *(("[q]uit > ", "e"), ("Statement: ", "\x15In my words\n")),
        *(("[q]uit > ", "m"), ("number: ", "1\n")),
    ]
    converse(repo, ["inbox"], dialogue)
    assert cortex.inbox.list()["data"] == []
    assert [each["statement"] for each in cortex.list_memories()][1:] == ["In my words"]


def test_an_agent_judges_through_mcp(repo, cortex):
    with Agent(repo.root, "--tools", "inbox") as agent:
        a, b, c, d = (each["id"] for each in agent.call("list_candidates")["data"])
        assert agent.call("edit_candidate", candidate_id=a, type="fact")["type"] == "fact"
        assert agent.call("accept_candidates", ids=[a], statement="")["data"][0]["id"] == 1
        assert agent.call("merge_candidates", ids=[b, c])["id"] == 2
        assert agent.call("reject_candidates", ids=str(d))["rejected"] == [d]
    assert [each["status"] for each in cortex.list_memories()] == ["provisional"] * 2


def test_a_damaged_inbox_says_what_to_do_and_harms_no_memory(repo, cortex):
    repo.record()
    repo.write({".git/roco/inbox.db": "junk" * 500})
    assert "delete it and harvest again" in repo.roco("inbox", exits=1).stderr
    assert len(repo.json("list")) == 1
