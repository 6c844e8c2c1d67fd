"""This module scores passages. All sources share it, so that their scores compare."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from robo_memory.model.harvest import Proposal


def any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{phrases})(?!\w)")


REASON = any_of(
    r"because|(?<=\w )so that|(?:to|which|this|that|and) (?:avoid|prevent)s?|due to|(?<=, )so \w+"
    r"|since (?!v?\d)\w+|caus(?:ed|ing)|(?:can|could|may|might|would|will) cause|or else|therefore"
    r"|(?:this|which|that) causes|(?:leads?|led|leading) to|result(?:s|ed|ing) in|hence|as a result"
    r"|reason (?:is|for|we)|(?:that's|is) why|so (?:we|it|the|a|they)|otherwise(?=[.)])"
    r"|otherwise(?=,? (?:[^ .]+ ){0,8}(?:would|will|could|can|may|might|won't|breaks?|fails?)\b)"
    r"|(?<=would )otherwise|(?<=, )otherwise(?! (?:it )?(?:return|use|we use|fall))"
    r"|(?:would|could) (?:\w+ )?(?:break|fail|crash|panic|hang|leak|block|lose|raise|throw)"
    r"|will (?:break|deadlock|leak)|which (?:means|meant|made|makes|breaks|broke)"
)
WARNING = any_of(
    r"must(?:n't)?|never|important|careful|caution|beware|warning:|safety:|gotcha|caveat|subtle"
    r"|(?<!we )(?<!it )(?:do not|don't) (?:use|call|remove|change|edit|add|rely|move)|crucial"
    r"|intentional(?:ly)?|deliberate(?:ly)?|on purpose|work(?:s|ing)?[- ]?arounds?|(?:un|not )safe"
    r"|in sync|order matters|invariant|can(?:not|'t) (?:use|just|simply|rely|call)|critical"
)
_HAZARD = any_of(
    r"races?|racy|deadlocks?|leak\w*|security|attack\w*|vulnerab\w+|injection|bypass\w*|traversal"
    r"|crash\w*|panic\w*|overflow\w*|corrupt\w*|hangs?|infinite\w*|silently|stale|quadratic|dos"
    r"|(?:in)?compatib\w+|regression|breaks?|broke|bug|windows|macos|safari|rfc ?\d+|cve-[\d-]+"
    r"|concurrent\w*|thread[- ]safe|undefined behaviou?r|data loss|spec|circular|recursion"
)
_NAME = re.compile(
    r"`[^`]+`|\b[a-z0-9]+_\w+|\b[A-Za-z][a-z]+[A-Z]\w*|\w\(\)|\b[a-z]{2,}\.[A-Za-z]{2,}"
    r"|\b[A-Z][A-Z_]{2,}\b"
)
_UNSURE = any_of(
    r"todo|fixme|xxx|maybe|perhaps|probably|not sure|no idea|hopefully|i (?:think|guess|believe)"
    r"|for now|seems?|somehow|for some reason|wip"
)
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me|[Tt]hanks|[Ss]orry)\b(?![/.-]\w)|\w\?(?:\s|$)")
_ELSEWHERE = any_of(
    r"above|below|the following|aforementioned|as (?:mentioned|described|noted|before)|ditto"
    r"|(?:previous|next|last|prior|parent|earlier) (?:commit|line|case|comment|step|section|patch)"
    r"|same (?:as|reason|here)|see (?:also|comment|note)|(?:this|that) (?:point|branch|line|block)"
    r"|(?:get|got|reach|from|up) here|(?:the added|these|the new) tests?|at line \d+|we just \w+ed"
)
_CONTINUATION = re.compile(
    r"(?i)(?:but|and|or|so|also|otherwise|however|then|else|instead(?! of)|again|similarly|likewise"
    r"|thus|therefore|finally|next|now|second(?:ly)?|additionally|in (?:this|that) case|such|that"
    r"|if (?:so|not)|for example|e\.g|i\.e|because of (?:this|that)|these|those|they|moreover"
    r"|the (?:former|latter)|furthermore|in (?:particular|other words)|specifically|ok(?:ay)?"
    r"|not an?|whichever)\b|\(?\d[.)] "
)
# "This" as a pronoun, and not as in "this lock".
_POINTS = re.compile(
    r"(?i)^(?:\w+: )?(?:it(?!'s| is)|needed|required|necessary)\b|^(?:\w+: )?this \w+s\b"
    r"|\b(?:set|do|doing|need|use|call|check|keep|skip|want) (?:this|these|it here)"
    r"(?:[,.;:]| (?:to|in|for|if|so|because|before|after|here|when|since|as|on|whether)\b)"
    r"|(?:^|^\w+: |\bif )this (?:is|isn't|was|can|can't|must|should|will|would|may|might|has)\b"
)
_FOR_THE_CHECKER = any_of(r"mypy|pyright|type[- ]ignored?|type (?:hint|checker)s?|linter|clippy")


def merit(text: str) -> float:
    """Score from 0 to 1. A reason, a warning, a named danger and being specific all count."""
    gained = (
        _credit(REASON, text, 0.24, 0.07)
        + _credit(WARNING, text, 0.16, 0.05)
        + _credit(_HAZARD, text, 0.13, 0.06)
        + _credit(_NAME, text, 0.08, 0.05)
        + 0.16 * min(len(text.split()) / 35, 1)
    )
    return gained * clarity(text)


def clarity(text: str) -> float:
    """Return less than 1 for a passage that is unsure of itself, or needs what stood around it."""
    faults = (
        (_UNSURE.search(text), 0.6),
        (_PERSONAL.search(text), 0.75),
        (_ELSEWHERE.search(text), 0.7),
        (continues_earlier_text(text), 0.55),
        (points_outside(text), 0.75),
        (_FOR_THE_CHECKER.search(text), 0.7),
    )
    left = 1.0
    for is_present, share in faults:
        left *= share if is_present else 1
    return left


def continues_earlier_text(text: str) -> bool:
    return bool(_CONTINUATION.match(text))


def points_outside(text: str) -> bool:
    """Tell whether a text opens by speaking of something that it does not name."""
    return bool(_POINTS.search(text.partition(". ")[0][:80]))


def is_specific(text: str) -> bool:
    return bool(_NAME.search(text))


def _credit(cue: re.Pattern[str], text: str, first: float, second: float) -> float:
    count = len({each.casefold() for each in cue.findall(text)})
    return first * (count > 0) + second * (count > 1)


def diversified(
    proposals: Iterable[Proposal], group: Callable[[Proposal], str], decay: float
) -> Iterator[Proposal]:
    """Each further proposal of a group scores less, so that no one file fills the inbox."""
    seen: Counter[str] = Counter()
    for proposal in sorted(proposals, key=lambda proposal: (-proposal.score, proposal.place)):
        yield proposal._replace(
            score=round(min(proposal.score, 1) * decay ** seen[group(proposal)], 6)
        )
        seen[group(proposal)] += 1
