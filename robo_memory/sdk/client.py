"""`RoboCortex` is the public interface. Results are the dictionaries that `--json` prints.

Each method imports its own operation, so that a command loads only what it runs.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from robo_memory import results
from robo_memory.model import defaults
from robo_memory.sdk import arguments
from robo_memory.sdk.arguments import Folder
from robo_memory.sdk.recall import RecallMethods
from robo_memory.sdk.remember import RememberMethods
from robo_memory.sdk.sharing import SharingMethods
from robo_memory.sdk.upkeep import UpkeepMethods
from robo_memory.workspace.runner import Runner

if TYPE_CHECKING:
    from robo_memory.sdk.conversations import Conversations
    from robo_memory.sdk.inbox import Inbox
    from robo_memory.sdk.runs import Runs
    from robo_memory.sdk.sessions import Sessions
    from robo_memory.sdk.tasks import Tasks


class RoboCortex(RememberMethods, RecallMethods, UpkeepMethods, SharingMethods):
    """This client reads and writes the memories of one repository, and the global ones.

    Every call looks at the repository afresh and holds nothing open afterwards, so one instance
    can be kept for long and shared between threads. `repo_path` is any folder of the repository,
    by default the current one. `actor` is named in the history, by default as git's user.name.
    `on_warning` is called with each warning.

    Many methods share these arguments. A memory's id is its number or a prefix of its uid, and
    `scope` says in which store to look. A write that is repeated with its `operation_id` returns
    its first result, and changes nothing. With `expected_revision`, a write is refused if its
    subject has changed since that revision.

    Every error is a `RoboCortexError` with a `message` and a `hint`. Any call may raise
    `ValidationError` for a bad argument (`SecretError` for text that looks like a credential),
    `AmbiguousIdError`, `ConflictError` for an outdated revision or a reused operation id,
    `NotAGitRepoError`, `NotInitializedError`, `GitError`, or `StoreError` (`BusyError` if another
    writer holds the store for too long).
    """

    def __init__(
        self,
        repo_path: Folder = None,
        *,
        actor: str | None = None,
        on_warning: Callable[[str], None] | None = None,
    ) -> None:
        folder = (
            None if repo_path is None else os.path.abspath(arguments.path("repo_path", repo_path))
        )
        self._runner = Runner(folder, actor, on_warning)

    @property
    def sessions(self) -> Sessions:
        from robo_memory.sdk.sessions import Sessions

        return Sessions(self._runner)

    @property
    def tasks(self) -> Tasks:
        from robo_memory.sdk.tasks import Tasks

        return Tasks(self._runner)

    @property
    def conversations(self) -> Conversations:
        from robo_memory.sdk.conversations import Conversations

        return Conversations(self._runner)

    @property
    def inbox(self) -> Inbox:
        from robo_memory.sdk.inbox import Inbox

        return Inbox(self._runner)

    @property
    def runs(self) -> Runs:
        from robo_memory.sdk.runs import Runs

        return Runs()

    def harvest(
        self, sources: Sequence[results.RepositorySource] = (), *, limit: int = defaults.INBOX_LIMIT
    ) -> results.RepositoryHarvest:
        """Read what is new in these `sources`, or in all, and fill the inbox up to `limit`.

        Raises `ValidationError` for an unknown source.
        """
        from robo_memory.operations.harvest.repository import harvest

        return self._runner.run(harvest, arguments.many("sources", sources), limit)

    def setup(
        self, clients: Sequence[str] = (), *, remove: bool = False, dry_run: bool = False
    ) -> results.SetupReport:
        """Connect the coding agents `clients`, or all that are found, and install the git hooks.

        `remove` undoes that, and `dry_run` only reports the changes. A file that cannot be changed
        is listed under "problems". Raises `ValidationError` for an unknown client.
        """
        from robo_memory.operations.setup import setup

        return self._runner.run(setup, clients, remove=remove, dry_run=dry_run)

    def doctor(self, *, repair: bool = False) -> results.DoctorReport:
        """Check the installation. With `repair`, rebuild a damaged store from its journal.

        Raises `StoreError` if a store cannot be opened for another reason than damage.
        """
        from robo_memory.operations.doctor import doctor

        return self._runner.run(doctor, mend=repair)


def record(
    type: results.MemoryType, statement: str, repo_path: Folder = None, **options: Any
) -> results.RecordedMemory:
    """Record a `statement` of this `type` in the repository at `repo_path`.

    `options` are those of `RoboCortex.record`. Raises what that method raises.
    """
    return RoboCortex(repo_path).record(type, statement, **options)


def retrieve(task: str, repo_path: Folder = None, **options: Any) -> results.Retrieval:
    """Return the memories that matter for `task` in the repository at `repo_path`.

    `options` are those of `RoboCortex.retrieve`. Raises what that method raises.
    """
    return RoboCortex(repo_path).retrieve(task, **options)


def search(query: str, repo_path: Folder = None, **options: Any) -> results.SearchResults:
    """Return the memories that match `query` in the repository at `repo_path`.

    `options` are those of `RoboCortex.search`. Raises what that method raises.
    """
    return RoboCortex(repo_path).search(query, **options)
