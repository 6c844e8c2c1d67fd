"""What is known of programmers' English before any memory is read."""

from functools import cache

from robo_memory.text.stemming import stem

# Found in a task on any subject. A small store is too small to show that by itself.
_COMMONPLACE = """actually add again already always another anything app application back bad better
    both bug call case cause change check code configure continue correctly create current d didn
    doesn don down e each else error etc even ever every everything fail feature file find fine
    first fix function g get give go good got great hello help here hey hi implement instead isn
    issue keep know last let like line ll look lot m make many maybe mean more most much need never
    new next nice now off ok okay once one other out over please problem project properly put quick
    re really right run same say see seem set show something sorry start still stuff sure take tell
    test thank thing think through time today too try two up update ve very want well without won
    work write wrong yes yet"""

_ALIKE = """add support implement allow enable introduce
    remove drop delete
    error exception fail crash raise panic
    argument parameter arg param
    option flag
    directory folder dir
    default fallback
    deprecate obsolete
    empty blank
    speed performance fast optimize
    show display print
    prevent avoid
    update upgrade bump
    fix correct
    ignore skip
    check validate verify
    database db
    environment env
    documentation doc
    dependency dep"""


def is_commonplace(term: str) -> bool:
    return term in _stems(_COMMONPLACE, term[:1])


def synonyms(term: str) -> list[str]:
    groups = (line for line in _ALIKE.splitlines() if term in _stems(line, term[:1]))
    return [other for line in groups for other in map(stem, line.split()) if other != term]


@cache
def _stems(words: str, initial: str) -> frozenset[str]:
    """A stem keeps its word's first letter, so a task needs few of these words stemmed."""
    return frozenset(stem(word) for word in words.split() if word[0] == initial)
