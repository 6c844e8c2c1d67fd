"""These functions write the text that an agent reads."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from robo_memory.errors import NotAGitRepoError, RoboCortexError
from robo_memory.text import secrets

_NAME_THE_REPOSITORY = (
    "pass the repository's absolute path as `repo`, or start the server with --repo PATH"
)


def result(value: Mapping[str, Any], warnings: Sequence[str]) -> str:
    """An agent never sees standard error, so warnings go into the result."""
    if warnings:
        value = {**value, "meta": value.get("meta", {}) | {"warnings": list(warnings)}}
    return _visible(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def page(text: str, warnings: Sequence[str]) -> str:
    lines = [text, *(f"warning: {_visible(warning)}" for warning in warnings)]
    return "\n".join(filter(None, lines))


def failure(error: RoboCortexError, warnings: Sequence[str] = ()) -> str:
    hint = _NAME_THE_REPOSITORY if isinstance(error, NotAGitRepoError) else error.hint
    lines = [f"{error.code}: {error.message}", *([f"hint: {hint}"] if hint else [])]
    return page("\n".join(_visible(secrets.redact(line)) for line in lines), warnings)


def quoted(given: object) -> str:
    """Make something that the client sent fit to be repeated in an error."""
    return secrets.redact(ascii(given)[:1000])[:80]


def _visible(text: str) -> str:
    """Escape only what cannot be seen, since escaping all of a script costs many tokens."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)
