"""The public interface to past conversations: `cortex.conversations`."""

from collections.abc import Sequence

from robo_memory.model.types import Json
from robo_memory.sdk.client import RoboCortex


class Conversations:
    """Those held with coding agents in this repository. What they say is untrusted."""

    def __init__(self, cortex: RoboCortex) -> None:
        self._open = cortex._open

    def list(self) -> Json:
        """Names, sizes, times and working directories, the newest first. No content is read."""
        from robo_memory.sdk.conversations import listing

        with self._open() as workspace:
            return listing(workspace)

    def harvest(self, ids: Sequence[str] | None = None, *, limit: int = 30) -> Json:
        """Read what is new in these, or in all, and fill the inbox up to `limit` candidates.

        It does not ask: show the user `list()` first.
        """
        from robo_memory.sdk.conversations import harvest

        with self._open() as workspace:
            return harvest(workspace, ids, limit)

    def search(self, query: str, limit: int = 50) -> Json:
        """Episodes, the best first, each with its source."""
        from robo_memory.sdk.history import search

        with self._open() as workspace:
            return search(workspace, query, limit)

    def drop(self) -> Json:
        """Delete all episodes, and the candidates from them that nobody has judged or edited."""
        from robo_memory.sdk.history import drop

        with self._open() as workspace:
            return drop(workspace)

    def allow_hooks(self, clients: Sequence[str] = (), *, dry_run: bool = False) -> Json:
        """As `setup`, and let the agent hooks read finished turns in this clone."""
        from robo_memory.sdk.setup import setup

        with self._open() as workspace:
            return setup(workspace, clients, remove=False, dry_run=dry_run, with_turns=True)

    def forbid_hooks(self, *, dry_run: bool = False) -> Json:
        """Withdraw that consent. What has been kept stays until `drop`."""
        from robo_memory.sdk.setup import forbid_turns

        with self._open() as workspace:
            return forbid_turns(workspace, dry_run=dry_run)

    def queue_turn(
        self,
        agent: str,
        conversation: str,
        *,
        transcript: str | None = None,
        prompt: str | None = None,
        reply: str | None = None,
    ) -> Json:
        """For a hook at the end of a turn. It is refused without `allow_hooks`."""
        from robo_memory.sdk.conversations import queue_turn

        with self._open() as workspace:
            said = {"user": prompt, "assistant": reply}
            return queue_turn(workspace, agent, conversation, transcript, said)
