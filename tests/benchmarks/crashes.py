"""The long form of the durability tests.

python tests/benchmarks/crashes.py [--kills 500] [--seed 0]
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS), str(TESTS.parent)]

from support import GIT_CONFIG, Checkout  # noqa: E402
from support.durability import Storm, crowd  # noqa: E402


def repository(folder):
    repo = Checkout.create(folder / "repo")
    repo.commit({"scan.py": "BATCH = 50\n"})
    return repo


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / ".gitconfig").write_text(GIT_CONFIG)
        for name in [name for name in os.environ if name.startswith(("GIT_", "ROBO_", "PYTHON"))]:
            del os.environ[name]
        os.environ["HOME"] = folder
        for attempt in range(10):
            crowd(repository(home / f"crowd-{attempt}"), writers=32, readers=8)
        print("10 crowds of 32 writers and 8 readers: no failure, no loss")
        killed = Storm(repository(home / "storm"), arguments.seed).run(arguments.kills)
        print(f"{killed.total()} kills, no loss: {dict(killed)}")


if __name__ == "__main__":
    main()
