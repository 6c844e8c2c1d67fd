"""The agents' formats are their own and change often, so a value may be of any shape."""

import json
import os
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime

from robo_memory.model.times import stamp
from robo_memory.model.types import Json
from robo_memory.text.decoding import to_text


def decoded(data: bytes) -> Json:
    try:
        return as_object(json.loads(to_text(data, "replace")))
    except (ValueError, RecursionError):
        return {}


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def texts_in(content: object, kinds: Collection[str]) -> list[str]:
    """Content is a string, or a list of blocks of which only some kinds are speech."""
    if not isinstance(content, list):
        return [content] if isinstance(content, str) else []
    blocks = (each for each in map(as_object, content) if str(each.get("type")) in kinds)
    return [each["text"] for each in blocks if isinstance(each.get("text"), str)]


def time_of(value: object) -> str | None:
    """From ISO 8601, or from milliseconds since 1970."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            return stamp(datetime.fromisoformat(value))
        if isinstance(value, int | float):
            return stamp(datetime.fromtimestamp(value / 1000, UTC))
    return None


def folder_from(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))
