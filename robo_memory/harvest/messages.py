"""This module extracts what a commit's message teaches, if it explains a fix or a revert."""

import re
from typing import NamedTuple

from robo_memory.harvest import prose
from robo_memory.harvest.markdown import plain
from robo_memory.harvest.merit import REASON, any_of, continues_earlier_text, is_specific, merit

_LONGEST_MESSAGE = 20_000
_MIN_WORDS = 8
_DOUBTFUL, _ONLY_A_SUBJECT, _IN_MID_MESSAGE, _BUILD_UP = 0.8, 0.7, 0.8, 0.8

_FIX = any_of(
    r"(?:bug|hot)?fix(?:e[sd]|ing)?|bug|regression|revert(?:s|ed)?|prevent|avoid|correct(?:ly)?"
    r"|don't|do not|no longer|work ?around|crash|panic|leak|race|deadlock|guard|reject|restore"
    r"|repair|stop"
)
_REPORTS_A_FIX = any_of(
    r"fix(?:e[sd])?:? (?:#\d+|https?|(?:a|the|this) (?:bug|regression))|this fixes"
)
_CHORE = re.compile(
    r"(?i)^(?:docs?|tests?|testing|ci|chore|style|build|deps|release|feat|refactor)\b[^: ]*:"
    r"|^(?:merge|bump|release|fixup!|squash!|wip)(?!\w)"
    r"|\b(?:typos?|spelling|grammar|lint\w*|clippy|flake8|mypy|gofmt|rustfmt|docstrings?|changelog"
    r"|readme|documentation|pre-commit|typing|type (?:hints?|annotations?))\b"
)
_KIND = re.compile(r"(?i)^(?:bug|hot)?fix(?:\(([^)]*)\))?!?:\s*")
_REVERT = re.compile(r'(?i)revert:? "(.*)"$')
_TICKET = re.compile(
    r"(?i) ?(?:[(\[](?:(?:fix(?:e[sd])?|close[sd]?) )?(?:#|gh-)\d+[)\]]|\[(?:skip ci|ci skip)\])"
)
_NOISE = re.compile(
    r"(?i)\s*+(?:(?:[\w-]+-(?:by|id|on|to|url|session)|cc|bug|refs?|link|issue|pr|fixes|closes) ?:"
    r"|\(?cherry[- ]picked from|[-*] \[[ x]\]|#{1,6} |\[\w+\]: "
    r"|\W{0,4}generated (?:with|by) "
    r"|(?:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|related to|pr|part of|updates)"
    r"(?: issue)?:? (?:[\w/-]*#\d+|gh-\d+|https?://\S++)[,. ]*+)+$"
    r"|(?:description|summary|motivation|problem|solution|changes|root cause):?\s*$)"
)
_REVERTED = re.compile(r"(?i)this reverts commit\s+[0-9a-f]{7,}[.,]?")
_TEMPLATE_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_AFTERWORD = re.compile(r"(?im)^[#* ]*(?:conflicts:|test plan\b|checklist\b|testing:?$|tests?:$)")
_ASIDE = re.compile(
    r"(?i)(?:also,? )?(?:add(?:s|ed)?|includes?|updates?) .{0,40}\b(?:tests?|coverage|changelog)\b"
    r"|(?:regression |unit |the )?tests? (?:added|covers?)|thanks|rebased"
    r"|(?:fix(?:e[sd])?|close[sd]|refs?|see) \S+$"
)
_FAULT = any_of(
    r"previously|used to|before this|no longer|instead of|rather than|fail(?:s|ed|ing)?|however"
    r"|incorrect(?:ly)?|wrong(?:ly)?|(?:was|were|did|does)(?:n't| not)|but|problem|broke|missing"
    r"|without|would|caus(?:e[sd]|ing)"
)
_MID_SENTENCE = re.compile(r"(?:is|and|but|or|which|to|because|so|with|instead) ")
_GOES_ON = re.compile(r"This (?!commit|change|PR|patch|fix|is a|reverts)")
_LIST = re.compile(r"(?:\w+(?: \w+)?: )?(?:[-*]|1[.)]) ")


