"""`.cortex/.gitignore` hides local data from git, and leaves shared files in plain sight."""

import os
from collections.abc import Callable
from contextlib import suppress

from robo_memory.store.files import atomic_write

_COMMENT = b"# Local data. Policy and shared memories can be committed.\n"
_RULES = _COMMENT + b"*\n!config.toml\n!/shared/\n!/shared/**\n*.draft\n"
_RULES_THAT_HID_SHARED_FILES = _COMMENT + b"*\n!config.toml\n"


def keep_current(folder: str, is_tracked: Callable[[str], bool]) -> None:
    """Write the rules if they are missing, or are an earlier release's. Anyone else's stay."""
    path = os.path.join(folder, ".gitignore")
    with suppress(OSError):  # The folder may be read-only.
        if not os.path.lexists(path) or (_is_outdated(path) and not is_tracked(path)):
            with atomic_write(path) as draft, open(draft, "xb") as file:
                file.write(_RULES)


def _is_outdated(path: str) -> bool:
    if os.path.islink(path) or os.path.getsize(path) != len(_RULES_THAT_HID_SHARED_FILES):
        return False
    with open(path, "rb") as file:
        return file.read() == _RULES_THAT_HID_SHARED_FILES
