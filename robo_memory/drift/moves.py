"""Looks for code that is no longer where it was anchored."""

from collections import Counter
from itertools import islice

from robo_memory.drift.anchor_check import CHANGED, HOLDS, AnchorCheck, check_at
from robo_memory.drift.move_index import family_of, name_of, words_in
from robo_memory.drift.reader import Reader
from robo_memory.drift.targets import is_storable, line_range
from robo_memory.git.objects import FILE, Entry
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.types import Anchor, Target, Version

# Git's own default for calling a deletion and an addition a rename.
_MIN_LIKENESS = 0.5
_MAX_NEW_NAMES = 200
_FEW_FILES = 20  # are compared sooner than they are sieved


def follow(reader: Reader, anchor: Anchor, snapshot: Snapshot) -> AnchorCheck | None:
    """The code in its new place, if there is exactly one that it can be."""
    # A branch on which the move was never made has the code where it used to be.
    former = dict.fromkeys(version.target for version in reversed(anchor.versions))
    earlier = [
        check_at(reader, anchor, target, snapshot) for target in former if target != anchor.target
    ]
    for seen in earlier:
        if seen.state == HOLDS:
            return seen
    earlier = [seen for seen in earlier if seen.state == CHANGED]
    found = candidates(reader, anchor, snapshot)
    if same := [seen for seen in found if seen.state == HOLDS]:
        rivals = (seen for seen in found if seen.state != HOLDS and _is_like(reader, anchor, seen))
        found = [*same, *islice(rivals, 1)]
    else:
        found += _renamed(reader, anchor, snapshot)
    found += [seen for seen in earlier if _is_like(reader, anchor, seen)]
    places = list({seen.target: seen for seen in found or earlier[:1]}.values())
    return places[0] if len(places) == 1 else None


def candidates(
    reader: Reader, anchor: Anchor, snapshot: Snapshot, among: frozenset[str] | None = None
) -> list[AnchorCheck]:
    """The files that have gained the code, or something much like it, since it was verified."""
    if anchor.target.spans_files:
        return _folders_like(reader, anchor, snapshot, among)
    # A symbol that was renamed on one branch goes by its old name on another.
    is_symbol = anchor.target.kind == "symbol"
    by_name = {each.target.selector if is_symbol else "": each for each in anchor.versions}
    return [
        seen
        for version in by_name.values()
        for seen in _gained(reader, anchor, version, snapshot, among)
    ]


def _gained(
    reader: Reader,
    anchor: Anchor,
    latest: Version,
    snapshot: Snapshot,
    among: frozenset[str] | None,
) -> list[AnchorCheck]:
    anchor = anchor._replace(target=latest.target)
    verified = reader.code_in(latest.target, Entry(FILE, latest.blob))
    if verified and verified.blank:
        return []  # One empty file is like any other.
    origin = reader.repository.tree(latest.commit)
    if among is None:
        among = reader.changes(snapshot, origin)
    found = []
    for path in sorted(filter(is_storable, _suspects(reader, anchor, latest, snapshot, among))):
        entry = snapshot.entry(path)
        if entry and _may_have_gained(reader, anchor, path, entry, origin):
            seen = check_at(reader, anchor, anchor.target._replace(path=path), snapshot)
            is_namesake = seen.state == CHANGED and origin and anchor.target.kind == "symbol"
            if seen.state == HOLDS or is_namesake or _is_like(reader, anchor, seen):
                found.append(seen)
    return found


def _suspects(
    reader: Reader, anchor: Anchor, latest: Version, snapshot: Snapshot, among: frozenset[str]
) -> frozenset[str]:
    """The files with its bytes, with all the words of its code, or with those of half its lines."""
    home, is_symbol = latest.target.path, latest.target.kind == "symbol"
    if len(among) <= _FEW_FILES and not is_symbol:
        return among
    move_index = reader.move_index(snapshot, among)
    found = move_index.with_blobs(version.blob for version in anchor.versions)
    if is_symbol:
        found |= move_index.having([(_names_in(latest.target.selector), 1)], 1, like=home)
    elif reader.repository.tree(latest.commit) is None:
        found.update(move_index.named_like(home))
    elif move_index.has_family_of(home):
        for version in {each.fingerprint: each for each in anchor.versions}.values():
            found |= move_index.having([(_words_of_code(reader, version), 1)], 1, like=home)
        lines = [(words_in(line), len(line)) for line in _verified_lines(reader, anchor)]
        found |= move_index.having(lines, _MIN_LIKENESS, like=home)
    return among & found


