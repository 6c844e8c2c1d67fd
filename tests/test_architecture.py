"""The layers, and what the everyday commands may load and start."""

import ast
import shutil
import sys

import pytest
from support import PROJECT, ROCO

PACKAGE = PROJECT / "robo_memory"
LAYERS = [
    {"errors"},
    {"text"},
    {"model"},
    {"config", "results"},
    {"store", "git", "syntax", "remote"},
    {"drift", "recall", "evidence", "exchange", "installers", "work"},
    {"harvest", "graph"},
    {"workspace"},
    {"operations"},
    {"sdk"},
    {"agent_hooks", "mcp"},
    {"cli"},
    {"__init__", "__main__"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}
EVERYDAY = [
    "hooks check",
    "retrieve batch",
    "search batch",
    "affected",
    "record new --path scan.py",
]


def imports():
    for path in PACKAGE.rglob("*.py"):
        owner = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((owner, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((owner, f"{node.module}.{alias.name}") for alias in node.names)


def test_each_layer_imports_only_from_those_below():
    for owner, name in imports():
        package, layer, *_ = f"{name}.".split(".")
        if package != "robo_memory":
            assert package in sys.stdlib_module_names, name
            assert package != "sqlite3" or owner == "store", owner
        elif layer not in (owner, "", "__version__"):
            assert LEVEL[layer] < LEVEL[owner], f"{owner} imports {name}"


@pytest.mark.parametrize("command", EVERYDAY)
def test_everyday_commands_load_only_what_they_run(repo, command):
    repo.record("batch", "scan.py")

    def loaded(*arguments):
        report = repo.run(sys.executable, "-S", "-X", "importtime", *arguments).stderr
        return {line.rpartition("|")[2].strip() for line in report.splitlines()}

    modules = loaded(*ROCO[1:], *command.split())
    assert "robo_memory.cli.main" in modules
    assert not modules & {f"robo_memory.{name}" for name in ("work", "harvest", "graph", "remote")}
    assert len([name for name in modules if ".commands." in name]) == (command != "hooks check")


def test_the_number_of_git_processes_does_not_grow_with_the_memories(repo, tmp_path):
    log, spy = tmp_path / "calls", tmp_path / "bin" / "git"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho >> "{log}"\nexec "{shutil.which("git")}" "$@"\n')
    spy.chmod(0o755)

    def calls():
        counts = []
        for command in EVERYDAY:
            log.write_text("")
            repo.roco(*command.split(), env={"PATH": str(spy.parent)}, exits=None)
            counts.append(len(log.read_text()))
        return counts

    for count in (2, 60):
        names = [f"{count}/{n}.py" for n in range(count)]
        repo.commit({name: f"x = {name!r}\n" for name in names})
        repo.record_all({"statement": "batch", "paths": [name]} for name in names)
        assert calls() == [3, 3, 3, 4, 4]
        repo.git("mv", names[0], f"{count}/moved.py")
        repo.stage(dict.fromkeys(names[1:], "y = 1\n"))
        assert max(calls()) <= 5
