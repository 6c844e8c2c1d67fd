"""A check's reach is the files whose change may change its result."""

import json
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import product

from robo_memory.drift.anchor_check import check_anchor
from robo_memory.drift.reader import Reader
from robo_memory.drift.targets import covers
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.checks import Command
from robo_memory.model.types import Anchor, Code, Target

_SHELLS = ("sh", "bash", "dash", "zsh")
_SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx")
_PYTHON_IMPORT = r"(?m)^[ \t]*(?:from +(\.*+)([\w.]*) +)?import +(\([^)]*|[^#\n]*)"
_SCRIPT_IMPORT = (
    r"\b(?:import|const|let|var) ([\w\s{},:*$]{1,2000}?)(?:from|= *require\() *['\"](\.[^'\"\n]*)"
)


def holders(reader: Reader, anchors: Iterable[Anchor], snapshot: Snapshot) -> set[Target]:
    """Return the files and folders that hold the anchors, and the files that their code uses."""
    targets = set()
    for anchor in anchors:
        now = check_anchor(reader, anchor, snapshot).target
        targets |= {anchor.target, now}
        if not (anchor.watched_name or now.spans_files) and (code := reader.code(now, snapshot)):
            used = json.loads(reader.remembered(("imports", code), partial(_used, reader, code)))
            targets |= {Target("file", path) for path in used if snapshot.entry(path)}
    return {each if each.spans_files else Target("file", each.path) for each in targets}


def _used(reader: Reader, code: Code) -> str:
    """Return, as JSON, where the imports that this code mentions may lead."""
    path = code.target.path
    if not path.endswith((".py", *_SCRIPT_SUFFIXES)):
        return "[]"
    words = set(re.findall(r"\w+", "\n".join(reader.lines(code))))
    imports = _python_imports if path.endswith(".py") else _script_imports
    found = imports("\n".join(reader.file_lines(path, code.blob)), posixpath.dirname(path))
    return json.dumps(sorted({posixpath.normpath(file) for name, file in found if name in words}))


def _python_imports(text: str, folder: str) -> Iterator[tuple[str, str]]:
    """Yield each imported name with each file that it may come from."""
    for dots, package, names in re.findall(_PYTHON_IMPORT, text):
        roots = [posixpath.join(folder, "../" * (len(dots) - 1))] if dots else ["", "src", folder]
        for name, alias in re.findall(r"([\w.]+)(?: +as +(\w+))?", names):
            for root, module in product(roots, (package, f"{package}.{name}".lstrip("."))):
                file = posixpath.join(root, module.replace(".", "/"))
                yield alias or name.partition(".")[0], f"{file}.py"


def _script_imports(text: str, folder: str) -> Iterator[tuple[str, str]]:
    for names, module in re.findall(_SCRIPT_IMPORT, text):
        stem = posixpath.join(folder, module.removesuffix(".js"))
        for name in set(re.findall(r"\w+", names)) - {"as", "type"}:
            for suffix in ("", *_SCRIPT_SUFFIXES, "/index.js", "/index.ts"):
                yield name, stem + suffix


def named_by(command: Command, top: str, head: Tree, snapshot: Snapshot) -> set[Target]:
    """Return the files and Python modules that it names, and the folders that it is given."""

    def resolved(names: Iterable[str]) -> Iterator[str]:
        for name in names:
            path = posixpath.normpath(posixpath.join(command.folder, name))
            yield "." if path == top else path.removeprefix(f"{top}/")

    line = " ".join(command.argv)
    names = set(re.findall(r"[\w./@+-]+", line)) | set(command.argv)
    modules = re.findall(r"\b(?:import|from) +(\w[\w.]*)|-m (\w[\w.]*)", line)
    names |= {f"{src}{''.join(it).replace('.', '/')}.py" for it in modules for src in ("", "src/")}
    words = line.split() if posixpath.basename(command.argv[0]) in _SHELLS else command.argv
    files = {Target("file", path) for path in resolved(names) if snapshot.entry(path)}
    return files | {
        Target("directory", "" if path == "." else f"{path}/")
        for path in resolved(word.removesuffix("/...") for word in words[1:] if word)
        if path == "." or (path.strip("/") and head.folder_id(path))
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
