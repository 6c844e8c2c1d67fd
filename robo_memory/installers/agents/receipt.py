"""What set-up made in one checkout, so that removal can leave whatever was there before."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from robo_memory.installers.agents.settings_file import write


class Receipt:
    """Holds names only, never a file's content. Without one, removal goes by appearance."""

    def __init__(self, git_dir: str) -> None:
        self._path = os.path.join(git_dir, "roco-setup.json")
        self.made = self._read()

    def save(self) -> None:
        if self.made == self._read():
            return
        if self.made:
            listed = {place: sorted(names) for place, names in self.made.items()}
            write(self._path, json.dumps(listed, indent=1))
        else:
            os.remove(self._path)

    def _read(self) -> dict[str, set[str]]:
        unreadable = suppress(OSError, ValueError, TypeError, AttributeError)
        with unreadable, open(self._path, "rb") as file:
            return {place: set(map(str, names)) for place, names in json.load(file).items()}
        return {}
