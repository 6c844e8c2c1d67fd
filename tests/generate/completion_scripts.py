"""Writes completions/. Run it from the top: python3 -m tests.generate.completion_scripts"""

from pathlib import Path

from robo_memory.cli.commands.completion import WRITERS
from robo_memory.cli.completers.grammar import commands

FOLDER = Path(__file__).resolve().parents[2] / "completions"
FILES = {"bash": FOLDER / "roco.bash", "zsh": FOLDER / "_roco", "fish": FOLDER / "roco.fish"}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for shell, path in FILES.items():
        path.write_text(WRITERS[shell](commands()) + "\n")
