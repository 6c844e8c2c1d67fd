"""Reads times as other programs and people spell them. One without a zone is in UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from robo_memory.errors import ValidationError
from robo_memory.model.times import stamp
from robo_memory.text import secrets

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_EPOCH = r"(\d{9,10}(?:\.\d+)?)|(\d{12,13})"
_CLOCK = r"[T ,]+(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)? ?([AP]M)? ?(Z|[+-]\d\d(?::?\d\d)?)?$"
_WEEKDAY = r"^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*"
_REMEDY = "write it as 2025-01-31T09:30:00Z"


def read_time(name: str, value: object) -> str | None:
    text = "" if value is None else " ".join(str(value).upper().split())
    if not text:
        return None
    with suppress(ValueError, OverflowError, OSError):
        moment = _moment(name, text)
        return stamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    raise ValidationError(f"{name} is not a time: {secrets.redact(str(value))[:40]!r}", _REMEDY)


def _moment(name: str, text: str) -> datetime:
    if "-" not in text and (epoch := re.fullmatch(_EPOCH, text)):
        return datetime.fromtimestamp(float(epoch[1] or int(epoch[2]) / 1000), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    text = re.sub(r" ?(?:UTC|GMT)$", "Z", text)
    clock = re.search(_CLOCK, text)
    year, month, day = _date(name, text[: clock.start()] if clock else text)
    return datetime.fromisoformat(f"{year}-{month:02}-{day:02}T{_time(clock) if clock else '00'}")


def _time(clock: re.Match[str]) -> str:
    hour, minute, seconds, half, zone = clock.groups("")
    hours = int(hour) % 12 + 12 * (half == "PM") if half else int(hour)
    return f"{hours:02}:{minute}{seconds}{zone}"


def _date(name: str, text: str) -> tuple[int, int, int]:
    bare = re.sub(rf"{_WEEKDAY}|(?<=\d)(?:ST|ND|RD|TH)", "", text)
    parts = re.findall(r"\d+|[^\W\d]+", bare)
    is_year_first = bool(parts) and len(parts[0]) == 4 and parts[0].isdecimal()
    year, first, second = parts if is_year_first else parts[-1:] + parts[:-1]
    if len(year) != 4:
        raise ValueError(year)
    if first.isalpha() or second.isalpha():
        month, day = (first, second) if first.isalpha() else (second, first)
        return int(year), _MONTHS.index(month[:3].lower()) + 1, int(day)
    if is_year_first or int(second) > 12 or int(first) == int(second):
        return int(year), int(first), int(second)
    if int(first) > 12:
        return int(year), int(second), int(first)
    raise ValidationError(f"{name} could have the day or the month first: {text!r}", _REMEDY)
