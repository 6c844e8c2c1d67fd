import os
import sys

# `python -m` looks in the current folder first, where a project may have a `json.py` of its own.
if sys.path[0] == os.getcwd():
    del sys.path[0]

from robo_memory.cli.main import script

script()
