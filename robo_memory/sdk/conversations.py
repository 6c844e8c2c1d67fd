"""This module provides `cortex.conversations`."""

from collections.abc import Sequence

from robo_memory import results
from robo_memory.model import defaults
from robo_memory.operations import setup
from robo_memory.operations.harvest import conversations
from robo_memory.workspace.runner import Runner


class Conversations:
    """These are the conversations held with coding agents here. What they say is untrusted."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def list(self) -> results.ConversationList:
        """List names, sizes, times and working directories, the newest first. No content is read.

        Raises `NotAGitRepoError` outside a repository.
        """
        return self._runner.run(conversations.listing)

    def harvest(
        self, ids: Sequence[str] | None = None, *, limit: int = defaults.INBOX_LIMIT
    ) -> results.ConversationHarvest:
        """Read what is new in the conversations `ids`, or in all, and fill the inbox up to `limit`.

        It does not ask, so show the user `list()` first. Raises `NotFoundError` for an unknown id.
        """
        return self._runner.run(conversations.harvest, ids, limit)

    def search(self, query: str, limit: int = defaults.SEARCH_LIMIT) -> results.EpisodeSearch:
        """Return at most `limit` episodes that match `query`, the best first, with their sources.

        Raises `ValidationError` if the query has no word.
        """
        return self._runner.run(conversations.search, query, limit)

    def drop(self) -> results.DroppedEpisodes:
        """Delete all episodes, and the candidates from them that nobody has judged or edited.

        Raises `StoreError` if their file cannot be deleted.
        """
        return self._runner.run(conversations.drop)

    def allow_hooks(
        self, clients: Sequence[str] = (), *, dry_run: bool = False
    ) -> results.SetupReport:
        """Set up `clients` as `setup` does, and let their hooks read finished turns in this clone.

        `dry_run` only reports the changes. Raises `ValidationError` for an unknown client.
        """
        return self._runner.run(
            setup.setup, clients, remove=False, dry_run=dry_run, with_turns=True
        )

    def forbid_hooks(self, *, dry_run: bool = False) -> results.SetupReport:
        """Withdraw the consent that `allow_hooks` gave. What has been kept stays until `drop`.

        `dry_run` only reports the change. Raises `NotAGitRepoError` outside a repository.
        """
        return self._runner.run(setup.forbid_turns, dry_run=dry_run)

    def queue_turn(
        self,
        agent: str,
        conversation: str,
        *,
        transcript: str | None = None,
        prompt: str | None = None,
        reply: str | None = None,
    ) -> results.QueuedTurn:
        """Keep a finished turn of `agent`'s `conversation`, and propose its conclusions.

        The words come from the file `transcript`, the user's `prompt` and the agent's `reply`.
        Raises `PolicyError` without `allow_hooks`, and `ValidationError` for an unknown agent.
        """
        said = {"user": prompt, "assistant": reply}
        return self._runner.run(conversations.queue_turn, agent, conversation, transcript, said)
