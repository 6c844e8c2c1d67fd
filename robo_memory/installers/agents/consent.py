"""A user's consent lets agent hooks read finished turns. It is kept where no commit reaches."""

import os
from contextlib import suppress

from robo_memory import config


class Consent:
    def __init__(self, git_common_dir: str) -> None:
        self.path = config.beside_journal(git_common_dir, "conversations-consent")

    def since(self) -> str | None:
        """Return when consent was given. It does not cover what was said before then."""
        with suppress(OSError, ValueError), open(self.path, encoding="ascii") as file:
            return file.read().strip() or None
        return None

    def give(self, time: str) -> None:
        # An agent hook only ever reads the consent, and must start quickly.
        from robo_memory.installers.agents.settings_file import write

        write(self.path, f"{time}\n")

    def withdraw(self) -> None:
        with suppress(FileNotFoundError):
            os.remove(self.path)
