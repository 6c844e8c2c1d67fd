"""This module makes a run's parameters and metrics fit to store, share and show."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from hashlib import sha256

from robo_memory.text import secrets

Figure = str | int | float | bool | None
NOT_FINITE = ("NaN", "Infinity", "-Infinity")  # JSON has no such numbers, so they are text
_LONGEST_TEXT = 250
_MAX_NESTING = 8
# A bare `token` is left to the general rules, since `eos_token` is no credential.
_SECRET_NAME = (
    r"(?i)(?:passw(?:or)?d|passphrase|secret|credentials?|authorization"
    r"|(?:api|access|secret|private)[_-]?key|(?:api|access|auth|hf|hub)[_-]?token)$"
)


def flattened(given: Mapping[str, object]) -> dict[str, object]:
    """Turn {"a": {"b": 1}} into {"a.b": 1}."""
    return dict(_leaves(given, "", _MAX_NESTING))


def _leaves(given: Mapping[str, object], prefix: str, levels: int) -> Iterator[tuple[str, object]]:
    for key, value in given.items():
        if isinstance(value, dict) and value and levels:
            yield from _leaves(value, f"{prefix}{key}.", levels - 1)
        else:
            yield f"{prefix}{key}", value


def spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def masked(name: str, value: object) -> Figure:
    """Return the value with no credential in it. Its name may be what gives one away."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, float) and not math.isfinite(value):
        return spelled(value)
    if re.search(_SECRET_NAME, name) and not isinstance(value, float) and value != "":
        return "[redacted]"
    if isinstance(value, int | float):
        return value
    text, label = secrets.redact(spelled(value)), f"{name[-10:]}="
    return secrets.redact(label + text).removeprefix(label)


def short(text: str) -> str:
    """Mask and shorten text. A digest ends it, so that a change to its tail is still a change."""
    # JSON can spell half a character.
    text = secrets.redact(text.encode(errors="replace").decode())
    if len(text) <= _LONGEST_TEXT:
        return text
    return secrets.redact(f"{text[:_LONGEST_TEXT]}\u2026{sha256(text.encode()).hexdigest()[:8]}")


def tidied(figures: Mapping[str, object]) -> dict[str, Figure]:
    pairs = ((short(name), masked(name, figures[name])) for name in sorted(figures))
    return {name: short(value) if isinstance(value, str) else value for name, value in pairs}
