"""The script for bash keeps to what 3.2, the version in macOS, has."""

from collections.abc import Iterator
from shlex import quote

from robo_memory.cli.catalog import PROGRAMS
from robo_memory.cli.completers.grammar import FREE_TEXT, NOTICE, Command, Values

_DRIVER = """\
_roco_offer() {
    COMPREPLY=($(compgen -W "$1" -- "$current"))
}

# Bash cuts words at = and :, which are part of --type=fact and a.py::name.
_roco_join_words() {
    local word glued=
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if [[ ${#words[@]} -gt 0 && ( $word =~ ^[=:]+$ || ( $glued && $word ) ) ]]; then
            words[${#words[@]}-1]+=$word
        else
            words+=("$word")
        fi
        [[ $word =~ ^[=:]+$ ]] && glued=yes || glued=
    done
}

_roco() {
    local command=roco subcommands options with_values option= count=0 words=() word current
    COMPREPLY=()
    _roco_join_words
    current=${words[${#words[@]}-1]}
    _roco_describe "$command"
    for word in "${words[@]:0:${#words[@]}-1}"; do
        if [[ $option ]]; then
            option=
        elif [[ $word == -- ]]; then
            return
        elif [[ $word == -* ]]; then
            [[ " $with_values " == *" $word "* ]] && option=$word
        elif [[ $count == 0 && " $subcommands " == *" $word "* ]]; then
            command+=" $word"
            _roco_describe "$command"
        else
            count=$((count + 1))
        fi
    done
    if [[ ! $option && $current == --*=* ]]; then
        option=${current%%=*} current=${current#*=}
    fi
    compopt +o default 2>/dev/null
    if [[ ! $option && $current == -* ]]; then
        _roco_offer "$options"
    else
        _roco_values "$command ${option:-#$count}"
    fi
    return 0
}"""


def script(commands: list[Command]) -> str:
    parts = [
        NOTICE,
        _switch("_roco_describe", [_description(command) for command in commands]),
        _switch("_roco_values", [case for command in commands for case in _value_cases(command)]),
        _DRIVER,
        f"complete -o default -F _roco {' '.join(PROGRAMS)}",
    ]
    return "\n\n".join(parts)


def _switch(name: str, cases: list[str]) -> str:
    lines = [f"{name}() {{", "    case $1 in", *(f"        {case} ;;" for case in cases)]
    return "\n".join([*lines, "    esac", "}"])


def _description(command: Command) -> str:
    lists = {
        "subcommands": list(command.subcommands),
        "options": [name for option in command.options for name in option.names],
        "with_values": command.options_with_values,
    }
    settings = (f"\n            {name}={quote(' '.join(words))}" for name, words in lists.items())
    return f"{quote(command.name)}){''.join(settings)}"


def _value_cases(command: Command) -> Iterator[str]:
    for option in command.options:
        if option.values and option.values != FREE_TEXT:
            patterns = " | ".join(quote(f"{command.name} {name}") for name in option.names)
            yield f"{patterns}) {_offer(option.values)}"
    arguments = [Values(tuple(command.subcommands))] if command.subcommands else command.arguments
    for place, values in enumerate(arguments):
        if values != FREE_TEXT or command.further != FREE_TEXT:
            yield f"'{command.name} #{place}') {_offer(values)}"
    if command.further != FREE_TEXT:
        yield f"'{command.name} #'*) {_offer(command.further)}"


def _offer(values: Values) -> str:
    # Readline knows best how to quote a file's name.
    if values.files or values.folders:
        return f"compopt -o {'default' if values.files else 'dirnames'} 2>/dev/null"
    return f"_roco_offer {quote(' '.join(values.words))}"
