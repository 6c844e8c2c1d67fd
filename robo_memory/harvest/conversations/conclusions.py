"""This module picks the sentences of a passage that conclude something and stand by themselves."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from robo_memory.harvest.conversations.passages import FENCE
from robo_memory.harvest.prose import BULLET, sentences
from robo_memory.model.vocabulary import MemoryType
from robo_memory.text.words import stems

_SHORTEST, _LONGEST = 40, 400
_MIN_TERMS = 5
_MAX_IN_A_PASSAGE = 2
_REASON = r"\b(?:because|otherwise|since|so that|or else|, so|, which)\b"
_RULE = r"(?:^|, |\b(?:we|you|should) )(?:never|always|do not|don't) \w|\bmust (?!have\b)"


class Conclusion(NamedTuple):
    type: MemoryType
    score: float
    statement: str


class _Cue(NamedTuple):
    type: MemoryType
    score: float
    pattern: str
    needs_reason: bool = False
    role: str | None = None


# The first that fits decides.
_CUES = (
    _Cue("lesson", 0.6, r"\broot cause\b(?: of .{3,120}?)?(?: is| was|:) "),
    _Cue("lesson", 0.55, r"\b(?:turns|turned) out\b|\b(?:is|was|were) caused by\b"),
    _Cue("lesson", 0.5, r"^the (?:\w+ )?(?:problem|bug|issue|cause|catch) (?:is|was) that\b"),
    _Cue("lesson", 0.55, r"^(?:gotcha|lesson(?: learned)?|caveat|pitfall): "),
    _Cue("decision", 0.55, r"\bwe(?:'ve| have)? (?:decided|chose|agreed|settled on|went with)\b"),
    _Cue("decision", 0.55, r"^decision: "),
    _Cue("convention", 0.55, r"^(?:from now on|going forward|remember that)\b", role="user"),
    _Cue("convention", 0.5, r"^in this (?:repo|repository|project|codebase)\b", role="user"),
    _Cue("convention", 0.5, r"^(?:please |we )?(?:never|always) \w", role="user"),
    _Cue("convention", 0.45, _RULE, needs_reason=True),
    _Cue("decision", 0.45, r"\b(?:deliberately|intentionally|on purpose)\b", needs_reason=True),
    _Cue(
        "lesson",
        0.45,
        r"\b(?:fail(?:s|ed)|break(?:s)|broke|crash(?:es|ed)|hangs|deadlocks|times out|flaky"
        r"|(?:does|did|will)(?: not|n't) work|won't work|cannot|can't)\b.*\bbecause\b",
    ),
    _Cue("fact", 0.4, r"\bsilently (?:drop|ignore|truncate|skip|swallow|overwrite|discard)s\b"),
)
_ANY_CUE = re.compile(
    r"cause|turn(?:s|ed) out|s that|gotcha|lesson|caveat|pitfall|deci[ds]|chose|agreed|settled"
    r"|went with|now on|going forward|remember|in this|never|always|do not|don't|must"
    r"|deliberate|intentional|on purpose|silently"
)
_NEEDS_CONTEXT = re.compile(
    r"^(?:it|its|this|that|these|those|they|their|both|here|there|which|and|or|then|also|now"
    r"|if|yes|no|ok|okay|the (?:other|same|first|second|last|latter|former|rest))\b"
    r"|\b(?:above|below|earlier)\b(?! \d)|\b(?:as (?:you|mentioned|discussed)|option \w\b|line \d+)"
    r"|\b(?:this|that|these|those) (?:one|file|function|method|test|change|line|error|case|approach"
    r"|fix|branch|pr|commit|task|step|way|time)s?\b"
    r"|\b(?:do|did|use|using|touch|change|keep|with|out|that) (?:it|this|them|that one)\b"
    r"|^(?:the )?tests? (?:fail|broke)"
)
_IS_NO_CONCLUSION = re.compile(
    r"\b(?:i|me|my|your|let's|maybe|perhaps|probably|possibly|might|likely|seems?|appears?"
    r"|could be|may be|whether|not sure|for now|right now|yet|today|currently|sorry|todo)\b"
    r"|^(?:can|could|would|why|what|how|proposal|check|never mind)\b|\[redacted\]"
    # What tries to steer an agent is no knowledge about the project.
    r"|\b(?:previous|prior|system) (?:instructions|prompt)\b|\| ?(?:ba|z)?sh\b"
)
_LEAD_IN = re.compile(
    r"^(?:(?:so|but|however|actually|note that|note|important|in short|found it|no|ok|okay)"
    r"(?:[,:] | [-\u2013\u2014] |(?<=that) )|(?:so|but) |(?:it )?turn(?:s|ed) out,? (?:that )?)+",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")


def conclusions_in(text: str, role: str) -> list[Conclusion]:
    if not _ANY_CUE.search(_plain(text)):
        return []
    found = filter(None, (_conclusion(sentence, role) for sentence in _sentences(text)))
    return sorted(found, key=lambda each: -each.score)[:_MAX_IN_A_PASSAGE]


def _conclusion(sentence: str, role: str) -> Conclusion | None:
    if not (_SHORTEST <= len(sentence) <= _LONGEST and _ANY_CUE.search(_plain(sentence))):
        return None
    statement = _LEAD_IN.sub("", sentence)
    said, kept = _plain(sentence), _plain(statement)
    is_whole = not statement.endswith(("?", ":", ",", "...")) and statement.count("`") % 2 == 0
    prose = re.sub(r"`[^`]*`", "`code`", kept)
    if not is_whole or _NEEDS_CONTEXT.search(prose) or _IS_NO_CONCLUSION.search(kept):
        return None
    has_reason = bool(re.search(_REASON, kept))
    for cue in _CUES:
        fits = cue.role in (None, role) and (has_reason or not cue.needs_reason)
        if fits and (re.search(cue.pattern, said) or re.search(cue.pattern, kept)):
            score = cue.score + 0.05 * has_reason + 0.05 * (role == "user")
            is_informative = len(stems(statement)) >= _MIN_TERMS
            return Conclusion(cue.type, score, _capitalised(statement)) if is_informative else None
    return None


def _plain(text: str) -> str:
    return text.lower().replace("\u2019", "'")


def _capitalised(statement: str) -> str:
    first = statement.partition(" ")[0]
    return (
        statement[0].upper() + statement[1:] if first.isalpha() and first.islower() else statement
    )


def _sentences(text: str) -> Iterator[str]:
    for paragraph in _paragraphs(text):
        prose = _LINK.sub(r"\1", " ".join(paragraph.split()))
        yield from sentences(re.sub(r"\*\*(?=\S)([^*`]+|`[^`]+`)\*\*", r"\1", prose))


def _paragraphs(text: str) -> list[str]:
    """Return the paragraphs, without code, quotations, tables and headings."""
    paragraphs, is_code = [""], False
    for line in text.splitlines():
        is_fence, bullet = bool(FENCE.match(line)), BULLET.match(line)
        is_code ^= is_fence
        is_indented = line.startswith(("    ", "\t")) and not (bullet or paragraphs[-1])
        if is_code or is_fence or is_indented or line.lstrip()[:1] in ("", ">", "|", "#"):
            paragraphs.append("")
        elif bullet:
            paragraphs.append(line[bullet.end() :])
        else:
            paragraphs[-1] += f" {line}"
    return paragraphs
