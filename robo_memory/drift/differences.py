"""What became of anchored code since it was verified, for a person to read."""

from typing import NamedTuple

from robo_memory.drift import textdiff
from robo_memory.drift.contradictions import contradictions
from robo_memory.drift.reader import Reader
from robo_memory.drift.sighting import Sighting
from robo_memory.drift.targets import files_of
from robo_memory.git.objects import Entry
from robo_memory.git.snapshots import Snapshot
from robo_memory.model import secrets
from robo_memory.model.types import Anchor, Target

_MOST_VERSIONS_COMPARED = 5
_MOST_FILES = 20
_MOST_LINES = 200
_WIDEST_LINE = 200


class Difference(NamedTuple):
    diff: list[str]
    contradictions: list[str]


def difference(
    reader: Reader, anchor: Anchor, seen: Sighting, snapshot: Snapshot, statement: str
) -> Difference:
    if anchor.target.spans_files:
        old, new = _files_that_differ(reader, anchor, seen.target, snapshot)
    else:
        new = _masked(reader.lines(seen.code)) if seen.code else []
        # Several branches may each have had a review. The nearest version is the one meant.
        recent = reversed(anchor.versions[-_MOST_VERSIONS_COMPARED:])
        verified = [lines for each in recent if (lines := _masked(reader.verified_lines(each)))]
        old = min(verified, key=lambda lines: len(set(lines) ^ set(new)), default=[])
        if not old:
            return Difference([], [])
    diff = [_cut(line) for line in textdiff.unified(old, new)]
    if len(diff) > _MOST_LINES:
        diff[_MOST_LINES:] = [f"{textdiff.GAP} and {len(diff) - _MOST_LINES} more lines"]
    return Difference(diff, contradictions(statement, old, new))


def _files_that_differ(
    reader: Reader, anchor: Anchor, now: Target, snapshot: Snapshot
) -> tuple[list[str], list[str]]:
    latest = anchor.versions[-1]
    origin = reader.repository.tree(latest.commit)
    if origin is None:
        return [], []
    before, after = _by_name(latest.target, origin), _by_name(now, snapshot)
    changed = sorted({name for name, _ in before.items() ^ after.items()})[:_MOST_FILES]

    def text(files: dict[str, Entry]) -> list[str]:
        return [
            f"{name}: {line}"
            for name in changed
            if name in files and (code := reader.code_in(Target("file", name), files[name]))
            for line in _masked(reader.lines(code)) or [code.blob]
        ]

    return text(before), text(after)


def _by_name(target: Target, snapshot: Snapshot) -> dict[str, Entry]:
    return {
        path.removeprefix(target.path): entry for path, entry in files_of(target, snapshot).items()
    }


def _masked(lines: list[str]) -> list[str]:
    return secrets.redact("\n".join(lines)).split("\n") if lines else []


def _cut(line: str) -> str:
    return line if len(line) <= _WIDEST_LINE else line[:_WIDEST_LINE] + textdiff.GAP
