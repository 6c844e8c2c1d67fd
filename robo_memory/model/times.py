"""Times are UTC text of one fixed width, so they sort as they compare."""

from datetime import UTC, datetime, timedelta


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    return stamp(datetime.now(UTC))


def days_ago(days: int) -> str:
    return stamp(datetime.now(UTC) - timedelta(days=days))


def in_seconds(seconds: int) -> str:
    return stamp(datetime.now(UTC) + timedelta(seconds=seconds))


def age_in_days(time: str) -> float:
    return max(0.0, (datetime.now(UTC) - datetime.fromisoformat(time)) / timedelta(days=1))
