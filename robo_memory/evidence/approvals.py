"""The commands that were typed or approved in this clone. No other is ever run.

They are kept in git's own directory, which nothing that is pulled or imported can write to.
"""

import json
import os

from robo_memory.evidence.runs import Command
from robo_memory.store.files import open_private


class Approvals:
    def __init__(self, git_common_dir: str) -> None:
        self._path = os.path.join(git_common_dir, "roco", "approved.jsonl")

    def __contains__(self, command: Command) -> bool:
        try:
            with open(self._path, encoding="utf-8", errors="replace") as file:
                return _line(command) in file
        except FileNotFoundError:
            return False

    def add(self, command: Command) -> None:
        if command not in self:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(self._path, "a", encoding="utf-8", opener=open_private) as file:
                file.write(_line(command))


def _line(command: Command) -> str:
    return json.dumps({"argv": command.argv, "folder": command.folder}) + "\n"
