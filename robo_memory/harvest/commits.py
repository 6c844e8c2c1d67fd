"""This source proposes commits that explain a fix or a revert, anchored to what they changed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from posixpath import basename
from typing import NamedTuple

from robo_memory.drift.anchor_check import HOLDS, MISSING, check_at
from robo_memory.drift.targets import is_storable, line_target
from robo_memory.git.history import Hunk, Patches, is_partial, messages, ordinary_commits
from robo_memory.git.objects import FILE, Entry
from robo_memory.harvest.head import MAX_ANCHORS, METHOD, Head, anchor_on
from robo_memory.harvest.merit import diversified
from robo_memory.harvest.messages import Lesson, lesson_in
from robo_memory.model.harvest import Proposal
from robo_memory.model.progress import counting
from robo_memory.model.types import Anchor, Target
from robo_memory.syntax.kinds import language_of
from robo_memory.syntax.source import Source
from robo_memory.text.paths import is_ancillary, is_foreign, is_test, is_test_symbol

_MAX_DIFFS = 600
_MAX_BYTES_PARSED = 3_000_000
_MIN_MERIT = 0.25
_MAX_FILES, _MAX_CODE_FILES, _MAX_SYMBOLS = 30, 4, 10  # beyond them, it is no one fix
_MIN_SURVIVING = 0.5  # of the lines that it added
_DRIFTED, _ONLY_TESTS, _ON_LINES, _ON_SETTINGS, _SPREAD_OUT = 0.6, 0.5, 0.8, 0.7, 0.85

# Blank lines, comments and imports.
_INCIDENTAL = re.compile(
    rb"[\s(){}\[\],;]*$|//|/\*|\*(?:[ /]|$)|#(?:[ :]|$|include)"
    rb"|(?:import|(?:pub )?use) |using [\w.]+;|from \S+ import"
)
_POSITION = re.compile(r"\.\d+(?:\..*)?$")  # in a list of settings, where it soon changes


class _Change(NamedTuple):
    path: str
    path_now: str
    blob: str
    hunks: list[Hunk]


class _Fix(NamedTuple):
    estimate: float  # what its score is likely to be
    commit: str
    lesson: Lesson
    changes: list[_Change]


class Commits:
    def __init__(self, head: Head) -> None:
        self._head = head
        self._reader = head.reader
        self._lines_now: dict[str, frozenset[bytes]] = {}

    def units(self) -> dict[str, str]:
        repository = self._head.repository
        return {} if is_partial(repository) else dict.fromkeys(ordinary_commits(repository), METHOD)

    def proposals(self, units: Sequence[str]) -> Iterable[Proposal]:
        """Each step costs more than the one before, and is taken for fewer commits."""
        lessons = [
            (commit, lesson)
            for commit, text in counting("Reading commits", messages(self._head.repository, units))
            if (lesson := lesson_in(text)) and lesson.merit >= _MIN_MERIT
        ]
        lessons.sort(key=lambda pair: -pair[1].merit)
        with closing(Patches(self._head.repository)) as patches:
            fixes = [
                fix
                for commit, lesson in counting("Reading changes", lessons[:_MAX_DIFFS])
                if (fix := self._surviving_fix(patches, commit, lesson))
            ]
        chosen = counting("Anchoring commits", list(self._worth_parsing(fixes)))
        proposals = filter(None, map(self._proposal, chosen))
        return diversified(proposals, lambda proposal: proposal.anchors[0].target.path, 0.92)

    def _surviving_fix(self, patches: Patches, commit: str, lesson: Lesson) -> _Fix | None:
        """Return the fix if it is small, and most of the lines that it added are still there."""
        files = patches.files(commit)
        code = [p for p in files if is_storable(p) and not (is_foreign(p) or is_ancillary(p))]
        paths = [path for path in code if not is_test(path)] or code
        if len(files) > _MAX_FILES or len(paths) > _MAX_CODE_FILES:
            return None
        present = {path: now for path in paths if (now := self._path_now(path))}
        hunks = patches.hunks(commit) if present else {}
        changes = [
            _Change(path, now, files[path], hunks[files[path]])
            for path, now in present.items()
            if any(_code_lines(hunk.added + hunk.removed) for hunk in hunks.get(files[path], ()))
        ]
        survives = [
            line in self._lines_at_head(change.path_now)
            for change in changes
            for hunk in change.hunks
            for line in _code_lines(hunk.added)
        ]
        for gone in (path for path in paths if path not in present):
            added = (_code_lines(hunk.added) for hunk in hunks.get(files[gone], ()))
            survives += [False] * sum(map(len, added))
        share = sum(survives) / len(survives) if survives else 1
        if not changes or share < _MIN_SURVIVING:
            return None
        estimate = lesson.merit * (1 if share == 1 else _DRIFTED)
        return _Fix(estimate * (_ONLY_TESTS if is_test(paths[0]) else 1), commit, lesson, changes)

    def _worth_parsing(self, fixes: list[_Fix]) -> Iterator[_Fix]:
        room = _MAX_BYTES_PARSED
        parsed: set[str] = set()
        for fix in sorted(fixes, key=lambda fix: -fix.estimate):
            if room > 0:
                yield fix
            for change in fix.changes:
                now = self._head.files[change.path_now]
                room -= now.size * len({now.blob, change.blob} - parsed)
                parsed |= {now.blob, change.blob}

    def _proposal(self, fix: _Fix) -> Proposal | None:
        changes = {change.path: change for change in fix.changes}
        targets = self._targets(fix)
        if not 0 < len(targets) <= _MAX_SYMBOLS:
            return None
        anchors, states = [], []
        for target in targets[:MAX_ANCHORS]:
            if anchor := self._anchor(fix.commit, changes[target.path], target):
                seen = check_at(self._reader, anchor, anchor.target, self._head.repository.head)
                states.append(seen.state)
                anchors += [anchor] * (seen.state != MISSING)
        if not states or states[0] == MISSING:
            return None
        first = anchors[0].target
        score = fix.lesson.merit * (1 if set(states) == {HOLDS} else _DRIFTED)
        score *= _ONLY_TESTS if _is_of_a_test(first) else 1
        score *= _ON_LINES if first.kind == "lines" else 1
        score *= _ON_SETTINGS if language_of(first.path) in ("json", "toml", "yaml") else 1
        score *= _SPREAD_OUT if len(targets) > MAX_ANCHORS else 1
        statement, details = fix.lesson.statement, fix.lesson.details
        place, commit = f"commit {fix.commit[:10]}", fix.commit
        return Proposal(
            commit, place, score, "lesson", statement, None, details, (*anchors,), commit
        )

    def _targets(self, fix: _Fix) -> list[Target]:
        """List first the targets that the message names, and then those that changed most."""
        sizes: Counter[Target] = Counter()
        for change in fix.changes:
            if source := self._reader.source(change.path, change.blob):
                sizes += _changed_targets(change.path, source, change.hunks)

        def rank(target: Target) -> tuple[bool, bool, int]:
            name = target.selector.rpartition(".")[2]
            is_named = not name.islower() or "_" in name
            return (
                target.kind == "lines",
                not (is_named and name in fix.lesson.statement),
                -sizes[target],
            )

        return sorted([each for each in sizes if not _is_of_a_test(each)] or sizes, key=rank)

    def _anchor(self, commit: str, change: _Change, target: Target) -> Anchor | None:
        code = self._reader.code_in(target, Entry(FILE, change.blob))
        if code is None or code.blank:
            return None
        return anchor_on(code, commit)._replace(target=target._replace(path=change.path_now))

    def _path_now(self, path: str) -> str | None:
        """A file that is gone has probably moved, if just one other has its name."""
        if path in self._head.all_files:
            return path if path in self._head.files else None
        namesakes = self._by_name.get(basename(path), [])
        if len(namesakes) > 1:
            ending = "/" + "/".join(path.split("/")[-2:])
            namesakes = [each for each in namesakes if each.endswith(ending)]
        return namesakes[0] if len(namesakes) == 1 else None

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self._head.files:
            paths.setdefault(basename(path), []).append(path)
        return paths

    def _lines_at_head(self, path: str) -> frozenset[bytes]:
        if path not in self._lines_now:
            self._lines_now[path] = frozenset(
                map(bytes.strip, self._head.content(path).split(b"\n"))
            )
        return self._lines_now[path]


def _is_of_a_test(target: Target) -> bool:
    return is_test(target.path) or is_test_symbol(target.selector)


def _code_lines(lines: Sequence[bytes]) -> list[bytes]:
    return [line for line in lines if not _INCIDENTAL.match(line)]


def _changed_targets(path: str, source: Source, hunks: Sequence[Hunk]) -> Counter[Target]:
    """Count the changed lines of each symbol. Ranges of lines stand in where no symbol changed."""
    symbols: Counter[Target] = Counter()
    lines: Counter[Target] = Counter()
    for hunk in hunks:
        for first, last in _changed_lines(hunk):
            if name := source.name_around(first, last):
                symbols[Target("symbol", path, _POSITION.sub("", name))] += 1
            elif hunk.added:
                lines[line_target(path, hunk.line, hunk.line + len(hunk.added) - 1)] += 1
            else:
                lines[line_target(path, max(first, 1), min(last, len(source.lines)))] += 1
    return symbols or lines


def _changed_lines(hunk: Hunk) -> Iterator[tuple[int, int]]:
    added = [n for n, line in enumerate(hunk.added, hunk.line) if not _INCIDENTAL.match(line)]
    yield from ((number, number) for number in added)
    if not added and _code_lines(hunk.removed):
        yield hunk.line, hunk.line + (not hunk.added)
