"""Writes tests/fixtures/199b28b. Run it with the Python of an installation of that release."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS))

from support import release  # noqa: E402

import robo_memory  # noqa: E402

FIXTURES = TESTS / "fixtures/199b28b"
# The release stores absolute paths, so it works under a name that says nothing of the machine.
SCRATCH = Path("/tmp/example")
# A repeated call works these out afresh.
AFRESH = {"brief", "memories"}


def save(name, entries):
    """Write a JSON object with one line for each entry."""
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
    (FIXTURES / name).parent.mkdir(exist_ok=True)
    (FIXTURES / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def seal():
    (SCRATCH / "home").mkdir()
    identity = SCRATCH / "gitconfig"
    identity.write_text("[user]\nname = Test\nemail = test@example.com\n")
    search_path = os.environ["PATH"]
    os.environ.clear()
    os.environ.update(
        PATH=search_path,
        HOME=str(SCRATCH / "home"),
        GIT_CONFIG_GLOBAL=str(identity),
        GIT_CONFIG_NOSYSTEM="1",
    )


def write_stores():
    with release.working_in(SCRATCH / "repo"):
        cortex = robo_memory.RoboCortex()
        for actor in (release.ACTOR, "second"):
            robo_memory.RoboCortex(actor=actor).sessions.start("still-open")
        cortex.record("note", "The build is red just now", ttl=1)
        time.sleep(2)
        cortex.list_memories()
        (FIXTURES / "export.jsonl").write_text(cortex.export())
        shutil.copyfile(cortex.backup(SCRATCH / "backup.db")["path"], FIXTURES / "backup.db")
        release.git("bundle", "create", str(FIXTURES / "repo.bundle"), "main")
    for name, place in release.STORED.items():
        shutil.copyfile(SCRATCH / place, FIXTURES / name)


def write_operations(calls):
    operations = {}
    with release.unpacked(FIXTURES, SCRATCH / "repeated"):
        for call in calls:
            if name := call["named"].get("operation_id"):
                answer = release.perform(call)
                if call["name"].endswith(("start", "claim")):
                    answer = {key: each for key, each in answer.items() if key not in AFRESH}
                operations[name] = call | {"result": answer}
    save("operations.json", operations)


def main():
    if Path(robo_memory.__file__).is_relative_to(TESTS.parent / "robo_memory"):
        sys.exit("this is the checkout's own package; use the Python of an installed release")
    SCRATCH.mkdir()
    try:
        shutil.rmtree(FIXTURES, ignore_errors=True)
        FIXTURES.mkdir()
        seal()
        calls = release.take_tour(SCRATCH)
        save("surface.json", release.surface(calls))
        write_stores()
        write_operations(calls)
        for way in release.WAYS:
            answers = release.open_fixtures(way, FIXTURES, SCRATCH / way)
            save(f"answers/{way}.json", answers)
    finally:
        shutil.rmtree(SCRATCH)


if __name__ == "__main__":
    main()
