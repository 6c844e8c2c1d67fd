"""One thread's wait for a store holds up no other thread."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from robo_memory.workspace.workspace import Opener, Workspace


@pytest.mark.parametrize("part", ["reader", "shared"])
def test_two_threads_can_be_opening_a_store_at_once(repo, part):
    repo.record()
    both = Barrier(2)

    class Meeting(Opener):
        def open_store(self, *arguments):
            both.wait(timeout=60)
            return super().open_store(*arguments)

    def use(_):
        with Workspace(str(repo.root), opener=Meeting()) as workspace:
            return getattr(workspace, part) is getattr(workspace, part)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(use, range(2))) == [True, True]
