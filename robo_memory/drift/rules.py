"""This module tests memories' rules on code."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from robo_memory.drift.about import with_rules_over
from robo_memory.drift.reader import Reader
from robo_memory.drift.targets import covers_any
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.doubt import Refutation, Refutations
from robo_memory.model.rules import UNTESTED, Broken, Passage, Rule, rules_of, ways_out
from robo_memory.model.types import Memory, Target
from robo_memory.store.store import Store

if TYPE_CHECKING:
    from robo_memory.drift.rule_search import RuleSearch

_REVISION = 1  # of what counts as a breach, on which the cache is keyed
_MAX_NAMED = 20  # breaches of one rule
_MIN_LIKENESS = 0.5  # git's own default for a rename


def breaches(
    reader: Reader, store: Store, snapshot: Snapshot, among: Collection[int] | None
) -> Refutations:
    """Return the breaches of the rules of these live memories, or of all."""
    if not (rules := _rules(store, store.memories.with_rules(among))):
        return {}
    search = _search(reader)
    found = broken_in(search, rules, snapshot)
    # Like a fingerprint of uncommitted code, a rule holds while the fix that it saw is waiting.
    mended = [rule for rule in found if found[rule] and _was_mended(reader, rule, found[rule])]
    for waiting in (reader.repository.disk, reader.repository.index) if mended else ():
        found |= {rule: {} for rule, it in broken_in(search, mended, waiting).items() if not it}
    return _reported(search, store, found)


def new_breaches(
    reader: Reader,
    store: Store,
    parents: Sequence[Tree],
    after: Snapshot,
    with_changed_anchors: Collection[int],
    among: Collection[int] | None = None,
) -> Refutations:
    """Return the breaches that `after` has and no parent had, of these memories or of all."""
    reached = with_rules_over(reader, store, parents[0], after, among)
    ruled = store.memories.with_rules({*reached, *with_changed_anchors})
    rules = _rules(store, [it for it in ruled if it.id in reached or not it.about])
    if not rules:
        return {}
    search = _search(reader)

    def broken(rules: Iterable[Rule], snapshot: Snapshot, parent: Tree) -> dict[Rule, Broken]:
        changed = reader.changes(after, parent)
        passages = cache(lambda targets: search.passages(targets, snapshot, changed))
        return search.broken({rule: passages(search.targets(rule, snapshot)) for rule in rules})

    if among is None:
        _warn_of_emptied(search, rules, parents[0], after)
    now = found = broken(rules, after, parents[0])
    for parent in parents:
        changed = reader.changes(after, parent)
        found = {
            rule: {
                passage: kept
                for passage, lines in found[rule].items()
                if passage.path in changed
                for added in [_added(search, passage, now[rule], before, after)]
                if (kept := [line for line in lines if line in added])
            }
            for rule, before in broken(filter(found.get, found), parent, parent).items()
        }
    return _reported(search, store, found)


def tested(reader: Reader, store: Store, snapshot: Snapshot, among: Collection[int]) -> set[int]:
    """Return those of the memories that have a rule with code to cover, and one that runs."""
    if not (rules := _rules(store, store.memories.with_rules(among))):
        return set()
    search = _search(reader)
    ran = broken_in(search, rules, snapshot)
    return {rule.memory.id for rule in ran if search.has_code(rule, snapshot)}


def broken_in(search: RuleSearch, rules: Iterable[Rule], snapshot: Snapshot) -> dict[Rule, Broken]:
    """Test rules on all that they cover, reading only what differs from the tree last tested."""
    reader, passages = search.reader, cache(search.passages)
    keys, kept, wanted = {}, {}, {}
    for rule in rules:
        targets = search.targets(rule, snapshot)
        keys[rule] = "rule", _REVISION, rule.kind, rule.pattern, targets
        tree_id, rows = json.loads(reader.recall(keys[rule]) or "[null, []]")
        earlier = reader.repository.tree(tree_id)
        changed = reader.changes(snapshot, earlier) if earlier else None
        wanted[rule] = passages(targets, snapshot, changed)
        kept[rule] = {
            Passage(path, blob, tuple(map(tuple, spans))): lines
            for (path, blob, spans), lines in rows
            if changed is not None and path not in changed
        }
    found = {rule: kept[rule] | broken for rule, broken in search.broken(wanted).items()}
    if isinstance(snapshot, Tree):
        for rule, broken in found.items():
            reader.remember(keys[rule], json.dumps([snapshot.id, sorted(broken.items())]))
    return found


def note_mended(reader: Reader, rule: Rule, at_head: Broken) -> None:
    """Keep that somebody vouched for the rule on code that no longer has these breaches."""
    reader.remember(_mended_key(rule), json.dumps(sorted(at_head)))


def _was_mended(reader: Reader, rule: Rule, at_head: Broken) -> bool:
    return reader.recall(_mended_key(rule)) == json.dumps(sorted(at_head))


def _mended_key(rule: Rule) -> tuple[object, ...]:
    return "mended", rule.memory.uid, rule.kind, rule.pattern


def _rules(store: Store, memories: Sequence[Memory]) -> list[Rule]:
    on_anchors = [memory.id for memory in memories if not memory.about]
    anchors = store.memories.anchors(on_anchors) if on_anchors else {}
    return [rule for memory in memories for rule in rules_of(memory, anchors.get(memory.id, ()))]


def _search(reader: Reader) -> RuleSearch:
    from robo_memory.drift.rule_search import RuleSearch

    return RuleSearch(reader)


def _warn_of_emptied(search: RuleSearch, rules: list[Rule], before: Tree, after: Snapshot) -> None:
    gone = [path for path in search.reader.changes(after, before) if not after.entry(path)]
    for rule in rules if gone else ():
        about = map(Target.of_place, rule.memory.about)
        if any(covers_any(it, gone) for it in about) and not search.has_code(rule, after):
            search.reader.warn(
                f"no file is left for the rule of memory {rule.memory.uid} to cover;"
                f" if they moved, say where with `roco edit {rule.memory.uid} --about PATH`"
            )


def _added(
    search: RuleSearch, passage: Passage, now: Broken, before: Broken, after: Snapshot
) -> set[int]:
    """Return the lines with breaches beyond as many as the file had, under any name."""
    lines, text = now[passage], search.lines(passage)
    old = next((it for it in before if it.path == passage.path), None)
    old = old or _source_of(search, passage, before, after)
    if old is None:
        return set(lines)
    old_text, surplus = search.lines(old), len(lines) - len(before[old])
    if surplus <= 0:
        return set()
    # The old ones are told by their text: first with their neighbours, and then without.
    for reach in (2, 1, 0):
        known = Counter(_around(old_text, line, reach) for line in before[old])
        unknown = []
        for line in lines:
            known[_around(text, line, reach)] -= 1
            if known[_around(text, line, reach)] < 0:
                unknown.append(line)
        if len(unknown) == surplus:
            break
    return set(unknown)


def _around(text: list[str], line: int, reach: int) -> tuple[str, ...]:
    return tuple(each.strip() for each in text[max(0, line - 1 - reach) : line + reach])


def _source_of(
    search: RuleSearch, passage: Passage, before: Broken, after: Snapshot
) -> Passage | None:
    """Find the passage with old breaches that has become this one, in another file."""
    gone = [it for it in before if it.spans or not after.entry(it.path)]
    if same := [it for it in gone if it.blob == passage.blob]:
        return same[0]
    own = search.distinct_lines(passage)

    def likeness(other: Passage) -> float:
        theirs = search.distinct_lines(other)
        return len(own & theirs) / max(len(own), len(theirs), 1)

    best = max(gone, key=likeness, default=None)
    return best if best and likeness(best) >= _MIN_LIKENESS else None


def refutations(search: RuleSearch, rule: Rule, broken: Broken) -> Iterator[Refutation]:
    for passage in sorted(broken):
        for line in dict.fromkeys(broken[passage]):
            yield search.refutation(rule, passage, line)


def _reported(search: RuleSearch, store: Store, found: Mapping[Rule, Broken]) -> Refutations:
    for rule, failure in search.failures.items():
        # The numbers of a scratch store mean nothing outside it.
        name = f"{rule.memory.id} ({rule.memory.uid})" if store.path else rule.memory.uid
        search.reader.warn(
            f"{UNTESTED}: {rule.shown}, of memory {name}, {failure.reason};"
            f" {ways_out(rule.memory.uid, rule.kind, rule.other_patterns)}"
        )
    reported: Refutations = {}
    for rule, broken in found.items():
        if broken:
            named = islice(refutations(search, rule, broken), _MAX_NAMED)
            reported.setdefault(rule.memory.id, []).extend(named)
    return reported
