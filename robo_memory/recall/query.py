"""Reads a task into terms, each with its say in the ranking."""

import re
from collections import Counter
from collections.abc import Iterator

from robo_memory.recall.lexicon import is_commonplace
from robo_memory.text import words
from robo_memory.text.stemming import stem

# Of a longer text only the two ends are read, which is where a log says what went wrong.
_MAX_CHARACTERS = 8000
# A name's parts have had their say already, so the whole adds little.
_WHOLE_NAME = 0.35
# A remark in brackets is not the subject. A call's arguments have no space before them.
_ASIDE = r"\s\([^()]*\)"
_IN_AN_ASIDE = 0.5


class Word:
    """One term of a task."""

    __slots__ = ("emphasis", "is_name", "is_telling", "spelling", "term")

    def __init__(self, spelling: str, term: str, emphasis: float, is_name: bool) -> None:
        self.spelling, self.term, self.emphasis, self.is_name = spelling, term, emphasis, is_name
        self.is_telling = not is_commonplace(term) and not (len(term) == 1 and term.isascii())


def read(task: str) -> list[Word]:
    """The distinct terms. Stop words count only when there is nothing else."""
    if len(task) > _MAX_CHARACTERS:
        task = f"{task[: _MAX_CHARACTERS // 2]} {task[-_MAX_CHARACTERS // 2 :]}"
    mentions = sorted(_mentions(task), key=lambda word: word.emphasis)
    times = Counter(word.term for word in mentions)
    found = {word.term: word for word in mentions}
    for word in found.values():
        word.emphasis *= times[word.term] ** 0.5
    for name in words.joined_names(task):
        found.setdefault(name, Word(name, name, _WHOLE_NAME, True))
    for term in _only_in_asides(task).intersection(found):
        found[term].emphasis *= _IN_AN_ASIDE
    return list(found.values()) or [Word(each, each, 1, False) for each in words.stop_words(task)]


def _only_in_asides(task: str) -> set[str]:
    if "(" not in task:
        return set()
    whole, rest = (
        {*words.terms(text), *words.joined_names(text)}
        for text in (task, re.sub(_ASIDE, " ", task))
    )
    return whole - rest


def _mentions(task: str) -> Iterator[Word]:
    for token in words.tokens(task):
        parts = words.parts_of(token)
        whole = words.whole_of(parts)
        # One long identifier must not outvote the rest of the task.
        share = len(parts) ** -0.3 if whole else 1.0
        is_constant = not whole and len(token) > 5 and token.isupper() and not task.isupper()
        for part in parts:
            if part not in words.STOP_WORDS:
                yield Word(part, stem(part), share, is_constant)
        if whole:
            yield Word(whole, stem(whole), _WHOLE_NAME * share, True)
