"""Finds live memories that say nearly the same as a new one, or its opposite."""

import re

from robo_memory.model.types import Memory
from robo_memory.model.words import query_words, stems
from robo_memory.store.store import Store

_LEAST_OVERLAP = 0.5
_GROUPS = 4
_MOST_COMPARED = 30
_MOST_SHOWN = 3
_NEGATION = r"(?i)\b(?:no|not|never|avoid|cannot|without)\b|n['’]t\b"


def similar(store: Store, statement: str) -> list[tuple[Memory, str]]:
    """The nearest memories, each called `same`, `similar` or `opposite`."""
    terms = query_words(re.sub(_NEGATION, " ", statement))
    if not terms:
        return []
    # A statement that differs in a few words still has every word of some group.
    groups = [terms[start::_GROUPS] for start in range(min(_GROUPS, len(terms)))]
    nearby = store.memories.get(store.text.best_with_a_group(groups, _MOST_COMPARED))
    own = _subject(statement)
    overlaps = {key: _overlap(own, _subject(memory.statement)) for key, memory in nearby.items()}
    nearest = sorted(overlaps, key=lambda key: -overlaps[key])[:_MOST_SHOWN]
    return [
        (nearby[key], _relation(statement, nearby[key].statement))
        for key in nearest
        if overlaps[key] >= _LEAST_OVERLAP
    ]


def _subject(statement: str) -> set[str]:
    """Statements that differ only in a number or a "not" are about the same thing."""
    return {"0" if stem.isdigit() else stem for stem in stems(re.sub(_NEGATION, " ", statement))}


def _overlap(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _relation(ours: str, theirs: str) -> str:
    if bool(re.search(_NEGATION, ours)) != bool(re.search(_NEGATION, theirs)):
        return "opposite"
    return "same" if ours.casefold().split() == theirs.casefold().split() else "similar"
