"""A throwaway repository and home folder in which a `roco` binary is driven from outside."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Sandbox:
    binary: str
    root: Path
    env: dict[str, str]

    def run(
        self, *argv: str, stdin: str | None = None, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            argv,
            cwd=self.root,
            env=self.env,
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if check and done.returncode:
            raise RuntimeError(
                f"{' '.join(argv[:4])}: exit {done.returncode}: {done.stderr[-400:]}"
            )
        return done

    def git(self, *argv: str) -> str:
        return self.run("git", *argv).stdout

    def roco(self, *argv: str, stdin: str | None = None, check: bool = True) -> Any:
        return json.loads(self.run(self.binary, *argv, "--json", stdin=stdin, check=check).stdout)

    def write(self, path: str, text: str) -> None:
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(text.encode())

    def commit(self, message: str = "change") -> None:
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "--allow-empty", "-m", message)

    def record_all(self, memories: Iterable[dict[str, Any]]) -> Any:
        defaults = {"type": "fact", "scope": "repo", "confidence": "medium"}
        lines = "".join(json.dumps(defaults | memory) + "\n" for memory in memories)
        return self.roco("record", "--batch", stdin=lines, check=False)

    def recording_rate(self, memories: list[dict[str, Any]]) -> float:
        """Memories a second, in one batch."""
        start = time.perf_counter()
        created = self.record_all(memories)["created"]
        seconds = time.perf_counter() - start
        if created != len(memories):
            raise RuntimeError(f"only {created} of {len(memories)} memories were recorded")
        return len(memories) / seconds


@contextmanager
def sandbox(binary: str, clone_of: Path | None = None) -> Iterator[Sandbox]:
    with tempfile.TemporaryDirectory() as folder:
        home, root = Path(folder, "home"), Path(folder, "repo")
        home.mkdir()
        (home / ".gitconfig").write_text(
            "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
            "[gc]\nauto = 0\n"
        )
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("GIT_", "ROBO_", "ROCO_", "XDG_", "PYTHON"))
        }
        env = inherited | {"HOME": str(home)}
        start = (
            ["clone", "-q", "--shared", "--no-checkout", str(clone_of)]
            if clone_of
            else ["init", "-q"]
        )
        subprocess.run(["git", *start, str(root)], env=env, check=True, capture_output=True)
        yield Sandbox(binary, root, env)
