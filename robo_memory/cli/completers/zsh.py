"""The script for zsh works from a folder of $fpath, and when it is evaluated."""

import re
from shlex import quote

from robo_memory.cli.catalog import PROGRAMS
from robo_memory.cli.completers.grammar import NOTICE, Command, Option, Values

_CHOOSING = """\
    local curcontext=$curcontext state state_descr line
    local -A opt_args
    local -a subcommands=(
{subcommands}
    )
    _arguments -C {options} ': :->name' '*:: :->rest' && return
    case $state in
        name) _describe command subcommands ;;
        rest) (( $+functions[{function}_$words[1]] )) && {function}_$words[1] ;;
    esac"""
_REGISTERING = f"""\
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _roco "$@"
else
    compdef _roco {" ".join(PROGRAMS)}
fi"""


def script(commands: list[Command]) -> str:
    heading = f"#compdef {' '.join(PROGRAMS)}\n{NOTICE}"
    return "\n\n".join([heading, *map(_function, commands), _REGISTERING])


def _function(command: Command) -> str:
    name = "_" + command.name.replace(" ", "_")
    options = [quote(spec) for option in command.options for spec in _option_specs(option)]
    if command.subcommands:
        rows = (quote(f"{word}:{summary}") for word, summary in command.subcommands.items())
        subcommands = "\n".join(f"        {row}" for row in rows)
        body = _CHOOSING.format(subcommands=subcommands, options=" ".join(options), function=name)
    else:
        body = " \\\n        ".join(["    _arguments -S", *options, *_argument_specs(command)])
    return f"{name}() {{\n{body}\n}}"


def _option_specs(option: Option) -> list[str]:
    repeats = "*" if option.repeats else ""
    explanation = "[" + re.sub(r"[\[\]\\]", r"\\\g<0>", option.help) + "]"
    if option.values is None:
        return [f"{repeats}{name}{explanation}" for name in option.names]
    spellings = [name + ("=" if name.startswith("--") else "+") for name in option.names]
    return [f"{repeats}{name}{explanation}{_offer(option.values)}" for name in spellings]


def _argument_specs(command: Command) -> list[str]:
    return [
        quote(spec) for spec in [*map(_offer, command.arguments), "*" + _offer(command.further)]
    ]


def _offer(values: Values) -> str:
    if values.files or values.folders:
        return ":path:_files" if values.files else ":folder:_path_files -/"
    return f":value:({' '.join(values.words)})"
