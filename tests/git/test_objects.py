import random
from contextlib import closing

from robo_memory.git.repository import Repository


def test_expected_objects_can_be_read_in_any_order(repo):
    repo.commit({f"many/{number}.txt": f"{number}\n" * 2000 for number in range(120)})
    with closing(Repository(str(repo.root))) as repository:
        files = repository.head.files("many/")
        contents = {entry.blob: (repo.root / path).read_bytes() for path, entry in files.items()}
        ids = [*contents]
        ids.insert(3, "0" * 40)
        for order in (ids, ids[::2], random.Random(0).choices(ids, k=200), ids[:1]):
            repository.objects.expect(ids)
            assert list(map(repository.objects.read, order)) == list(map(contents.get, order))
