"""Notes that scratch memories have run out, before anything reads them."""

from collections.abc import Callable, Sequence
from hashlib import sha256

from robo_memory.errors import StoreError
from robo_memory.model.events import next_event
from robo_memory.store.store import Store

_TIMEOUT_SECONDS = 0.3


def expire(store: Store, uids: Sequence[str], warn: Callable[[str], None]) -> None:
    # With one id for it, two processes that notice at once write one event.
    events = [
        next_event(uid, history, "expired", "roco")._replace(
            id=sha256(f"expired {uid}".encode()).hexdigest()[:24]
        )
        for uid, history in store.log.histories(uids).items()
    ]
    try:
        store.take_in(events, _TIMEOUT_SECONDS)
    except StoreError as error:
        warn(f"expired scratch memories ({len(uids)}) may still be shown: {error.message}")
