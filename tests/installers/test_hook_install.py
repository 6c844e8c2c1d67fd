"""Installing and removing hooks loses nothing of the user's."""

import os
import shutil
from pathlib import Path

import pytest
from support import PROJECT, Checkout
from support.hooks import (
    LOGS,
    SHIM,
    call,
    commit,
    edit,
    hook_of,
    put,
    ran,
    snapshot,
    use_stand_in,
)

from robo_memory.errors import RoboCortexError
from robo_memory.installers.git_hooks import script


@pytest.fixture(autouse=True)
def stand_in(tmp_path, monkeypatch):
    use_stand_in(tmp_path, monkeypatch)


def test_install_status_uninstall(repo):
    path = str(hook_of(repo))
    absent = {"installed": False, "path": path, "chained": False, "runs": False}
    absent["run_checks"] = False
    assert call("status", repo) == absent
    assert call("install", repo) == absent | {"installed": True, "runs": True}
    commit(repo)
    commit(repo, env={"BLOCK": "1"}, exits=1)
    assert ran(repo) == ["hooks check"] * 2
    assert call("uninstall", repo) == {"uninstalled": True, "path": path, "deleted": True}
    assert call("uninstall", repo)["reason"] == "no pre-commit hook is installed"


@pytest.mark.parametrize("name", ["pre-commit", "post-commit"])
def test_scripts_for_copying_are_the_one_that_is_installed(name):
    assert (PROJECT / "hooks" / name).read_bytes() == SHIM.read_bytes()
    assert os.access(PROJECT / "hooks" / name, os.X_OK)


FOREIGN = {
    "python": "#!/usr/bin/env python3\nprint('theirs', file=open('ran', 'a'))\n",
    "ends in exit 0": LOGS + "exit 0\n",
    "no shebang": "echo theirs >> ran",
    "not UTF-8": LOGS.encode() + b"# caf\xe9 \xff\r\n",
}


@pytest.mark.parametrize("content", FOREIGN.values(), ids=FOREIGN)
def test_foreign_hook_runs_once_and_first_and_comes_back(repo, content):
    put(hook_of(repo), content, 0o750)
    before = snapshot(hook_of(repo).parent)
    assert call("install", repo) == call("install", repo)
    assert call("status", repo)["chained"]
    commit(repo, env={"BLOCK": "1"}, exits=1)
    assert ran(repo) == ["theirs", "hooks check"]
    assert call("uninstall", repo)["deleted"] is False
    assert snapshot(hook_of(repo).parent) == before
    assert not list((repo.root / ".git").glob("kept*"))


def test_failing_foreign_hook_still_blocks(repo):
    put(hook_of(repo), LOGS + "exit 3\n")
    call("install", repo)
    commit(repo, exits=1)
    assert ran(repo) == ["theirs"]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda path: put(path, LOGS + "exit 1\n", 0o644), "not executable"),
        (lambda path: path.symlink_to("../../gone"), "leads nowhere"),
    ],
)
def test_hook_that_git_skipped_is_still_skipped(repo, make, reason):
    make(hook_of(repo))
    before = snapshot(hook_of(repo).parent)
    assert reason in call("install", repo)["note"]
    commit(repo)
    assert ran(repo) == ["hooks check"]
    call("uninstall", repo)
    assert snapshot(hook_of(repo).parent) == before


@pytest.mark.parametrize("target", ["../../scripts/check", "dispatcher"])
def test_relative_link_still_leads_to_its_script(repo, target):
    theirs = put(hook_of(repo).parent / target, LOGS)
    hook_of(repo).symlink_to(target)
    assert "runs first" in call("install", repo)["note"]
    commit(repo)
    assert ran(repo) == ["theirs", "hooks check"]
    call("uninstall", repo)
    assert (os.readlink(hook_of(repo)), theirs.read_text()) == (target, LOGS)


