"""How long do the everyday commands take, as whole processes, beside the floor?

    python speed.py --memories 10000 [--roco BINARY] [--peer BINARY] [--everything] [--rules N]

The floor is the least that a Python tool of this kind can cost: the interpreter, importing
argparse, json, sqlite3 and subprocess, and one `git rev-parse`. Commands run in turn, so noise
falls on all alike; each figure is a median, and `x floor` that of each run's ratio to the floor
that was timed right after it. The repository has one file for every five memories, and words
follow a Zipf distribution. Anchors are whole files, which every peer has.
`--everything` uses symbol anchors and 2,000 shared files, and adds what only roco can do.
`--rules N` adds N rules, spread over the folders, and times a hook that must test some of them.
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
import shutil
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import speed_at_scale
from sandbox import Sandbox, sandbox

FLOOR = (
    "import argparse, json, sqlite3, subprocess;"
    "subprocess.run(['git', 'rev-parse', 'HEAD'], capture_output=True)"
)
VOCABULARY = ["".join(parts) for parts in itertools.product("bdfgklmnprst", "aeiou", repeat=2)]
ZIPF = list(itertools.accumulate(1 / (rank + 10) for rank in range(len(VOCABULARY))))


def sentence(rng: random.Random, length: int) -> str:
    return " ".join(rng.choices(VOCABULARY, cum_weights=ZIPF, k=length))


def path_of(number: int) -> str:
    return f"src/package_{number // 50}/module_{number}.py"


def source_of(number: int, edit: int = 0) -> str:
    return "".join(
        f"def step_{n}(value):\n    return value * {number} + {n + edit}\n\n\n" for n in range(20)
    )


def fill(box: Sandbox, memories: int, symbols: bool) -> float:
    """Build the repository and its store; return the memories recorded in a second."""
    rng, files = random.Random(0), max(200, memories // 5)
    for number in range(files):
        box.write(path_of(number), source_of(number))
    box.commit()
    box.roco("init")
    box.commit()
    anchors = [path_of(n % files) + f"::step_{n // files % 20}" * symbols for n in range(memories)]
    rows = [{"statement": sentence(rng, 24), "paths": [anchor]} for anchor in anchors]
    return box.recording_rate(rows)


def add_rules(box: Sandbox, count: int, memories: int) -> None:
    """Add rules that hold. Every tenth is about all of the source, and the rest about a folder."""
    folders = max(200, memories // 5) // 50
    box.recording_rate(
        [
            {
                "statement": f"Nothing here imports legacy_{n}",
                "about": f"src/package_{n % folders}/" if n % 10 else "src/",
                "forbid": rf"^\s*(import|from) legacy_{n}\b",
            }
            for n in range(count)
        ]
    )


def one_round(
    box: Sandbox, number: int, everything: bool, rules: int
) -> Iterator[tuple[str, float]]:
    rng = random.Random(number + 1)

    def timed(*argv: str, exits: int = 0, prints: str = "", stdin: str = "") -> float:
        start = time.perf_counter()
        done = box.run(box.binary, *argv, check=False, stdin=stdin)
        seconds = time.perf_counter() - start
        if done.returncode != exits or prints not in done.stdout:
            raise RuntimeError(
                f"{argv[0]}: exit {done.returncode}: {(done.stderr or done.stdout)[-300:]}"
            )
        return seconds

    box.write("unlinked.txt", f"{number}\n")
    box.git("add", "unlinked.txt")
    yield "hook, passing", timed("hooks", "check")
    if rules:
        box.write(covered := "src/package_1/unanchored.py", source_of(0, edit=number))
        box.git("add", covered)
        yield "hook, rules tested", timed("hooks", "check")
    # The files below 20 are left for `record`.
    box.write(edited := path_of(30 + number), source_of(30 + number, edit=1))
    box.git("add", edited)
    yield "hook, blocking", timed("hooks", "check", exits=1)
    box.commit()
    hit = '"statement"'
    yield "retrieve, new HEAD", timed("retrieve", "--task", sentence(rng, 8), "--json", prints=hit)
    yield "retrieve", timed("retrieve", "--task", sentence(rng, 8), "--json", prints=hit)
    yield "search", timed("search", "--query", sentence(rng, 2), "--json", prints=hit)
    yield "affected, range", timed("affected", "--diff-range", "HEAD~1..HEAD", "--json", prints=hit)
    yield (
        "record",
        timed(
            "record",
            "--type",
            "fact",
            "--scope",
            "repo",
            "--confidence",
            "low",
            "--statement",
            sentence(rng, 24),
            "--path",
            path_of(19),
        ),
    )
    if everything:
        event = {
            "hook_event_name": "UserPromptSubmit",
            "session_id": str(number),
            "cwd": str(box.root),
            "prompt": sentence(rng, 8),
        }
        yield "agent hook", timed("agent-hook", "claude", stdin=json.dumps(event))


def interpreter_of(binary: str) -> str:
    first_line = Path(shutil.which(binary) or binary).read_text().partition("\n")[0]
    return first_line.removeprefix("#!").strip()


def measure(
    binaries: dict[str, str], python: str, memories: int, rounds: int, everything: bool, rules: int
) -> dict[str, dict[str, float]]:
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with ExitStack() as stack:
        boxes = {name: stack.enter_context(sandbox(binary)) for name, binary in binaries.items()}
        for name, box in boxes.items():
            rate = fill(box, memories, everything)
            samples["record --batch"][f"{name}, a second"].append(rate)
            if rules:
                add_rules(box, rules, memories)
            if everything:
                speed_at_scale.share_in_many_files(box)
            box.roco("affected")
        for number in range(rounds):
            for name, box in boxes.items():
                for command, seconds in one_round(box, number, everything, rules):
                    start = time.perf_counter()
                    box.run(python, "-c", FLOOR)
                    floor = time.perf_counter() - start
                    samples[command][f"{name}, x floor"].append(seconds / floor)
                    samples[command][f"{name}, ms"].append(seconds * 1000)
                    samples[command]["floor, ms"].append(floor * 1000)
        if everything:
            speed_at_scale.report(boxes["product"], memories, sentence, path_of, source_of)
    return {
        command: {name: round(statistics.median(values), 2) for name, values in by_tool.items()}
        for command, by_tool in samples.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--memories", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=41, choices=range(1, 71), metavar="1..70")
    parser.add_argument("--roco", default="roco")
    parser.add_argument("--peer", help="a second binary with the same commands")
    parser.add_argument("--rules", type=int, default=0, metavar="N")
    parser.add_argument("--everything", action="store_true")
    parser.add_argument(
        "--python", help="the floor's interpreter (default: the one in roco's first line)"
    )
    args = parser.parse_args()
    binaries = {"product": args.roco} | ({"peer": args.peer} if args.peer else {})
    python = args.python or interpreter_of(args.roco)
    for command, figures in measure(
        binaries, python, args.memories, args.rounds, args.everything, args.rules
    ).items():
        print(f"{command:20} {json.dumps(figures)}")


if __name__ == "__main__":
    main()
