"""This module finds the code that a rule covers, and the lines of it that break the rule."""

from collections.abc import Collection, Iterable, Mapping

from robo_memory.config import FOLDER
from robo_memory.drift import patterns
from robo_memory.drift.anchor_check import MISSING, check_anchor
from robo_memory.drift.reader import Reader, line_numbers
from robo_memory.drift.targets import covers, files_of
from robo_memory.git.objects import SUBMODULE, SYMLINK
from robo_memory.git.snapshots import Snapshot
from robo_memory.model.doubt import Refutation
from robo_memory.model.rules import Broken, Passage, Rule, quoted
from robo_memory.model.times import now
from robo_memory.model.types import Target
from robo_memory.syntax.comments import without_comments
from robo_memory.syntax.kinds import language_of
from robo_memory.text import secrets
from robo_memory.text.decoding import to_text

_MOST_MATCHES = {"forbid": 10_000, "require": 1}


class RuleSearch:
    def __init__(self, reader: Reader, *, is_trial: bool = False) -> None:
        """A trial runs even the patterns that cannot match, to show that they are fit to run."""
        self.reader, self._is_trial = reader, is_trial
        self._lines: dict[str, list[str]] = {}
        self.failures: dict[Rule, patterns.Failure] = {}

    def targets(self, rule: Rule, snapshot: Snapshot) -> tuple[Target, ...]:
        found = list(map(Target.of_place, rule.memory.about))
        for anchor in rule.anchors:
            if not anchor.target.selector and self.reader.blob(anchor.target, snapshot):
                found.append(anchor.target)
            elif (seen := check_anchor(self.reader, anchor, snapshot)).state != MISSING:
                found.append(seen.target)
        return tuple(found)

    def passages(
        self, targets: Iterable[Target], snapshot: Snapshot, among: Collection[str] | None = None
    ) -> list[Passage]:
        found: dict[str, Passage] = {}
        # Whole files come last, and replace their parts.
        for target in sorted(targets, key=lambda target: not target.selector):
            for path in _paths(target, snapshot, among):
                entry = snapshot.entry(path)
                if not entry or entry.mode in (SYMLINK, SUBMODULE) or path.startswith(f"{FOLDER}/"):
                    continue
                if not target.selector:
                    found[path] = Passage(path, entry.blob, ())
                elif code := self.reader.code_in(target, entry):
                    earlier = found[path].spans if path in found else ()
                    found[path] = Passage(path, entry.blob, earlier + code.spans)
        return sorted(found.values())

    def has_code(self, rule: Rule, snapshot: Snapshot) -> bool:
        passages = self.passages(self.targets(rule, snapshot), snapshot)
        return any(self._text(passage) is not None for passage in passages)

    def _was_stopped(self, rule: Rule) -> bool:
        return self.reader.recall(_stop_key(rule)) == now()[:10]

    def broken(self, wanted: Mapping[Rule, list[Passage]]) -> dict[Rule, Broken]:
        """Test all the rules in one go. Those that cannot be tested go into `failures` instead."""
        passages = list(dict.fromkeys(each for own in wanted.values() for each in own))
        self.reader.repository.objects.expect(each.blob for each in passages)
        texts = {each: text for each in passages if (text := self._code(each)) is not None}
        due = {rule: self._worth_searching(rule, wanted[rule], texts) for rule in wanted}
        found: dict[Rule, Broken] = {rule: {} for rule in due if not due[rule]}
        self.failures |= {it: patterns.STOPPED for it in due if due[it] and self._was_stopped(it)}
        due = {rule: own for rule, own in due.items() if own and rule not in self.failures}
        passages = list(dict.fromkeys(each for own in due.values() for each in own))
        places = {each: n for n, each in enumerate(passages)}
        jobs = [
            patterns.Job(rule.pattern, [places[each] for each in own], _MOST_MATCHES[rule.kind])
            for rule, own in due.items()
        ]
        answers = patterns.search([texts[each] for each in passages], jobs)
        for rule, job, answer in zip(due, jobs, answers, strict=True):
            if isinstance(answer, patterns.Failure):
                self.failures[rule] = answer
                if answer is patterns.STOPPED:
                    # Only for today, since a busy machine may have been the cause.
                    self.reader.remember(_stop_key(rule), now()[:10])
                continue
            if rule.kind == "require":
                answer = {n: [0] for n in job.texts if n not in answer}
            found[rule] = {passages[n]: _numbered(passages[n], answer[n]) for n in answer}
        return found

    def _worth_searching(
        self, rule: Rule, passages: list[Passage], texts: Mapping[Passage, str]
    ) -> list[Passage]:
        passages = [each for each in passages if each in texts]
        if self._is_trial or rule.kind == "require" or not passages:
            return passages
        clues = patterns.clues(rule.pattern)
        return [each for each in passages if any(clue in texts[each] for clue in clues)]

    def lines(self, passage: Passage) -> list[str]:
        """Return all the lines of the passage's file, fit for showing."""
        if passage.blob not in self._lines:
            self._lines[passage.blob] = secrets.redact(self._text(passage) or "").split("\n")
        return self._lines[passage.blob]

    def distinct_lines(self, passage: Passage) -> set[str]:
        lines = self.lines(passage)
        chosen = [lines[n - 1] for n in line_numbers(passage.spans)] or lines
        return {line.strip() for line in chosen} - {""}

    def refutation(self, rule: Rule, passage: Passage, line: int) -> Refutation:
        place = f"{passage.path}:{line}"
        if rule.kind == "forbid":
            code = quoted(self.lines(passage)[line - 1].strip())
            reason = f"{place} has {code}, and the rule forbids {rule.shown}"
        else:
            place = place if passage.spans else passage.path
            reason = f"{place} lacks {rule.shown}, which the rule requires"
        found = Refutation("rule", rule.pattern, reason, passage.path, line)
        return found._replace(rule=rule.kind, other_patterns=rule.other_patterns)

    def _text(self, passage: Passage) -> str | None:
        content = self.reader.repository.objects.read(passage.blob)
        text = None if content is None else to_text(content, "replace")
        return None if text is None or "\0" in text else text.replace("\r\n", "\n")

    def _code(self, passage: Passage) -> str | None:
        if (text := self._text(passage)) is None:
            return None
        code = without_comments(text, language_of(passage.path))
        if passage.spans:
            lines = code.split("\n")
            code = "".join(f"{lines[n - 1]}\n" for n in line_numbers(passage.spans))
        return code


def _paths(target: Target, snapshot: Snapshot, among: Collection[str] | None) -> Iterable[str]:
    if not target.spans_files:
        return [target.path] if among is None or target.path in among else []
    if among is None:
        return files_of(target, snapshot)
    return [path for path in among if covers(target, path)]


def _numbered(passage: Passage, lines: list[int]) -> list[int]:
    numbers = line_numbers(passage.spans)
    return [numbers[min(line, len(numbers) - 1)] if numbers else line + 1 for line in lines]


def _stop_key(rule: Rule) -> tuple[object, ...]:
    return "stopped", rule.memory.uid, rule.memory.about, rule.pattern
