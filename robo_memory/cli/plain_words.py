"""Reads a plain command line without argparse, which would add a tenth to an everyday command.

It knows whole options, their values and one bare argument. Whatever else it meets, be it a
mistake or a request for help, it leaves to argparse.
"""

from collections.abc import Mapping, Sequence
from typing import Any

Settings = Mapping[str, Any]
_UNDERSTOOD = {"action", "choices", "default", "help", "metavar", "nargs", "type"}


def read(
    declared: Sequence[tuple[tuple[str, ...], Settings]], words: list[str]
) -> dict[str, Any] | None:
    """What argparse would give, or None."""
    if not _are_plain(declared):
        return None
    known = {names[0]: settings for names, settings in declared}
    found: dict[str, Any] = {_key(name): _default(settings) for name, settings in known.items()}
    bare = []
    for word in (rest := iter(words)):
        if not word.startswith("-"):
            bare.append(word)
        elif word not in known:
            return None
        elif (action := known[word].get("action")) in ("store_true", "negatable"):
            found[_key(word)] = True
        elif (value := _value(known[word], next(rest, "-"))) is None:
            return None
        else:
            found[_key(word)] = [*(found[_key(word)] or ()), value] if action else value
    for name, settings in known.items():
        if not name.startswith("-") and bare:
            found[name], bare = (bare, []) if settings["nargs"] == "*" else (bare[0], bare[1:])
    return None if bare else found


def _are_plain(declared: Sequence[tuple[tuple[str, ...], Settings]]) -> bool:
    positional = [settings for names, settings in declared if not names[0].startswith("-")]
    return (
        all(len(names) == 1 and settings.keys() <= _UNDERSTOOD for names, settings in declared)
        and sum("nargs" in settings for _, settings in declared) == len(positional) <= 1
        and all(each.get("nargs") in ("?", "*") and "choices" not in each for each in positional)
    )


def _key(name: str) -> str:
    return name.lstrip("-").replace("-", "_")


def _default(settings: Settings) -> object:
    if settings.get("nargs") == "*":
        return []
    return False if settings.get("action") == "store_true" else settings.get("default")


def _value(settings: Settings, word: str) -> object:
    if word.startswith("-") or word not in settings.get("choices", [word]):
        return None
    try:
        return settings.get("type", str)(word)
    except ValueError:
        return None
