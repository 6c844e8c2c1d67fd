"""What a commit's message teaches, if it explains a fix or a revert."""

import re

from robo_memory.harvest import prose
from robo_memory.harvest.merit import REASON, any_of, leans_back, merit
from robo_memory.lean import NamedTuple

_LONGEST_MESSAGE = 20_000
_FEWEST_WORDS = 8
_UNEXPLAINED, _ONLY_A_SUBJECT, _IN_MID_MESSAGE = 0.8, 0.7, 0.85

_FIX = any_of(
    r"(?:bug|hot)?fix(?:e[sd]|ing)?|bug|regression|revert(?:s|ed)?|prevent|avoid|correct(?:ly)?|don't"
    r"|do not|no longer|work ?around|crash|panic|leak|race|deadlock|guard|reject|restore|repair|stop"
)
_REPORTS_A_FIX = any_of(
    r"fix(?:e[sd])? (?:#\d+|https?:|(?:a|the|this) (?:bug|regression))|this fixes"
)
_CHORE = re.compile(
    r"(?i)^(?:docs?|tests?|ci|chore|style|build|deps|release|feat|refactor|readme|changelog)\b[^: ]*:"
    r"|^(?:merge|bump|release|fixup!|squash!|wip)(?!\w)"
    r"|\b(?:typos?|spelling|grammar|lint\w*|clippy|flake8|mypy|gofmt|rustfmt|docstrings?|changelog"
    r"|readme|documentation|pre-commit|typing|type (?:hints?|annotations?))\b"
)
_KIND = re.compile(r"(?i)^(?:bug|hot)?fix(?:\(([^)]*)\))?!?:\s*")
_REVERT = re.compile(r'(?i)revert:? "(.*)"$')
_TICKET = re.compile(
    r"(?i)\s*[(\[](?:(?:fix(?:e[sd])?|close[sd]?) )?(?:#|gh-)\d+[)\]]|\s*\[(?:skip ci|ci skip)\]"
)
_NOISE = re.compile(
    r"(?i)\s*(?:[\w-]+-(?:by|id|on|to|url|session)\s*:|(?:cc|bug|refs?|link|issue|pr|fixes|closes|see)\s*:"
    r"|\(?cherry[- ]picked from|[-*] \[[ x]\]|#{1,6} |\[\w+\]: |https?://\S+\s*$|\W*generated (?:with|by) "
    r"|(?:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|related to|pr|part of|updates)"
    r"(?: issue)?:? (?:[\w/-]*#\d+|gh-\d+|https?://\S+)[,. ]*)+$"
    r"|(?:description|summary|motivation|problem|solution|changes|root cause):?\s*$)"
)
_REVERTED = re.compile(r"(?i)this reverts commit\s+[0-9a-f]{7,}[.,]?")
_TEMPLATE_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_AFTERWORD = re.compile(r"(?im)^[#* ]*(?:conflicts:|test plan\b|checklist\b|testing:?$|tests?:$)")
_ASIDE = re.compile(
    r"(?i)(?:also,? )?(?:add(?:s|ed)?|includes?|updates?) .{0,40}\b(?:tests?|coverage|changelog)\b"
    r"|(?:regression |unit |the )?tests? (?:added|covers?)|thanks|(?:fix(?:e[sd])?|close[sd]|refs?|see) \S+$"
)
_FAULT = any_of(
    r"previously|used to|before this|no longer|instead of|rather than|fail(?:s|ed|ing)?|incorrect(?:ly)?"
    r"|wrong(?:ly)?|(?:was|were|did|does)(?:n't| not)|but|however|problem|broke|missing|without|would"
)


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
    options = [
        (_merit(title, text) * (_IN_MID_MESSAGE if start else 1), text)
        for start in range(min(len(paragraphs), 3))
        if (text := _passage(paragraphs[start:], prose.LONGEST_STATEMENT - len(title) - 1))
    ]
    if options:
        score, text = max(options)
        whole = "\n\n".join(paragraphs)
        details = whole[: prose.LONGEST_DETAILS] if len(whole) > len(text) + 20 else None
        return Lesson(score, f"{title} {text}", details)
    if REASON.search(title) and len(title.split()) >= _FEWEST_WORDS:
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
        # A squashed branch lists its commits like this. What follows the first is about the review.
        if paragraph.startswith("* "):
            if paragraphs:
                break
        elif kept := [each for each in prose.sentences(paragraph) if not _ASIDE.match(each)]:
            paragraphs.append(prose.closed(" ".join(kept)))
    return paragraphs


def _passage(paragraphs: list[str], room: int) -> str:
    parts: list[str] = []
    for paragraph in paragraphs:
        parts += prose.sentences(paragraph)
        if paragraph.endswith(":"):  # What it announces was code, and has been left out.
            break
    text = prose.fitted(parts, room)
    is_explained = REASON.search(text) or _FAULT.search(text)
    return text if is_explained and len(text.split()) >= _FEWEST_WORDS else ""


def _merit(title: str, text: str) -> float:
    score = merit(f"{title} {text}") + 0.1 * bool(_FAULT.search(text))
    is_doubtful = leans_back(text) or prose.BULLET.match(text)
    return score * (_UNEXPLAINED if is_doubtful else 1)