def test_hook_still_finds_its_name_its_neighbours_and_the_checkout(repo):
    put(hook_of(repo, ".helper"), 'echo "${0##*/}" >> "${0%/*}/../../ran"\n')
    put(hook_of(repo), '#!/bin/sh\n. "${0%/*}/.helper"\nfor part in "$0"-*; do "$part"; done\n')
    first = put(hook_of(repo, "pre-commit-1"), "echo first >> ran\n")
    call("install", repo)
    commit(repo)
    assert ran(repo) == ["pre-commit", "first", "hooks check"]
    first.unlink()
    put(hook_of(repo, "pre-commit-0"), "echo later >> ran\n")
    commit(repo)
    assert ran(repo) == ["pre-commit", "later", "hooks check"]


def test_files_that_a_hook_writes_beside_itself_survive(repo):
    put(hook_of(repo), '#!/bin/sh\necho once >> "$0.log"\n')
    call("install", repo)
    commit(repo)
    call("uninstall", repo)
    assert hook_of(repo, "pre-commit.log").read_text() == "once\n"


def test_lines_around_our_block_stay_through_reinstall_and_uninstall(repo):
    call("install", repo)
    edit(hook_of(repo), "#!/bin/sh\n", "#!/bin/sh\nset -eu\necho above >> ran\n")
    edit(hook_of(repo), "hook <<<\n", "hook <<<\necho below >> ran\n")
    call("install", repo)
    commit(repo)
    assert ran(repo) == ["above", "hooks check", "below"]
    call("uninstall", repo)
    commit(repo)
    assert ran(repo) == ["above", "below"]


def test_edits_inside_our_block_stay_and_are_saved_on_uninstall(repo):
    call("install", repo)
    edit(hook_of(repo), "roco_hook() (\n", "echo mine >> ran\nroco_hook() (\n")
    edit(hook_of(repo), "python='", "python='/moved")
    assert "Your edits" in call("install", repo)["note"]
    commit(repo)
    assert ran(repo) == ["mine", "hooks check"]
    assert "pre-commit.edited" in call("uninstall", repo)["note"]
    assert "echo mine" in hook_of(repo, "pre-commit.edited").read_text()


def test_added_lines_are_saved_when_the_kept_hook_needs_their_place(repo):
    put(hook_of(repo), LOGS)
    call("install", repo)
    edit(hook_of(repo), "hook <<<\n", "hook <<<\necho below\n")
    call("uninstall", repo)
    assert hook_of(repo).read_text() == LOGS
    assert "echo below" in hook_of(repo, "pre-commit.edited").read_text()


def test_block_of_an_earlier_version_is_replaced(repo, monkeypatch):
    current = script.shipped()
    earlier = current._replace(block=current.block.replace("roco_hook", "earlier_hook"))
    with monkeypatch.context() as patch:
        patch.setattr(script, "shipped", lambda: earlier)
        put(hook_of(repo), earlier.refreshed().text)
    assert "note" not in call("install", repo)
    assert "earlier_hook" not in hook_of(repo).read_text()


def test_block_without_its_last_marker_is_left_alone(repo):
    call("install", repo)
    edit(hook_of(repo), "# <<< roco hook <<<\n", "echo mine\n")
    before = snapshot(repo.root)
    for verb in ("install", "uninstall"):
        with pytest.raises(RoboCortexError, match="marker line is missing"):
            call(verb, repo)
    assert snapshot(repo.root) == before


def test_new_hook_written_over_ours_is_kept_and_the_earlier_one_is_saved(repo):
    put(hook_of(repo), LOGS)
    call("install", repo)
    put(hook_of(repo), "#!/bin/sh\necho newer >> ran\n")
    assert not call("status", repo)["runs"]
    assert "kept-pre-commit" in call("uninstall", repo)["reason"]
    saved = repo.root / ".git/kept-pre-commit.saved"
    assert str(saved) in call("install", repo)["note"]
    commit(repo)
    assert ran(repo) == ["newer", "hooks check"]
    assert saved.read_text() == LOGS


def test_same_hook_written_over_ours_is_kept_once(repo):
    for _ in range(2):
        put(hook_of(repo), LOGS)
        call("install", repo)
    assert not list((repo.root / ".git").glob("*.saved"))