class Lesson(NamedTuple):
    merit: float
    statement: str
    details: str | None


def lesson_in(message: str) -> Lesson | None:
    subject, _, body = message[:_LONGEST_MESSAGE].strip().replace("\r\n", "\n").partition("\n")
    if not (_FIX.search(subject) or _REPORTS_A_FIX.search(body)) or _CHORE.search(subject):
        return None
    if body and not body.startswith("\n") and body[0].islower() and not _NOISE.match(body):
        rest, _, body = body.partition("\n\n")  # The subject ran over its line.
        subject = " ".join(
            [subject, *(line for line in rest.split("\n") if not _NOISE.match(line))]
        )
    title = _title(subject)
    paragraphs = _explanation(body)
    room = prose.LONGEST_STATEMENT - len(title) - 1
    options = [
        (_merit(title, text, paragraphs[start]) * (_IN_MID_MESSAGE if start else 1), text)
        for start in range(min(len(paragraphs), 3))
        if (text := _passage(paragraphs[start:], room))
    ]
    if options:
        score, text = max(options)
        whole = "\n\n".join(paragraphs)
        # Of a long story, the part that fits is often only the build-up.
        score *= _BUILD_UP if len(whole) > 3 * len(text) else 1
        details = whole[: prose.LONGEST_DETAILS] if len(whole) > len(text) + 20 else None
        return Lesson(score, f"{title} {text}", details)
    if REASON.search(title) and len(title.split()) >= _MIN_WORDS:
        return Lesson(merit(title) * _ONLY_A_SUBJECT, title, None)
    return None


def _title(subject: str) -> str:
    subject = _TICKET.sub("", subject).strip()
    if reverted := _REVERT.match(subject):
        return f'"{reverted[1]}" was reverted.'
    if kind := _KIND.match(subject):
        subject = f"Fix{f' in {kind[1]}' if kind[1] else ''}: {subject[kind.end() :]}"
    return prose.closed(subject)


def _explanation(body: str) -> list[str]:
    body = _AFTERWORD.split(_REVERTED.sub("", _TEMPLATE_COMMENT.sub("", body)))[0]
    lines = ["" if _NOISE.match(line) else line for line in body.split("\n")]
    paragraphs: list[str] = []
    for paragraph in prose.paragraphs(lines):
        # So a squashed branch lists its commits. Those after the first answer the review.
        if paragraph.startswith("* "):
            if paragraphs:
                break
            continue
        sentences = prose.without_references(prose.sentences(plain(paragraph)))
        if kept := [each for each in sentences if not _ASIDE.match(each)]:
            paragraphs.append(prose.closed(" ".join(kept)))
    return paragraphs


def _passage(paragraphs: list[str], room: int) -> str:
    parts: list[str] = []
    for paragraph in paragraphs:
        # A list repeats the diff, and a small letter goes on from code that has been left out.
        if parts and (_LIST.match(paragraph) or _MID_SENTENCE.match(paragraph)):
            break
        parts += prose.sentences(paragraph)
        if paragraph.endswith(":"):  # What it announces was code, and has been left out.
            break
    text = prose.fitted(parts, room)
    is_explained = REASON.search(text) or _FAULT.search(text)
    return text if is_explained and len(text.split()) >= _MIN_WORDS else ""


def _merit(title: str, text: str, paragraph: str) -> float:
    score = merit(f"{title} {text}") + 0.1 * bool(_FAULT.search(text))
    doubts = (
        continues_earlier_text(text) or _LIST.match(text) or _GOES_ON.match(text),
        not _FAULT.search(text),
        not is_specific(text),
        len(text) < len(paragraph) / 2,
    )
    return score * _DOUBTFUL ** sum(map(bool, doubts))
