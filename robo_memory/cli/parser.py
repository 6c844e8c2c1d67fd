"""Builds the parser of just the command that runs, and the options that commands share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Collection
from types import ModuleType

from robo_memory.cli.catalog import SUMMARIES
from robo_memory.cli.console import Console
from robo_memory.errors import UsageError, ValidationError
from robo_memory.lean import NoReturn
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import CONFIDENCES, SCOPES, STATUSES, TYPES
from robo_memory.sdk.client import RoboCortex

Arguments = argparse.Namespace
# Our messages are in English, and searching for a translation of argparse's own takes 3 ms.
vars(argparse)["_"] = str


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # Left to find the width itself, argparse imports shutil and three compressors.
        super().__init__(prog, width=96, max_help_position=32)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str) -> None:
        super().__init__(
            prog, description=description, formatter_class=_Formatter, allow_abbrev=False
        )
        self.actions: dict[str, Parser] = {}
        self._chooser: argparse._SubParsersAction[Parser] | None = None

    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"see `{self.prog} --help`")

    def action(self, name: str, summary: str) -> Parser:
        """A command within this one, such as `evidence add`."""
        self._chooser = self._chooser or self.add_subparsers(
            dest="action", metavar="ACTION", prog=self.prog, parser_class=_Action
        )
        self.actions[name] = self._chooser.add_parser(name, help=summary, description=summary)
        return self.actions[name]

    def option(self, *names: str, help: str, metavar: str, **more: object) -> None:
        self.add_argument(*names, help=help, metavar=metavar, **more)  # type: ignore[arg-type]

    def flag(self, *names: str, help: str) -> None:
        self.add_argument(*names, action="store_true", help=help)

    def choice(
        self, name: str, choices: Collection[str], help: str, default: str | None = None
    ) -> None:
        listed = f"{help}: {', '.join(choices)}" + (f" (default: {default})" if default else "")
        metavar = name.lstrip("-").upper()
        self.add_argument(
            name, choices=list(choices), default=default, metavar=metavar, help=listed
        )

    def memory_id(self, name: str = "id") -> None:
        self.add_argument(
            name, metavar=name.upper(), help="a memory's number, or a prefix of its uid"
        )

    def scope(self) -> None:
        self.choice("--scope", SCOPES, "look only in this store")

    def timeout(self) -> None:
        self.option(
            "--timeout",
            metavar="SECONDS",
            type=int,
            default=600,
            help="a command's time limit (600)",
        )

    def filters(self) -> None:
        self.scope()
        self.option("--type", metavar="TYPE", help="only memories of this type")
        self.option("--status", metavar="STATUS", help=f"only this status: {', '.join(STATUSES)}")
        self.option("--tag", metavar="TAG", action="append", help="only with this tag (repeats)")

    def memory_fields(self) -> None:
        self.option("--statement", metavar="TEXT", help="the memory itself, up to 500 characters")
        self.choice("--type", TYPES, "the kind of memory")
        self.choice("--confidence", CONFIDENCES, "how sure you are")
        self.option("--why", metavar="TEXT", help="why it matters, up to 300 characters")
        self.option(
            "--assumptions",
            metavar="TEXT",
            help="when a global memory applies, separated by commas",
        )
        self.option("--tag", metavar="TAG", action="append", help="a tag (repeats)")
        self.option("--importance", metavar="1-10", help="how much it matters")
        self.option("--details", metavar="TEXT", help="up to 64 KiB more; - reads standard input")
        self.add_argument("--private", action=argparse.BooleanOptionalAction, help="never share it")

    def allow_secret(self) -> None:
        self.flag("--allow-secret", help="accept text that looks like a credential")

    def common(self, *, writes: bool = False, json: bool = True) -> None:
        if writes:
            self.option("--actor", metavar="NAME", help="who does this (default: git's user.name)")
            self.allow_secret()
        self.option("--repo", metavar="PATH", help="a folder of the repository (default: this one)")
        if json:
            self.flag("--json", help="print the result as one line of JSON")


class _Action(Parser):
    def __init__(self, prog: str, description: str, **_from_argparse: object) -> None:
        super().__init__(prog, description)


def load(program: str, name: str) -> tuple[ModuleType, Parser]:
    module_name = "import_" if name == "import" else name
    module = __import__(f"robo_memory.cli.commands.{module_name}", fromlist=["run"])
    parser = Parser(f"{program} {name}", SUMMARIES[name])
    module.add_arguments(parser)
    return module, parser


def run_command(program: str, name: str, words: list[str]) -> int:
    module, parser = load(program, name)
    try:
        arguments = _parse(parser, words)
    except SystemExit:  # after --help
        return 0
    given = vars(arguments)
    console = Console(as_json=given.get("json") or given.get("format") == "json")
    cortex = RoboCortex(given.get("repo"), actor=given.get("actor"), on_warning=console.warn)
    if given.get("allow_secret"):
        from robo_memory.model import secrets

        secrets.allowed.set(True)
    if sys.stderr and sys.stderr.isatty():
        from robo_memory.cli.progress import Progress
        from robo_memory.model.progress import listener

        listener.set(Progress())
    return module.run(arguments, cortex, console) or 0


def _parse(parser: Parser, words: list[str]) -> Arguments:
    if parser.actions:
        # What follows `--` in `evidence run` belongs to another program.
        cut = words.index("--") if words[:1] == ["run"] and "--" in words else len(words)
        arguments = parser.parse_args(words[:cut], Arguments(command_line=words[cut + 1 :]))
        if arguments.action is None:
            raise ValidationError(
                f"`{parser.prog}` needs an action", f"use one of: {', '.join(parser.actions)}"
            )
        return arguments
    arguments, unplaced = parser.parse_known_args(words)
    return parser.parse_intermixed_args(words) if unplaced else arguments


def one_of(name: str, positional: str | None, option: str | None) -> str | None:
    """Text that can be given bare or after its flag."""
    if positional is not None and option is not None:
        raise UsageError(
            f"the {name} is given twice", f"put it in quotes, with or without --{name}"
        )
    return option if positional is None else positional


def standard_input() -> bytes:
    from robo_memory.model.decoding import read_bounded

    return read_bounded(sys.stdin.buffer, "the input") if sys.stdin else b""


def memory_fields(arguments: Arguments) -> Json:
    """The options of `Parser.memory_fields` that were given, by their names in the SDK."""
    details = arguments.details
    if details == "-":
        from robo_memory.model.decoding import decode

        details = decode(standard_input(), "the input")
    found = {
        "statement": arguments.statement,
        "type": arguments.type,
        "confidence": arguments.confidence,
        "why_it_matters": arguments.why,
        "assumptions": arguments.assumptions,
        "tags": arguments.tag,
        "importance": arguments.importance,
        "details": details,
        "private": arguments.private,
    }
    return {name: value for name, value in found.items() if value is not None}