def test_hook_that_calls_our_renamed_script_does_not_loop(repo):
    call("install", repo)
    hook_of(repo).rename(hook_of(repo, "pre-commit.before"))
    put(hook_of(repo), LOGS + ".git/hooks/pre-commit.before\n")
    call("install", repo)
    commit(repo)
    assert ran(repo).count("theirs") == 1


def test_kept_hook_comes_back_after_ours_was_deleted_by_hand(repo):
    put(hook_of(repo), LOGS)
    call("install", repo)
    hook_of(repo).unlink()
    assert "does not run" in call("status", repo)["note"]
    call("uninstall", repo)
    assert hook_of(repo).read_text() == LOGS


def test_link_to_a_committed_copy_is_never_written_through(repo):
    copy = put(repo.root / "hooks/pre-commit", SHIM.read_bytes())
    hook_of(repo).symlink_to("../../hooks/pre-commit")
    assert call("install", repo)["installed"]
    assert call("uninstall", repo)["deleted"]
    assert copy.read_bytes() == SHIM.read_bytes()


def test_status_sees_a_script_that_cannot_run(repo):
    call("install", repo)
    hook_of(repo).chmod(0o644)
    assert not call("status", repo)["runs"]
    assert call("install", repo)["runs"]
    edit(hook_of(repo), "#!/bin/sh\n", "#!/bin/sh\nexit 0\n")
    assert not call("status", repo)["runs"]


def robo_cortex_block(name):
    marker = f"robo-cortex {name} hook"
    return f"# >>> {marker} >>>\necho predecessor >> ran\n# <<< {marker} <<<\n"


@pytest.mark.parametrize("name", ["pre-commit", "post-commit"])
def test_robo_cortex_hook_is_replaced(repo, name):
    put(hook_of(repo, name), "#!/bin/sh\n" + robo_cortex_block(name))
    which = {"post_commit": name == "post-commit"}
    assert "robo-cortex" in call("status", repo, **which)["note"]
    assert not call("install", repo, **which)["chained"]
    commit(repo)
    assert "predecessor" not in ran(repo)


@pytest.mark.parametrize("verbs", [["uninstall"], ["install", "uninstall"]])
def test_lines_around_the_robo_cortex_block_stay(repo, verbs):
    put(hook_of(repo), f"{LOGS}\n{robo_cortex_block('pre-commit')}exit 0\n", 0o700)
    for verb in verbs:
        call(verb, repo)
    assert hook_of(repo).read_text() == LOGS + "exit 0\n"
    assert hook_of(repo).stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("folder", ["as it was", "missing", "empty"])
def test_uninstall_leaves_nothing_behind(repo, folder):
    if folder != "as it was":
        shutil.rmtree(hook_of(repo).parent)
    if folder == "empty":
        hook_of(repo).parent.mkdir()
    before = snapshot(repo.root)
    for verb in ("install", "uninstall"):
        call(verb, repo)
        call(verb, repo, post_commit=True)
    assert snapshot(repo.root) == before


@pytest.mark.parametrize("bare", [False, True])
def test_worktrees_share_one_hook(repo, bare):
    clone = repo.clone("clone", "--bare") if bare else repo
    first, second = clone.worktree("first"), clone.worktree("second")
    put(Path(call("status", first)["path"]), LOGS)
    call("install", first)
    assert call("status", second)["runs"]
    commit(second)
    assert ran(second) == ["theirs", "hooks check"]


def test_install_from_a_subfolder(repo):
    (repo.root / "src").mkdir()
    assert call("install", Checkout(repo.root / "src"))["path"] == str(hook_of(repo))


def test_unusable_hooks_folder_is_explained(repo):
    shutil.rmtree(hook_of(repo).parent)
    put(hook_of(repo).parent, "a file")
    with pytest.raises(RoboCortexError, match="cannot use") as failure:
        call("install", repo)
    assert failure.value.hint


def test_second_installer_is_turned_away(repo):
    lock = put(repo.root / ".git/roco-hooks.lock", "")
    with pytest.raises(RoboCortexError, match="another roco"):
        call("install", repo)
    assert lock.exists() and not hook_of(repo).exists()
