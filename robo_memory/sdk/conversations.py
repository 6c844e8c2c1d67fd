"""The public interface to past conversations: `cortex.conversations`."""

from collections.abc import Sequence

from robo_memory.model.types import Json
from robo_memory.workspace.runner import Runner


class Conversations:
    """Those held with coding agents in this repository. What they say is untrusted."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def list(self) -> Json:
        """Names, sizes, times and working directories, the newest first. No content is read."""
        from robo_memory.operations.harvest.conversations import listing

        return self._runner.run(listing)

    def harvest(self, ids: Sequence[str] | None = None, *, limit: int = 30) -> Json:
        """Read what is new in these, or in all, and fill the inbox up to `limit` candidates.

        It does not ask: show the user `list()` first.
        """
        from robo_memory.operations.harvest.conversations import harvest

        return self._runner.run(harvest, ids, limit)

    def search(self, query: str, limit: int = 50) -> Json:
        """Episodes, the best first, each with its source."""
        from robo_memory.operations.harvest.episodes import search

        return self._runner.run(search, query, limit)

    def drop(self) -> Json:
        """Delete all episodes, and the candidates from them that nobody has judged or edited."""
        from robo_memory.operations.harvest.episodes import drop

        return self._runner.run(drop)

    def allow_hooks(self, clients: Sequence[str] = (), *, dry_run: bool = False) -> Json:
        """As `setup`, and let the agent hooks read finished turns in this clone."""
        from robo_memory.operations.setup import setup

        return self._runner.run(setup, clients, remove=False, dry_run=dry_run, with_turns=True)

    def forbid_hooks(self, *, dry_run: bool = False) -> Json:
        """Withdraw that consent. What has been kept stays until `drop`."""
        from robo_memory.operations.setup import forbid_turns

        return self._runner.run(forbid_turns, dry_run=dry_run)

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
        from robo_memory.operations.harvest.conversations import queue_turn

        with self._runner.open() as workspace:
            said = {"user": prompt, "assistant": reply}
            return queue_turn(workspace, agent, conversation, transcript, said)
