"""How likely a passage is to be worth keeping. All sources share it, so their scores compare."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from robo_memory.model.finds import Find


def any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{phrases})(?!\w)")


REASON = any_of(
    r"because|otherwise|so that|(?:to|in order to|which|this|that|and) (?:avoid|prevent)s?"
    r"|due to|since (?!v?\d)\w+|caus(?:e[sd]?|ing)|(?:leads?|led|leading) to|result(?:s|ed|ing) in"
    r"|or else|therefore|hence|(?:the )?reason (?:is|for|we)|that's why|so (?:we|it|the|a|they)"
    r"|(?:would|could|will) (?:\w+ )?(?:break|fail|crash|panic|hang|leak|block|cause|lose|raise|throw)"
    r"|which (?:means|meant|made|makes|breaks|broke)|as a result"
)
WARNING = any_of(
    r"must(?:n't)?|never|(?<!we )(?<!it )(?:do not|don't) (?:use|call|remove|change|edit|add|rely|move)"
    r"|important|careful|caution|beware|warning:|safety:|gotcha|caveat|subtle|crucial|critical"
    r"|intentional(?:ly)?|deliberate(?:ly)?|on purpose|work(?:s|ing)?[- ]?arounds?|(?:un|not )safe"
    r"|in sync|order matters|invariant|can(?:not|'t) (?:use|just|simply|rely|call)"
)
HAZARD = any_of(
    r"races?|racy|deadlocks?|leak\w*|security|attack\w*|vulnerab\w+|inject\w+|bypass\w*|travers(?:al)"
    r"|crash\w*|panic\w*|overflow\w*|corrupt\w*|hangs?|infinite\w*|silently|stale|quadratic|dos"
    r"|(?:in)?compatib\w+|regression|breaks?|broke|bug|windows|macos|safari|rfc ?\d+|cve-[\d-]+"
    r"|concurrent\w*|thread[- ]safe|undefined behaviou?r|data loss|spec|circular|recursion"
)
_NAME = re.compile(
    r"`[^`]+`|\b\w+_\w+|\b[A-Za-z][a-z]+[A-Z]\w*|\w\(\)|\b[a-z]{2,}\.[A-Za-z]{2,}|\b[A-Z]{3,}\b"
)
_UNSURE = any_of(
    r"todo|fixme|xxx|maybe|perhaps|probably|not sure|no idea|hopefully|i (?:think|guess|believe)"
    r"|for now|seems?|somehow|for some reason|wip"
)
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me|[Tt]hanks|[Ss]orry)\b(?![/.-]\w)|\?(?:\s|$)")
_ELSEWHERE = any_of(
    r"above|below|(?:the )?following|aforementioned|as (?:mentioned|described|noted|before)|ditto"
    r"|(?:previous|next|last|prior|parent|earlier) (?:commit|line|case|comment|step|section|patch)"
    r"|same (?:as|reason|here)|see (?:also|comment|note)|(?:this|that) (?:case|point|branch|line|block)"
)
_LEANS_BACK = re.compile(
    r"(?i)(?:but|and|or|so|also|otherwise|however|then|else|instead|again|similarly|likewise|thus"
    r"|therefore|finally|next|now|second(?:ly)?|additionally|in (?:this|that) case|if (?:so|not)"
    r"|for example|e\.g|i\.e|because of (?:this|that)|these|those|they|such|that|the (?:former|latter))\b"
)
_POINTS = re.compile(
    r"(?i)(?:\w+: )?(?:this|it|we (?:\w+ ){0,3}(?:this|it|that|these)|do(?:ing)? (?:this|it)|needed|required"
    r"|necessary)\b(?! (?:function|method|class|type|struct|module))"
)


def merit(text: str) -> float:
    """From 0 to 1. A reason, a warning and a named danger count, and so does being specific."""
    gained = (
        _credit(REASON, text, 0.24, 0.07)
        + _credit(WARNING, text, 0.16, 0.05)
        + _credit(HAZARD, text, 0.13, 0.06)
        + _credit(_NAME, text, 0.08, 0.05)
        + 0.16 * min(len(text.split()) / 35, 1)
    )
    return gained * clarity(text)


def clarity(text: str) -> float:
    """Less than 1 for a passage that is unsure of itself, or that needs what stood around it."""
    faults = (
        (_UNSURE.search(text), 0.6),
        (_PERSONAL.search(text), 0.75),
        (_ELSEWHERE.search(text), 0.7),
        (leans_back(text), 0.55),
        (_POINTS.match(text), 0.75),
    )
    left = 1.0
    for is_present, share in faults:
        left *= share if is_present else 1
    return left


def leans_back(text: str) -> bool:
    """Whether it goes on from something that was said before."""
    return bool(_LEANS_BACK.match(text))


def is_specific(text: str) -> bool:
    return bool(_NAME.search(text))


def _credit(cue: re.Pattern[str], text: str, first: float, second: float) -> float:
    count = len({each.casefold() for each in cue.findall(text)})
    return first * (count > 0) + second * (count > 1)


def varied(finds: Iterable[Find], group: Callable[[Find], str], decay: float) -> Iterator[Find]:
    """Each further find of a group scores less, so that no one file fills the inbox."""
    seen: Counter[str] = Counter()
    for find in sorted(finds, key=lambda find: (-find.score, find.place)):
        yield find._replace(score=round(min(find.score, 1) * decay ** seen[group(find)], 6))
        seen[group(find)] += 1
