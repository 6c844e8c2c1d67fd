"""This package installs, removes and reports on the git hooks that run `roco hooks check`."""
