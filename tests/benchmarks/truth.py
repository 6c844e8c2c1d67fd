"""Is a memory stopped when it has become false, and only then? This replays real history.

    python truth.py REPO SET [REPO SET ...] [--gate LEVEL] [--unsettled] [--checks PYTHON]

A set, such as truth/click.jsonl, holds memories that were written at an old commit, each with the
commit at which it became false. They are recorded there, and every later first-parent commit is
staged and put to the gate. A perfect reviewer then retires what is false and confirms what is
flagged but true. With --unsettled, the reviewer confirms only what the gate blocked.

With --checks, each memory also has its program as a check, which the hook may run. PYTHON is an
interpreter with the packages that the programs need.
"""

import argparse
import json
import os
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from unittest import mock

from sandbox import sandbox

from robo_memory import RoboCortex, RoboCortexError
from robo_memory.drift import wording
from robo_memory.syntax import source


class Replay:
    def __init__(self, box, cases, options):
        self.box, self.options = box, options
        self.cortex = RoboCortex(box.root)
        rows = [{"statement": case["statement"], "paths": case["paths"]} for case in cases]
        self.live = dict(zip(self.cortex.record_batch(rows)["created_ids"], cases, strict=True))
        self.runs = box.root.parent / "runs"
        self.runs.touch()
        self.tally = Counter()

    def attach_checks(self, language):
        """Give each memory its program, which first notes that it ran."""
        self.cortex.install_hook(run_checks=True, check_seconds=3600)
        log = json.dumps(str(self.runs))
        start, note = {
            "python": ([self.options.checks, "-B", "-c"], f"print(file=open({log}, 'a'))"),
            "javascript": (
                ["node", "--input-type=module", "-e"],
                f"(await import('node:fs')).appendFileSync({log}, '\\n');",
            ),
        }[language]
        for number, case in self.live.items():
            self.cortex.run_evidence(number, [*start, f"{note}\n{case['check']}"])
        self.runs.write_text("")

    def step(self, commit):
        self.box.git("read-tree", "--reset", "-u", commit)
        self._retire(self._marked("unknown_from", commit))
        false = self._marked("false_at", commit)
        rows = self.cortex.check_commit(gate=self.options.gate)["data"]
        blocking = {row["id"]: row["doubt_reason"] for row in rows if row["blocks"]}
        self.box.git("reset", "-q", "--soft", commit)
        flagged = self._flagged()
        self.tally.update(
            commits=1,
            blocks=int(bool(blocking)),
            deserved=int(bool(blocking and false)),
            false=len(false),
            stopped=len(false & blocking.keys()),
            flagged=len(false & flagged),
            possible_runs=len(self.live),
        )
        for number in sorted({*false, *blocking}) if self.options.explain else ():
            truth = "false" if number in false else "true"
            verdict = blocking.get(number, "flagged" if number in flagged else "missed")
            print(truth, commit[:10], verdict, self.live[number]["statement"], sep="\t")
        self._retire(false)
        self._confirm((flagged & blocking.keys() if self.options.unsettled else flagged) - false)

    def _marked(self, key, commit):
        return {number for number, case in self.live.items() if case.get(key) == commit}

    def _flagged(self):
        return {row["id"] for row in self.cortex.list_memories("needs_review")}

    def _confirm(self, numbers):
        """What a confirmation cannot settle, such as an anchor that is gone, leaves the replay."""
        for number in sorted(numbers):
            with suppress(RoboCortexError):
                self.cortex.change_status(number, "activate", "Read the change, and it holds")
        self._retire(numbers and numbers & self._flagged())

    def _retire(self, numbers):
        for number in numbers:
            self.cortex.change_status(number, "invalidate", "Leaves the replay")
            del self.live[number]


def replay(repo, cases, options):
    header, *memories = map(json.loads, cases.read_text().splitlines())
    with sandbox("roco", clone_of=repo.resolve()) as box:
        variables = box.env | {"PYTHONPATH": os.pathsep.join(["src", "."])}
        with mock.patch.dict(os.environ, variables, clear=True):
            box.git("checkout", "-q", "-B", "replay", header["old"])
            run = Replay(box, memories, options)
            if options.checks:
                run.attach_checks(header["language"])
            span = f"{header['old']}..{header['new']}"
            for commit in box.git("rev-list", "--first-parent", "--reverse", span).split():
                run.step(commit)
        return run.tally + Counter(runs=len(run.runs.read_text()))


def report(name, tally):
    shares = {
        "commits blocked": ("blocks", "commits"),
        "blocks deserved": ("deserved", "blocks"),
        "false stopped": ("stopped", "false"),
        "false flagged": ("flagged", "false"),
        "checks run": ("runs", "possible_runs"),
    }
    figures = [
        f"{title} {tally[part]}/{tally[whole]} ({tally[part] / max(1, tally[whole]):.1%})"
        for title, (part, whole) in shares.items()
    ]
    print(name, *figures, sep="  ", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("paths", type=Path, nargs="+", metavar="REPO SET")
    parser.add_argument("--gate", default="suspect")
    parser.add_argument("--unsettled", action="store_true")
    parser.add_argument("--checks", metavar="PYTHON")
    parser.add_argument("--threshold", type=float, default=wording.THRESHOLD, help="of the points")
    parser.add_argument("--explain", action="store_true", help="print every block and every miss")
    options = parser.parse_args()
    wording.THRESHOLD = options.threshold
    # Each command would parse the same files again, which only takes time.
    source.read_source = lru_cache(maxsize=64)(source.read_source)
    pooled = Counter()
    for repo, cases in zip(options.paths[::2], options.paths[1::2], strict=True):
        pooled += (tally := replay(repo, cases, options))
        report(cases.stem, tally)
    report("pooled", pooled)


if __name__ == "__main__":
    main()