def _words_of_code(reader: Reader, version: Version) -> set[str]:
    """Those that any file with the same fingerprint has too."""
    source = reader.source(version.target.path, version.blob)
    if source is None:
        return set()
    span = line_range(version.target) if version.target.kind == "lines" else (1, len(source.lines))
    return _names_in(source.code_between(*span)) & words_in("\n".join(source.lines))


def _names_in(text: str) -> set[str]:
    """A number can be spelled in several ways, and an item of a list is named by one."""
    return {word for word in words_in(text) if not word[0].isdigit()}


def _folders_like(
    reader: Reader, anchor: Anchor, snapshot: Snapshot, among: frozenset[str] | None
) -> list[AnchorCheck]:
    """The new folders that have most of the names that a directory anchor's folder had."""
    latest = anchor.versions[-1]
    origin = reader.repository.tree(latest.commit)
    if origin is None or latest.target.kind != "directory":
        return []
    names = {path.removeprefix(latest.target.path) for path in origin.files(latest.target.path)}
    hits: Counter[str] = Counter()
    for path in reader.changes(snapshot, origin) if among is None else among:
        cuts = [place + 1 for place, character in enumerate(path) if character == "/"]
        hits.update(path[:cut] for cut in cuts if path[cut:] in names and snapshot.entry(path))
    # Given only some paths, the question is whether they could matter.
    least = len(names) * _MIN_LIKENESS if among is None else 1
    return [
        check_at(reader, anchor, Target("directory", folder), snapshot)
        for folder, count in sorted(hits.items())
        if count >= least and origin.folder_id(folder) is None and is_storable(folder)
    ]


def _may_have_gained(
    reader: Reader, anchor: Anchor, path: str, entry: Entry, origin: Tree | None
) -> bool:
    target = anchor.target
    before = origin.entry(path) if origin else None
    if entry == before:
        return False
    if any(version.blob == entry.blob for version in anchor.versions):
        return True
    if family_of(path) != family_of(target.path):
        return False
    if before is None and origin and origin.has_blob(entry.blob):
        return False  # It is another file that moved, with whatever it had before.
    if target.kind == "symbol":
        return not (before and reader.code_in(target._replace(path=path), before))
    # Without the commit that it was verified at, only the name can tell a new file.
    return before is None if origin else name_of(path) == name_of(target.path)


def _renamed(reader: Reader, anchor: Anchor, snapshot: Snapshot) -> list[AnchorCheck]:
    """The new names in the anchor's own file whose code is most like the verified code."""
    target = anchor.target
    entry = snapshot.entry(target.path) if target.kind == "symbol" else None
    before = entry and reader.verified_source(anchor.versions[-1])
    after = entry and reader.source(target.path, entry.blob)
    if not (before and after):
        return []
    likeness = {}
    for name in sorted(set(after.names()) - set(before.names()))[:_MAX_NEW_NAMES]:
        code = reader.code(target._replace(selector=name), snapshot)
        if code:
            seen = AnchorCheck(CHANGED, code.target, code)
            likeness[seen] = _likeness(reader, anchor, seen)
    best = max([_MIN_LIKENESS, *likeness.values()])
    return [seen for seen in likeness if likeness[seen] == best]


def _is_like(reader: Reader, anchor: Anchor, seen: AnchorCheck) -> bool:
    return _likeness(reader, anchor, seen) >= _MIN_LIKENESS


def _likeness(reader: Reader, anchor: Anchor, seen: AnchorCheck) -> float:
    """The share of the longer text that is in lines common to both, whatever they are named."""
    if seen.code is None:
        return 0.0
    old = _verified_lines(reader, anchor)
    new = _nameless(reader.lines(seen.code), seen.target)
    longer = max(sum(map(len, old)), sum(map(len, new)), 1)
    return sum(map(len, old & new)) / longer


def _verified_lines(reader: Reader, anchor: Anchor) -> set[str]:
    latest = anchor.versions[-1]
    return _nameless(reader.verified_lines(latest), latest.target)


def _nameless(lines: list[str], target: Target) -> set[str]:
    name = target.selector.rpartition(".")[2] if target.kind == "symbol" else ""
    return {line.replace(name, "").strip() for line in lines}
