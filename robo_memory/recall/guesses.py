"""The terms of an index that a word may have been meant as."""

from robo_memory.recall.lexicon import synonyms
from robo_memory.recall.query import Word
from robo_memory.store.text_index import TextIndex

_SHORTEST_PREFIX = 3
_SHORTEST_CLIPPING = 4
_LONGEST_CLIPPING = 12
_SHORTEST_TYPO = 5
_MAX_COMPLETIONS = 8
_MAX_COMPARED = 5000


def completions(index: TextIndex, word: Word) -> list[str]:
    """`auth` may be the start of `authenticate`."""
    if len(word.spelling) < _SHORTEST_PREFIX or not word.is_telling or word.spelling.isdigit():
        return []
    return index.terms_starting(word.spelling, _MAX_COMPLETIONS)


def relatives(word: Word) -> list[str]:
    """Synonyms, and clippings such as `config` for `configuration`."""
    lengths = range(_SHORTEST_CLIPPING, min(len(word.term), _LONGEST_CLIPPING))
    clippings = [] if word.is_name else [word.term[:length] for length in lengths]
    return synonyms(word.term) + clippings


def corrections(index: TextIndex, word: Word, trusted_letters: int) -> list[str]:
    """The terms that are one slip of the fingers away, and start with the same letters."""
    if len(word.spelling) < _SHORTEST_TYPO or not (word.is_telling and word.spelling.isalpha()):
        return []
    return [
        term
        for term in index.terms_starting(word.term[:trusted_letters], _MAX_COMPARED)
        if _one_slip_apart(word.term, term)
        # A stem has `i` for a final `y`, and a slip there keeps the word from being stemmed.
        or (term.endswith("i") and _one_slip_apart(word.spelling, f"{term[:-1]}y"))
    ]


def _one_slip_apart(typed: str, meant: str) -> bool:
    if abs(len(typed) - len(meant)) > 1 or len(meant) < _SHORTEST_CLIPPING:
        return False
    same = 0
    while same < len(meant) and typed[same : same + 1] == meant[same]:
        same += 1
    typed, meant = typed[same:], meant[same:]
    is_swap = typed[:2] == meant[:2][::-1] and typed[2:] == meant[2:]
    return is_swap or typed[1:] in (meant, meant[1:]) or typed == meant[1:]
