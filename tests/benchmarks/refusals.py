"""How many real commit messages would be refused as holding a credential?

python tests/benchmarks/refusals.py REPO...
"""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from robo_memory.errors import SecretError
from robo_memory.text import secrets


def main():
    total = refused = 0
    for repo in sys.argv[1:]:
        log = ["git", "-C", repo, "log", "-z", "--max-count=3000", "--format=%h %B"]
        output = subprocess.run(log, capture_output=True, check=True).stdout
        for message in filter(None, output.decode(errors="replace").split("\0")):
            total += 1
            try:
                secrets.refuse("message", message)
            except SecretError as error:
                refused += 1
                print(repo, message.split()[0], error.message)
    print(f"{refused} of {total} messages refused")


if __name__ == "__main__":
    main()
