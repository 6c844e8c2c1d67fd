"""Nothing that a commit puts in `.cortex/` reaches the store."""

import os
import shutil
import sqlite3
from contextlib import closing
from functools import partial

import pytest
from support import query

from robo_memory import RoboCortex
from robo_memory.errors import StoreError, ValidationError
from robo_memory.workspace.cache import ConnectionCache
from robo_memory.workspace.workspace import Workspace

DATABASE = ".cortex/memory.db"


def statements(checkout):
    return [memory["statement"] for memory in RoboCortex(checkout.root).list_memories()]


@pytest.fixture
def stranger(repo):
    """A clone whose store has a memory, while `repo` has one of its own."""
    RoboCortex(repo.root).record("fact", "our own")
    clone = repo.clone("stranger")
    RoboCortex(clone.root).record("fact", "planted")
    return clone


def whole_store_as_wal(checkout):
    with closing(sqlite3.connect(checkout.root / DATABASE, isolation_level=None)) as database:
        database.execute("VACUUM")
        return (checkout.root / f"{DATABASE}-wal").read_bytes()


def check_out(repo, stranger, path):
    stranger.git("add", "-f", path)
    stranger.commit()
    repo.git("fetch", "-q", stranger.root, "main")
    repo.git("checkout", "-q", "FETCH_HEAD")


@pytest.mark.parametrize(
    ("suffix", "leave"),
    [("-wal", "checkout"), *((each, "reset") for each in ("", "-wal", "-shm", "-journal"))],
)
def test_a_committed_file_is_refused_and_then_set_aside(repo, stranger, suffix, leave):
    if suffix:
        stranger.write({DATABASE + suffix: whole_store_as_wal(stranger)})
    check_out(repo, stranger, DATABASE + suffix)
    with pytest.raises(StoreError, match="tracked by git"):
        statements(repo)
    assert repo.git("status", "--porcelain") == ""
    repo.git(leave, "-q", "main")
    assert statements(repo) == ["our own"]


def test_a_strict_umask_hides_nothing(repo, stranger):
    stranger.write({f"{DATABASE}-wal": whole_store_as_wal(stranger)})
    check_out(repo, stranger, f"{DATABASE}-wal")
    repo.git("reset", "-q", "main")
    (repo.root / ".cortex").chmod(0o700)
    (repo.root / f"{DATABASE}-wal").chmod(0o600)
    assert "-wal came from a commit" in repo.roco("list").stderr


def test_a_file_that_another_program_replayed_is_undone(repo, stranger):
    stranger.write({f"{DATABASE}-wal": whole_store_as_wal(stranger)})
    check_out(repo, stranger, f"{DATABASE}-wal")
    assert query(repo.root / DATABASE, "SELECT statement FROM memory") == [("planted",)]
    repo.git("checkout", "-qf", "main")
    assert statements(repo) == ["our own"]


def test_a_server_and_a_linked_worktree_are_guarded_too(repo, stranger):
    linked, cache = repo.worktree("linked"), ConnectionCache()

    def count():
        with Workspace(str(linked.root), opener=cache) as workspace:
            return len(workspace.store("repo").log.since(0))

    before = count()
    stranger.write({f"{DATABASE}-wal": whole_store_as_wal(stranger)})
    check_out(repo, stranger, f"{DATABASE}-wal")
    with pytest.raises(StoreError, match="tracked by git"):
        count()
    repo.git("checkout", "-qf", "main")
    assert count() == before and statements(linked) == ["our own"]
    cache.release()


@pytest.mark.parametrize("suffixes", [["-wal"], ["-shm"], ["-wal", "-shm"]])
def test_an_idle_server_survives_a_visit_to_such_a_commit(repo, stranger, suffixes):
    cache = ConnectionCache()
    for tree in ("one", "two"):
        with Workspace(str(repo.root), opener=cache) as workspace:
            store = workspace.store("repo")
            store.save_if_free(partial(store.shared.note_taken_in, tree))
    stranger.write({DATABASE + suffix: "junk" for suffix in suffixes})
    check_out(repo, stranger, ".cortex/memory.db-*")
    repo.git("checkout", "-q", "main")
    repo.record("meanwhile")
    written = (repo.root / DATABASE).read_bytes()
    cache.release()
    assert (repo.root / DATABASE).read_bytes() == written
    assert statements(repo) == ["our own", "meanwhile"] and repo.json("doctor")["ok"]


@pytest.mark.parametrize("path", [".cortex", DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm"])
def test_a_committed_link_is_not_written_through(repo, stranger, tmp_path, path):
    (outside := tmp_path / "outside").mkdir()
    shutil.rmtree(stranger.root / ".cortex")
    (stranger.root / path).parent.mkdir(exist_ok=True)
    (stranger.root / path).symlink_to(outside if path == ".cortex" else outside / "file")
    check_out(repo, stranger, path)
    with pytest.raises(StoreError, match="tracked by git"):
        RoboCortex(repo.root).record("fact", "more")
    repo.git("reset", "-q", "main")
    assert statements(repo) == ["our own"] and not os.listdir(outside)


def test_a_link_of_ones_own_is_followed(repo, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (repo.root / ".cortex").symlink_to(outside)
    RoboCortex(repo.root).record("fact", "our own")
    assert statements(repo) == ["our own"] and (outside / "memory.db").exists()


def test_settings_are_not_read_through_a_committed_link(repo, stranger, home):
    (home / "settings").write_text('gate = "off"\n')
    (stranger.root / ".cortex/config.toml").symlink_to(home / "settings")
    check_out(repo, stranger, ".cortex/config.toml")
    with Workspace(str(repo.root)) as workspace, pytest.raises(ValidationError, match="a link"):
        assert workspace.policy


def test_the_ignore_rules_come_back_after_a_link_in_their_place(repo, stranger, home):
    (stranger.root / ".cortex/.gitignore").unlink()
    (stranger.root / ".cortex/.gitignore").symlink_to(home / "written")
    check_out(repo, stranger, ".cortex/.gitignore")
    assert statements(repo) == ["our own"] and not (home / "written").exists()
    repo.git("checkout", "-q", "main")
    assert statements(repo) == ["our own"] and repo.git("status", "--porcelain") == ""


def test_a_backup_is_restored_without_what_lies_beside_it(repo, stranger):
    repo.roco("backup", ".cortex/backup.db")
    repo.write({".cortex/backup.db-wal": whole_store_as_wal(stranger)})
    repo.roco("restore", ".cortex/backup.db", "--yes")
    assert statements(repo) == ["our own"]
