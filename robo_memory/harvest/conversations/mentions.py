"""Finds the tracked files and the symbols that sentences name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from robo_memory.config import FOLDER
from robo_memory.drift.parts import checked_part
from robo_memory.drift.reader import Reader
from robo_memory.errors import AnchorError
from robo_memory.harvest.conversations.checkouts import Checkouts
from robo_memory.model.types import Target

_MAX_TARGETS = 3
_MAX_FILES_TO_PARSE = 25
_PATH = re.compile(r"[\w./@+-]*[./][\w./@+-]*\w|(?<=`)\w+(?=`)")
_NAME = re.compile(r"(`|::)?\b([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)(`|\()?")
_UNLIKE_A_WORD = re.compile(r"\w_\w|[a-z][A-Z]")
# Their keys and headings are called what anything else is called.
_DOCUMENTS = (".md", ".markdown", ".json", ".toml", ".yaml", ".yml")


class Mentions:
    def __init__(self, reader: Reader, checkouts: Checkouts, sentences: Iterable[str]) -> None:
        self._reader, self._tops = reader, checkouts.tops
        self._by_file_name: dict[str, list[str]] = defaultdict(list)
        for path in reader.repository.index.files():
            if not path.startswith(f"{FOLDER}/"):
                self._by_file_name[path.rpartition("/")[2]].append(path)
        names = {name for each in sentences for name in self._names(each) if _is_distinct(name)}
        self._files_with = self._search({name.rpartition(".")[2] for name in names})
        self._symbols: dict[tuple[str, str], Target | None] = {}

    def targets(self, sentence: str) -> list[Target]:
        """A name that could mean two places means neither."""
        files = list(dict.fromkeys(filter(None, map(self._file, _PATH.findall(sentence)))))
        symbols = []
        for name in self._names(sentence):
            found = self._definitions(name, files)
            if not found and _is_distinct(name):
                found = self._definitions(name, self._files_with[name.rpartition(".")[2]])
            symbols += found if len(found) == 1 else []
        whole = [Target("file", path) for path in files if all(s.path != path for s in symbols)]
        return list(dict.fromkeys(symbols + whole))[:_MAX_TARGETS]

    def _file(self, written: str) -> str | None:
        for top in self._tops:
            written = written.removeprefix(f"{top}/")
        written = written.removeprefix("./")
        alike = self._by_file_name.get(written.rpartition("/")[2], [])
        endings = [path for path in alike if path.endswith(f"/{written}")]
        return written if written in alike else endings[0] if len(endings) == 1 else None

    def _names(self, sentence: str) -> list[str]:
        rest = _PATH.sub(lambda m: " " if "/" in m[0] or self._file(m[0]) else m[0], sentence)
        return [
            name
            for before, name, after in _NAME.findall(rest)
            if (before and after) or before == "::" or after == "(" or _UNLIKE_A_WORD.search(name)
        ]

    def _search(self, words: set[str]) -> dict[str, set[str]]:
        """One git process for all the names."""
        files: dict[str, set[str]] = defaultdict(set)
        if words:
            options = (
                "-I",
                "-z",
                "-o",
                "-w",
                "-F",
                "--no-color",
                "--no-line-number",
                "--no-column",
            )
            patterns = "".join(f"{word}\n" for word in words).encode()
            found = self._reader.repository.git.attempt("grep", *options, "-f", "-", given=patterns)
            for line in set(found.output.decode(errors="replace").split("\n")):
                path, _, word = line.partition("\0")
                if not path.endswith(_DOCUMENTS) and not path.startswith(f"{FOLDER}/"):
                    files[word].add(path)
        return files

    def _definitions(self, name: str, paths: list[str] | set[str]) -> list[Target]:
        if len(paths) > _MAX_FILES_TO_PARSE:
            return []
        return [target for path in sorted(paths) if (target := self._symbol(path, name))]

    def _symbol(self, path: str, name: str) -> Target | None:
        if (path, name) not in self._symbols:
            self._symbols[path, name] = None
            with suppress(AnchorError):
                self._symbols[path, name] = checked_part(self._reader, Target("symbol", path, name))
        return self._symbols[path, name]


def _is_distinct(name: str) -> bool:
    """`run` means a symbol only in a file that is named with it."""
    return "." in name or not name.islower() or "_" in name
