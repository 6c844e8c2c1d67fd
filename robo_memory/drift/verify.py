"""Takes the fingerprints that a person vouches for when they record or confirm."""

from robo_memory.drift.reader import Code, Reader
from robo_memory.drift.sighting import MISSING, sight
from robo_memory.errors import AnchorError
from robo_memory.git.snapshots import Snapshot
from robo_memory.model import secrets
from robo_memory.model.types import Anchor, Json, Target, Version
from robo_memory.store.store import Store

_LONGEST_EXCERPT = 256 * 1024


class Verifier:
    def __init__(self, reader: Reader, store: Store) -> None:
        self._reader = reader
        self._repository = reader.repository
        self._store = store
        self._excerpts: dict[str, str] = {}

    def anchor(self, target: Target, *, staged_too: bool = False) -> Anchor:
        """A new anchor on the code as it is on disk."""
        on_disk = self._reader.code(target, self._repository.disk)
        if on_disk is None:
            raise AnchorError(
                f"{target.label} is not on disk", "restore it, or anchor to where the code is now"
            )
        anchor = Anchor(target, (self._version(on_disk),))
        staged = self._staged(anchor) if staged_too else None
        return (
            anchor._replace(versions=(self._version(staged), *anchor.versions))
            if staged
            else anchor
        )

    def confirmation(self, anchor: Anchor, at: Snapshot | None = None) -> Json | None:
        """The anchor, followed to where it is, with the versions on disk and staged, or in `at`.

        None if its code is gone.
        """
        found = [self._code(anchor, at)] if at else [self._staged(anchor), self._code(anchor)]
        versions = tuple(dict.fromkeys(self._version(code) for code in found if code))
        if not versions:
            return None
        target = versions[-1].target
        moved = {} if target == anchor.target else {"moved_from": anchor.target.to_json()}
        return Anchor(target, versions).to_json() | moved

    def save(self) -> None:
        """Keep the verified code. Call it in the transaction that writes the events."""
        self._store.local.keep_excerpts(self._excerpts)
        self._reader.save()

    def _code(self, anchor: Anchor, snapshot: Snapshot | None = None) -> Code | None:
        snapshot = snapshot or self._repository.disk
        seen = sight(self._reader, anchor, snapshot)
        if seen.state == MISSING:
            return None
        return seen.code or self._reader.code(seen.target, snapshot)

    def _staged(self, anchor: Anchor) -> Code | None:
        code = self._code(anchor, self._repository.index)
        return code if code and not self._is_committed(code) else None

    def _is_committed(self, code: Code) -> bool:
        head = self._repository.head
        if self._reader.blob(code.target, head) == code.blob:
            return True
        committed = self._reader.code(code.target, head)
        return committed is not None and committed.fingerprint == code.fingerprint

    def _version(self, code: Code) -> Version:
        if code.fingerprint not in self._excerpts and (lines := self._reader.lines(code)):
            excerpt = "\n".join(lines)
            if len(excerpt) <= _LONGEST_EXCERPT:
                self._excerpts[code.fingerprint] = secrets.redact(excerpt)
        commit = self._repository.head_commit
        return Version(
            code.target, code.fingerprint, code.blob, commit, not self._is_committed(code)
        )
