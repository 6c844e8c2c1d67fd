"""A check's reach is the files whose change may change its result."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator

from robo_memory.drift.anchor_check import check_anchor
from robo_memory.drift.reader import Reader
from robo_memory.drift.targets import covers
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.checks import Command
from robo_memory.model.types import Anchor, Target

_SHELLS = ("sh", "bash", "dash", "zsh")


def holders(reader: Reader, anchors: Iterable[Anchor], snapshot: Snapshot) -> set[Target]:
    """Return the files and folders that hold the anchors, also where their code has moved to."""
    targets = set()
    for anchor in anchors:
        targets.add(anchor.target)
        if reader.blob(anchor.target, snapshot) is None or anchor.target.selector:
            targets.add(check_anchor(reader, anchor, snapshot).target)
    return {each if each.spans_files else Target("file", each.path) for each in targets}


def named_by(command: Command, top: str, head: Tree, snapshot: Snapshot) -> set[Target]:
    """Return the files and Python modules that it names, and the folders that it is given."""

    def resolved(names: Iterable[str]) -> Iterator[str]:
        for name in names:
            yield posixpath.relpath(posixpath.join(top, command.folder, name), top)

    line = " ".join(command.argv)
    names = set(re.findall(r"[\w./@+-]+", line)) | set(command.argv)
    modules = re.findall(r"\b(?:import|from) +(\w[\w.]*)|-m (\w[\w.]*)", line)
    names |= {f"{src}{''.join(it).replace('.', '/')}.py" for it in modules for src in ("", "src/")}
    words = line.split() if posixpath.basename(command.argv[0]) in _SHELLS else command.argv
    files = {Target("file", path) for path in resolved(names) if snapshot.entry(path)}
    return files | {
        Target("directory", "" if path == "." else f"{path}/")
        for path in resolved(word.removesuffix("/...") for word in words[1:] if word)
        if path == "." or head.folder_id(path)
    }


def is_reached(reader: Reader, reach: Collection[Target], before: Tree, after: Snapshot) -> bool:
    """Tell whether code differs in any of these files. Comments and layout do not count."""

    def fingerprint(path: str, snapshot: Snapshot) -> str | None:
        code = reader.code(Target("file", path), snapshot)
        return code.fingerprint if code else None

    return any(
        before.entry(path) != after.entry(path)
        and fingerprint(path, before) != fingerprint(path, after)
        for path in reader.changes(after, before)
        if any(covers(target, path) for target in reach)
    )
