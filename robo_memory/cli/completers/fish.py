"""This module writes the script for fish."""

from collections.abc import Iterator

from robo_memory.cli.catalog import PROGRAMS
from robo_memory.cli.completers.grammar import FREE_TEXT, NOTICE, Command, Option, Values

_DRIVER = """\
# Prints the command that is being typed, and how many arguments it has so far.
function __roco_place
    set -l command roco
    set -l count 0
    set -l option
    for word in (commandline -opc)[2..-1]
        if set -q option[1]
            set option
        else if test "$word" = --
            return
        else if string match -q -- '-*' $word
            contains -- $word (__roco_with_values $command); and set option $word
        else if test $count = 0; and contains -- "$command $word" (__roco_commands)
            set command "$command $word"
        else
            set count (math $count + 1)
        end
    end
    printf '%s\\n' $command $count
end

function __roco_in --argument-names command comparison count
    set -l place (__roco_place)
    test "$place[1]" = $command; or return
    test -z "$comparison"; or test $place[2] $comparison $count
end"""


def script(commands: list[Command]) -> str:
    program, *aliases = PROGRAMS
    rules = [
        f"complete -c {program} -f",
        *(f"complete -c {program} {rule}" for command in commands for rule in _rules(command)),
        *(f"complete -c {alias} --wraps {program}" for alias in aliases),
    ]
    parts = [NOTICE, _names(commands), _with_values(commands), _DRIVER, "\n".join(rules)]
    return "\n\n".join(parts)


def _names(commands: list[Command]) -> str:
    names = "".join(f" \\\n        {_quoted(command.name)}" for command in commands)
    return f"function __roco_commands\n    printf '%s\\n'{names}\nend"


def _with_values(commands: list[Command]) -> str:
    cases = "".join(
        f"        case {_quoted(command.name)}\n            printf '%s\\n' {' '.join(options)}\n"
        for command in commands
        if (options := command.options_with_values)
    )
    return f"function __roco_with_values\n    switch $argv[1]\n{cases}    end\nend"


def _rules(command: Command) -> Iterator[str]:
    within = f"__roco_in {_quoted(command.name)}"
    for name, summary in command.subcommands.items():
        yield f'-n "{within} -eq 0" -a {name} -d {_quoted(summary)}'
    for option in command.options:
        yield f'-n "{within}" {_option(option)}'
    for place, values in enumerate(command.arguments):
        if values != FREE_TEXT:
            yield f'-n "{within} -eq {place}" {_offer(values)}'
    if command.further != FREE_TEXT:
        yield f'-n "{within} -ge {len(command.arguments)}" {_offer(command.further)}'


def _option(option: Option) -> str:
    names = [f"-{'l' if name[1] == '-' else 's'} {name.lstrip('-')}" for name in option.names]
    value = [] if option.values is None else ["-r", _offer(option.values)]
    return " ".join([*names, *value, "-d", _quoted(option.help)])


def _offer(values: Values) -> str:
    if values.files:
        return "-F"
    words = "(__fish_complete_directories)" if values.folders else " ".join(values.words)
    return f"-f -a {_quoted(words)}" if words else "-f"


def _quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
