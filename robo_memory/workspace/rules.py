"""A rule must hold on the code for which somebody records, edits or confirms its memory."""

from collections.abc import Sequence

from robo_memory.drift.rule_search import RuleSearch
from robo_memory.drift.rules import broken_in, new_breaches, note_mended, refutations
from robo_memory.errors import MissingFieldError, PolicyError, ValidationError
from robo_memory.git.snapshots import Snapshot
from robo_memory.model.doubt import Refutation
from robo_memory.model.rules import Broken, Rule, rules_of, ways_out
from robo_memory.model.types import State
from robo_memory.workspace.workspace import Workspace


def check_new(workspace: Workspace, state: State, before: State | None = None) -> None:
    """Refuse the rules that are new, or cover other code than before, unless they hold on disk."""
    known = set(map(_meaning, rules_of(before.memory, before.anchors))) if before else set()
    rules = [it for it in rules_of(state.memory, state.anchors) if _meaning(it) not in known]
    if not rules:
        return
    search, disk = RuleSearch(workspace.reader, is_trial=True), workspace.repository.disk
    if any(rule.pattern == "..." for rule in rules):
        raise ValidationError("the dots stand for a pattern", "write one in their place")
    if not search.has_code(rules[0], disk):
        raise MissingFieldError(
            "a rule needs text files to cover, and this memory has none",
            "leave the rule out, or say where it applies in about",
            "about",
        )
    found = _broken(search, rules, disk)
    for rule, failure in search.failures.items():
        raise ValidationError(f"the pattern {rule.shown} {failure.reason}", failure.remedy)
    for rule, broken in found.items():
        for first in refutations(search, rule, broken):
            count = sum(len(set(lines)) for lines in broken.values())
            raise ValidationError(
                f"the rule does not hold: {first.reason}"
                + (f" ({count} places in all)" if count > 1 else ""),
                "mend the code first, or change the pattern or the paths; comments do not count",
            )


def check_confirmable(workspace: Workspace, state: State, at: Snapshot | None) -> None:
    """Refuse to vouch for code, on disk and staged or else in `at`, that breaks a rule."""
    reader, repository, number = workspace.reader, workspace.repository, state.memory.id
    search = RuleSearch(reader)
    found = _broken(search, rules_of(state.memory, state.anchors), at or repository.disk)
    for rule, broken in found.items():
        for first in refutations(search, rule, broken):
            raise _refuted(number, first, "mend the code")
    if at is None:
        store, staged = workspace.store("repo"), repository.index
        added = new_breaches(reader, store, [repository.head], staged, [number], [number])
        for first in added.get(number, ()):
            raise _refuted(number, first, "stage the mended code")


def _meaning(rule: Rule) -> tuple[object, ...]:
    return rule.kind, rule.pattern, rule.memory.about, tuple(it.target for it in rule.anchors)


def _broken(search: RuleSearch, rules: Sequence[Rule], snapshot: Snapshot) -> dict[Rule, Broken]:
    # HEAD comes first, since its result is cached and leaves little to read.
    at_head = broken_in(search, rules, search.reader.repository.head)
    found = broken_in(search, rules, snapshot)
    for rule, broken in found.items():
        if at_head.get(rule) and not broken:
            note_mended(search.reader, rule, at_head[rule])
    return found


def _refuted(number: int, breach: Refutation, advice: str) -> PolicyError:
    return PolicyError(
        f"memory {number} cannot be confirmed while its rule refutes it: {breach.reason}",
        f"{advice}, {ways_out(number, str(breach.rule), breach.other_patterns)}",
    )
