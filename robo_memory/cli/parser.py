"""Declares the options of just the command that runs, and those that commands share."""

from __future__ import annotations

import sys
from collections.abc import Collection
from types import ModuleType, SimpleNamespace

from robo_memory.cli import plain_words
from robo_memory.cli.catalog import SUMMARIES
from robo_memory.cli.console import Console, show_progress
from robo_memory.errors import UsageError
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import CONFIDENCES, EVIDENCE_WEIGHT, SCOPES, STATUSES, TYPES
from robo_memory.sdk.client import RoboCortex

Arguments = SimpleNamespace
_HELP = ("-h", "--help")


class Parser:
    def __init__(self, prog: str, description: str) -> None:
        self.prog, self.description = prog, description
        self.usage: str | None = None
        self.epilog: str | None = None
        self.usual_action: str | None = None
        self.arguments: list[tuple[tuple[str, ...], Json]] = []
        self.actions: dict[str, Parser] = {}

    def add_argument(self, *names: str, **settings: object) -> None:
        """The settings are argparse's."""
        self.arguments.append((names, settings))

    def read(self, words: list[str]) -> Arguments:
        if self.usual_action and all(word[:1] == "-" and word not in _HELP for word in words[:1]):
            words = [self.usual_action, *words]
        if not self.actions and (plain := plain_words.read(self.arguments, words)) is not None:
            return Arguments(**plain)
        from robo_memory.cli.argparsing import FullParser

        return FullParser(self).read(words)

    def action(self, name: str, summary: str) -> Parser:
        """A command within this one, such as `evidence add`."""
        self.actions[name] = Parser(f"{self.prog} {name}", summary)
        return self.actions[name]

    def option(self, *names: str, help: str, metavar: str, **more: object) -> None:
        self.add_argument(*names, help=help, metavar=metavar, **more)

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
        self.add_argument("--private", action="negatable", help="never share it")

    def allow_secret(self) -> None:
        self.flag("--allow-secret", help="accept text that looks like a credential")

    def evidence_fields(self) -> None:
        self.choice("--kind", EVIDENCE_WEIGHT, "what it is")
        self.option("--description", metavar="TEXT", help="what it shows, up to 500 characters")
        self.option(
            "--command", metavar="TEXT", help="how to see it again (kept as text, never run)"
        )
        self.option(
            "--expected",
            dest="expected_outcome",
            metavar="TEXT",
            help="what that command should give",
        )
        self.option(
            "--ref",
            metavar="REF",
            help="a commit, a file, a URL, pr:N, issue:N, run:N or a run's id",
        )

    def evidence_run(self) -> None:
        self.usage = "%(prog)s ID [options] -- COMMAND..."
        self.epilog = "There is no shell. It exits 1 if the command fails."
        self.option("--description", metavar="TEXT", help="what the command shows")
        self.timeout()

    def session(self, help: str) -> None:
        self.option("--session", metavar="NAME", help=help)

    def expected_revision(self) -> None:
        self.option("--expected-revision", metavar="N", help="refuse if it has changed since")

    def operation_id(self) -> None:
        self.option("--operation-id", metavar="ID", help="repeating it gives the first result")

    def actor(self) -> None:
        self.option("--actor", metavar="NAME", help="who does this (default: git's user.name)")

    def common(self, *, writes: bool = False, json: bool = True) -> None:
        if writes:
            self.actor()
            self.operation_id()
            self.allow_secret()
        self.option("--repo", metavar="PATH", help="a folder of the repository (default: this one)")
        if json:
            self.flag("--json", help="print the result as one line of JSON")


def load(program: str, name: str) -> tuple[ModuleType, Parser]:
    module_name = "import_" if name == "import" else name
    module = __import__(f"robo_memory.cli.commands.{module_name}", fromlist=["run"])
    parser = Parser(f"{program} {name}", SUMMARIES[name])
    module.add_arguments(parser)
    return module, parser


def run_command(program: str, name: str, words: list[str]) -> int:
    module, parser = load(program, name)
    try:
        arguments = parser.read(words)
    except SystemExit:  # after --help
        return 0
    given = vars(arguments)
    console = Console(as_json=given.get("json") or given.get("format") == "json")
    cortex = RoboCortex(given.get("repo"), actor=given.get("actor"), on_warning=console.warn)
    if given.get("allow_secret"):
        from robo_memory.text import secrets

        secrets.allowed.set(True)
    show_progress()
    return module.run(arguments, cortex, console) or 0


def one_of(name: str, positional: str | None, option: str | None) -> str | None:
    """Text that can be given bare or after its flag."""
    if positional is not None and option is not None:
        raise UsageError(
            f"the {name} is given twice", f"put it in quotes, with or without --{name}"
        )
    return option if positional is None else positional


def standard_input() -> bytes:
    from robo_memory.text.decoding import read_bounded

    return read_bounded(sys.stdin.buffer, "the input") if sys.stdin else b""


def text_or_input(text: str | None) -> str | None:
    if text != "-":
        return text
    from robo_memory.text.decoding import decode

    return decode(standard_input(), "the input")


def memory_fields(arguments: Arguments) -> Json:
    """The options of `Parser.memory_fields` that were given, by their names in the SDK."""
    found = {
        "statement": arguments.statement,
        "type": arguments.type,
        "confidence": arguments.confidence,
        "why_it_matters": arguments.why,
        "assumptions": arguments.assumptions,
        "tags": arguments.tag,
        "importance": arguments.importance,
        "details": text_or_input(arguments.details),
        "private": arguments.private,
    }
    return {name: value for name, value in found.items() if value is not None}
