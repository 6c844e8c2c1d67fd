"""The command by which an agent starts roco."""

import os
import shutil
import sys
import sysconfig

PORTABLE = ["roco"]


def for_project() -> list[str]:
    """Project settings are often committed, so they name no folder unless they must."""
    return PORTABLE if shutil.which("roco") else absolute()


def absolute() -> list[str]:
    script = shutil.which("roco") or shutil.which("roco", path=sysconfig.get_path("scripts"))
    # -P keeps the project's own files off the import path.
    return [os.path.abspath(script)] if script else [sys.executable, "-P", "-m", "robo_memory"]


def can_start(program: str | None, folder: str) -> bool:
    if not program or "\0" in program:
        return False
    if "$" in program:  # Each client expands variables in its own way.
        return True
    return bool(shutil.which(os.path.join(folder, program) if os.sep in program else program))
