"""This module makes what another tool stored pass this one's checks, and notes each change."""

from collections.abc import Collection, Iterable

from robo_memory.errors import ValidationError
from robo_memory.exchange.parsing import checked_fields, read_time
from robo_memory.model import fields
from robo_memory.model.fields import MAX_BYTES, MAX_CHARACTERS, MAX_TAGS
from robo_memory.model.figures import flattened, masked, spelled
from robo_memory.model.types import Json
from robo_memory.model.vocabulary import Scope
from robo_memory.text import secrets

_NO_ASSUMPTIONS = "unstated"


class FieldCoercer:
    """A coercer serves one memory. What has no place in its own field goes into its details."""

    def __init__(self) -> None:
        self.changes: list[str] = []
        self._extra_details: list[str] = []

    def text(self, name: str, value: object) -> str | None:
        given = "" if value is None else str(value).replace("\0", "\ufffd")
        given = given.encode(errors="replace").decode()  # JSON can spell half a character.
        safe = secrets.redact(given)
        if safe != given:
            self.changes.append(f"a credential in its {name} was masked")
        fitted = _shortened(name, safe)
        if fitted != safe:
            self.changes.append(f"its {name} was shortened")
        return fields.text(name, fitted)

    def required_text(self, name: str, value: object) -> str:
        text = self.text(name, value) or ""
        return text if text.strip(".\u2026") else f"(no {name}){text[:100]}"

    def choice(self, name: str, value: object, choices: Collection[str], default: str) -> str:
        try:
            return fields.choice(name, value, choices)
        except ValidationError:
            self.set_aside(f"unknown {name}", value)
            return default

    def time(self, name: str, value: object) -> str | None:
        try:
            return read_time(name, value)
        except ValidationError:
            self.set_aside(f"unreadable {name}", value)
            return None

    def tags(self, given: Iterable[object]) -> list[str]:
        parts = [part for each in given for part in str(each).lower().split(",")]
        tags = list(dict.fromkeys(tag for part in parts if (tag := self.text("tag", part))))
        if spare := tags[MAX_TAGS:]:
            self.set_aside("surplus of tags", ", ".join(spare))
        return tags[:MAX_TAGS]

    def set_aside(self, what: str, value: object) -> None:
        self.changes.append(f"its {what} went into its details")
        self._extra_details.append(f"{what}: {value}")

    def fields(self, scope: Scope, given: Json) -> Json:
        """Return the checked fields. Call it last, since it gathers what was set aside."""
        assumptions = self.text("assumptions", given.get("assumptions"))
        if scope == "repo" and assumptions:
            self.set_aside("list of assumptions", assumptions)
            assumptions = None
        elif scope == "global" and not assumptions:
            self.changes.append("it has no assumptions; give some with `roco edit`")
            assumptions = _NO_ASSUMPTIONS
        details = "\n\n".join(filter(None, [given.get("details"), *self._extra_details]))
        texts = {
            "statement": self.required_text("statement", given.get("statement")),
            "why_it_matters": self.text("why_it_matters", given.get("why_it_matters")),
            "assumptions": assumptions,
            "details": self.text("details", details),
        }
        return checked_fields(given | texts)


def _shortened(name: str, text: str) -> str:
    if name in MAX_BYTES:
        return text.encode()[: MAX_BYTES[name]].decode(errors="ignore")
    most = MAX_CHARACTERS[name]
    return text if len(text.strip()) <= most else text.strip()[: most - 1] + "\u2026"


def titled(title: object, body: object) -> Json:
    """Return the statement and details of a note that has a title and a body of any length."""
    heading, text = str(title or "").strip(), str(body or "").strip()
    whole = ": ".join(filter(None, dict.fromkeys([heading, text])))
    # A credential that was cut in two would no longer be recognised.
    statement = _shortened("statement", " ".join(secrets.redact(whole).split()))
    return {"statement": statement, "details": None if statement == whole else whole}


def figures_as_text(figures: Json, separator: str) -> str:
    flat = flattened(figures)
    pairs = (f"{name}={spelled(masked(name, flat[name]))}" for name in sorted(flat))
    return separator.join(pairs)
