"""A copy puts a tree's files on disk, where a command can run on them."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from robo_memory.config import FOLDER
from robo_memory.git.objects import SUBMODULE
from robo_memory.git.process import Git
from robo_memory.git.repository import Repository
from robo_memory.git.snapshots import Tree

_LARGEST_FILE_COPIED = 1 << 20
# Bytecode and caches belong to the code beside them, and the store to the real checkout.
_LEFT_OUT = {"__pycache__", ".pytest_cache", ".mypy_cache", FOLDER}


def make_copy(repository: Repository, tree: Tree, folder: str) -> None:
    """Fill an empty folder with a checkout of `tree`, and with what git does not track here."""
    git = Git(folder, inherit_repository=False)
    algorithm = "sha256" if len(tree.id) == 64 else "sha1"
    git.output("init", "--quiet", "--template=", f"--object-format={algorithm}")
    objects = os.path.join(repository.common_dir, "objects")
    Path(folder, ".git/objects/info/alternates").write_bytes(os.fsencode(objects))
    if repository.head_commit:
        Path(folder, ".git/HEAD").write_text(repository.head_commit)
    git.output("read-tree", "--reset", "-u", tree.id)
    submodules = [path for path, entry in tree.files().items() if entry.mode == SUBMODULE]
    for path in submodules:
        os.rmdir(os.path.join(folder, path))
    untracked = ("ls-files", "-z", "--others", "--exclude-standard")
    listed = repository.git.output(*untracked, "--ignored", "--directory")
    listed += repository.git.output(*untracked)
    for path in [*submodules, *os.fsdecode(listed).split("\0")[:-1]]:
        if _LEFT_OUT.isdisjoint(path.split("/")):
            with suppress(OSError):
                _bring(Path(repository.top, path), Path(folder, path), folder)


def _bring(source: Path, destination: Path, folder: str) -> None:
    if os.path.lexists(destination) or not destination.resolve().is_relative_to(folder):
        return
    destination.parent.mkdir(parents=True, exist_ok=True)
    # A linked script would find the real checkout's code beside it.
    if source.is_file() and source.stat().st_size <= _LARGEST_FILE_COPIED:
        shutil.copy2(source, destination)
    else:
        destination.symlink_to(source)
