"""What can be typed where is read from the parsers, once for all shells."""

import argparse
from collections.abc import Iterator
from typing import NamedTuple

from robo_memory.cli.catalog import PROGRAMS, SUMMARIES
from robo_memory.cli.commands.setup import CLIENTS
from robo_memory.cli.parser import Parser, load
from robo_memory.model.vocabulary import ACTIONS, STATUSES, TYPES

NOTICE = "# Written by `roco completion`, from the parsers. Do not edit."


class Values(NamedTuple):
    """Values are what is offered for one word. For free text, nothing is."""

    words: tuple[str, ...] = ()
    files: bool = False
    folders: bool = False


FREE_TEXT = Values()


class Option(NamedTuple):
    names: tuple[str, ...]
    help: str
    values: Values | None = None  # None for a flag
    repeats: bool = False


class Command(NamedTuple):
    name: str  # from the program on, as in "roco evidence add"
    options: list[Option]
    subcommands: dict[str, str]  # with their summaries
    arguments: list[Values]
    further: Values = FREE_TEXT  # for any arguments after those

    @property
    def options_with_values(self) -> list[str]:
        return [name for each in self.options if each.values is not None for name in each.names]


# Arguments that the parsers leave open, so that the SDK can give the better error.
_BY_METAVAR = {
    "ANCHOR": Values(files=True),
    "CLIENT": Values(CLIENTS),
    "FILE": Values(files=True),
    "PATH": Values(files=True),
    "STATUS": Values(STATUSES),
    "TYPE": Values(TYPES),
    "ID ... VERB": Values(ACTIONS),
}
_HELP = Option(("--help",), "show the help")


def commands() -> list[Command]:
    """Return the program itself, then each command before those within it."""
    options = [_HELP, Option(("--version",), "show the version")]
    found = [Command(PROGRAMS[0], options, SUMMARIES, [])]
    for name in SUMMARIES:
        found += _commands_of(load(PROGRAMS[0], name)[1])
    return found


def _commands_of(parser: Parser) -> Iterator[Command]:
    shown = [
        action
        for action in parser.arguments
        if action.help != argparse.SUPPRESS and action.dest != "help"
    ]
    options = [_option(parser, action) for action in shown if action.option_strings]
    subcommands = {name: each.description or "" for name, each in parser.actions.items()}
    positionals = [] if subcommands else [each for each in shown if not each.option_strings]
    yield Command(parser.prog, [*options, _HELP], subcommands, *_arguments(positionals))
    for each in parser.actions.values():
        yield from _commands_of(each)


def _option(parser: Parser, action: argparse.Action) -> Option:
    values = None if action.nargs == 0 else _values(action)
    repeats = action in parser.repeatable
    return Option(tuple(action.option_strings), action.help or "", values, repeats)


def _arguments(positionals: list[argparse.Action]) -> tuple[list[Values], Values]:
    if not positionals or positionals[-1].nargs not in ("*", "+"):
        return [_values(each) for each in positionals], FREE_TEXT
    *single, repeated = positionals
    first_id = [FREE_TEXT] if repeated.metavar == "ID ... VERB" else []
    return [*map(_values, single), *first_id], _values(repeated)


def _values(action: argparse.Action) -> Values:
    if action.choices:
        return Values(tuple(map(str, action.choices)))
    if action.dest == "repo":
        return Values(folders=True)
    return _BY_METAVAR.get(str(action.metavar), FREE_TEXT)
