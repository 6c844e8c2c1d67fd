"""The installed hooks, the real command line and real commits, together."""

import shlex
import shutil
import sys

import pytest
from support import PROJECT
from support.hooks import LOGS, SHIM, call, commit, hook_of, path_without_roco, put, ran

from robo_memory.installers.git_hooks import script

STATEMENT = "The batch size is 50"
CHANGE = {"scan.py": "BATCH = 500\n"}


@pytest.fixture
def memory(repo):
    return repo.record(STATEMENT, "scan.py")


def test_commit_is_blocked_until_the_memory_is_confirmed(repo, memory):
    put(hook_of(repo), LOGS + "exit 0\n")
    assert repo.json("hooks", "install")["chained"]
    repo.stage(CHANGE)
    assert STATEMENT in commit(repo, exits=1).stderr
    repo.confirm(memory)
    commit(repo)
    assert ran(repo) == ["theirs", "theirs"]


def test_index_is_judged_after_the_kept_hook_has_restaged(repo, memory):
    put(hook_of(repo), "#!/bin/sh\necho 'BATCH = 5' > scan.py\ngit add scan.py\n")
    repo.roco("hooks", "install")
    assert STATEMENT in commit(repo, exits=1).stderr


def test_commit_all_is_blocked_in_a_worktree_without_a_path(repo, memory):
    worktree = repo.worktree("second")
    worktree.roco("hooks", "install")
    worktree.write(CHANGE)
    git = shutil.which("git")
    blocked = worktree.run(git, "commit", "-am", "change", env={"PATH": "/nowhere"}, exits=1)
    assert STATEMENT in blocked.stderr


def test_post_commit_hook_notifies(repo, memory):
    repo.roco("hooks", "install", "--post-commit")
    repo.stage(CHANGE)
    assert STATEMENT in commit(repo).stderr


def test_commit_goes_through_after_uninstall(repo, memory):
    repo.roco("hooks", "install")
    assert repo.json("hooks", "uninstall")["deleted"]
    repo.stage(CHANGE)
    assert commit(repo).stderr == ""


@pytest.mark.parametrize("found", ["as recorded", "on PATH"])
def test_module_that_fails_to_import_blocks_nothing(repo, memory, tmp_path, monkeypatch, found):
    root = tmp_path / "damaged"
    shutil.copytree(PROJECT / "robo_memory", root / "robo_memory")
    put(root / "robo_memory/sdk/client.py", "import gone\n")
    start = "import sys\nfrom robo_memory.cli.main import main\nsys.exit(main())\n"
    put(root / "start.py", start)
    command = shlex.join([sys.executable, str(root / "start.py")])
    put(path_without_roco(tmp_path, monkeypatch) / "roco", f'#!/bin/sh\nexec {command} "$@"\n')
    monkeypatch.setattr(script, "_import_root", lambda: str(root))
    if found == "as recorded":
        call("install", repo)
    else:
        put(hook_of(repo), SHIM.read_bytes())
    (warning,) = commit(repo).stderr.splitlines()
    assert "not checked" in warning
