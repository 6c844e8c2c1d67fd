"""The authority on a command line: argparse, with its help and its errors."""

from __future__ import annotations

import argparse
from typing import NoReturn

from robo_memory.cli.parser import Arguments, Parser
from robo_memory.errors import UsageError, ValidationError

# Our messages are in English, and searching for a translation of argparse's own takes 3 ms.
vars(argparse)["_"] = str


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # Left to find the width itself, argparse imports shutil and three compressors.
        super().__init__(prog, width=96, max_help_position=32)


class FullParser(argparse.ArgumentParser):
    def __init__(self, declared: Parser, **_from_argparse: object) -> None:
        super().__init__(
            declared.prog,
            declared.usage,
            declared.description,
            declared.epilog,
            formatter_class=_Formatter,
            allow_abbrev=False,
        )
        for names, settings in declared.arguments:
            if settings.get("action") == "negatable":
                settings = settings | {"action": argparse.BooleanOptionalAction}
            self.add_argument(*names, **settings)
        self.actions: dict[str, FullParser] = {}
        if declared.actions:
            chooser = self.add_subparsers(dest="action", metavar="ACTION", prog=self.prog)
            for name, each in declared.actions.items():
                self.actions[name] = chooser.add_parser(name, help=each.description, declared=each)

    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"see `{self.prog} --help`")

    def read(self, words: list[str]) -> Arguments:
        if self.actions:
            # What follows `--` in `evidence run` belongs to another program.
            cut = words.index("--") if words[:1] == ["run"] and "--" in words else len(words)
            arguments = self.parse_args(words[:cut], Arguments(command_line=words[cut + 1 :]))
            if arguments.action is None:
                raise ValidationError(
                    f"`{self.prog}` needs an action", f"use one of: {', '.join(self.actions)}"
                )
            return arguments
        arguments, unplaced = self.parse_known_args(words, Arguments())
        return self.parse_intermixed_args(words, Arguments()) if unplaced else arguments
