"""Installs, removes and reports on the git hooks that run `roco hooks check`."""

from robo_memory.installers.git_hooks.installation import install, uninstall
from robo_memory.installers.git_hooks.report import status

__all__ = ["install", "status", "uninstall"]
