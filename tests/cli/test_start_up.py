"""The short cuts of a command's start give what the long ways give."""

import os
import random
import shutil
import sys

import pytest
from support import PROJECT

from robo_memory.cli import plain_words
from robo_memory.cli.argparsing import FullParser
from robo_memory.cli.catalog import SUMMARIES
from robo_memory.cli.parser import load

VALUES = ["7", "a b", "", "-", "--", "-5", "repo", "fact", "json", "x=y", "-h", "--no-private"]


@pytest.mark.parametrize("name", SUMMARIES)
def test_a_plain_line_is_read_as_argparse_reads_it(name):
    rng, (_, declared) = random.Random(name), load("roco", name)
    options = [names[-1] for names, _ in declared.arguments]
    full, understood = FullParser(declared), 0
    for _ in range(0 if declared.actions else 300):
        words = rng.choices(options + VALUES, k=rng.randrange(6))
        if (plain := plain_words.read(declared.arguments, words)) is not None:
            assert plain == vars(full.read(words)), words
            understood += 1
    assert understood or name not in ("retrieve", "search", "record", "affected")


def test_a_changed_module_is_never_run_from_its_compiled_file(repo, tmp_path):
    package = shutil.copytree(PROJECT / "robo_memory", tmp_path / "copy" / "robo_memory")
    command = [sys.executable, "-m", "robo_memory", "search", "--help"]
    options = {"env": {"PYTHONPATH": str(package.parent)}}
    assert "what to look for" in repo.run(*command, **options).stdout
    module = package / "cli" / "commands" / "search.py"
    module.write_text(module.read_text().replace("what to look for", "what to hunt for"))
    os.utime(module, (0, 0))
    assert "what to hunt for" in repo.run(*command, **options).stdout


def test_python_m_imports_nothing_from_the_project(repo):
    repo.write({"json.py": "raise SystemExit('imported')\n"})
    command = sys.executable, "-Sm", "robo_memory", "record", "A fact", "--json"
    assert '"id": 1' in repo.run(*command, env={"PYTHONPATH": str(PROJECT)}).stdout
