"""What do bulk work and sweeping changes cost on real code?

    python large_changes.py [FOLDER] [--roco BINARY]

It copies the folder's Python files, tests aside, into a new repository, and anchors a memory to
each of the first five definitions of each. The default is this Python's standard library.
"""

import argparse
import ast
import random
import sysconfig
import time
from pathlib import Path

from sandbox import sandbox


def sources(folder):
    paths = (path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*.py")))
    return {
        path: (folder / path).read_text(errors="replace")
        for path in paths
        if "test" not in path and "site-packages" not in path
    }


def definitions(text):
    body = ast.parse(text).body
    return [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)][:5]


def measure(box, files):
    def commit(folder, addition=""):
        box.git("rm", "-rq", "--ignore-unmatch", "src", "lib")
        for path, text in files.items():
            box.write(f"{folder}/{path}", text + addition)
        box.commit()

    commit("src")
    anchors = [f"src/{path}::{name}" for path in files for name in definitions(files[path])]
    random.Random(0).shuffle(anchors)
    rate = box.recording_rate(
        [{"statement": f"Note {n}", "paths": [it]} for n, it in enumerate(anchors)]
    )
    print(f"{len(anchors)} memories on {len(files)} files: {rate:.0f} a second")

    for change, folder, addition in (
        ("edits every file", "src", "\nEDITED = 1\n"),
        ("moves every file", "lib", ""),
        ("moves and edits every file", "lib", "\nEDITED = 2\n"),
    ):
        box.roco("list", "--limit", "1")
        commit(folder, addition)
        start = time.perf_counter()
        flagged = box.roco("list", "--status", "needs_review", "--limit", str(len(anchors)))
        print(
            f"a commit that {change}: {time.perf_counter() - start:.1f} s, {len(flagged)} flagged"
        )
        box.git("reset", "-q", "--hard", "HEAD~1")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path, default=sysconfig.get_path("stdlib"))
    parser.add_argument("--roco", default="roco")
    args = parser.parse_args()
    with sandbox(args.roco) as box:
        measure(box, sources(args.folder))


if __name__ == "__main__":
    main()
