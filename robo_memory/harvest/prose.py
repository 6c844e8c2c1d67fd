"""This module cuts what people wrote into sentences, and fits them into a field."""

import re
from collections.abc import Iterable, Iterator

from robo_memory.model.fields import MAX_CHARACTERS

LONGEST_STATEMENT = MAX_CHARACTERS["statement"]
LONGEST_REASON = MAX_CHARACTERS["why_it_matters"]
LONGEST_DETAILS = 4000
BULLET = re.compile(r"\s*(?:[-+*•]|\d{1,3}[.)])\s+")

_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\betc)(?<!\.)[.!?][)\"']?\s+(?=\S)"
)
_CODE_LINE = re.compile(
    r"[;{}]\s*$|^\s*(?:>>>|\$ |[})\]]|@\w+|#include|(?:from \S+ )?import \S+$|\|.*\|\s*$)"
    r"|^\s*(?:(?:let|var|const) )?[\w.\[\]]+ (?::|[-+|])?= \S"
    r"|^\s*(?:return |await )?[\w.:]+\((?:.*\))?[,:]?$"
    r"|^\s*(?:def|class|if|elif|for|while|with) .*[()=\[].*:$"
)
_NEW_SENTENCE = re.compile(r"\s*(?:The|This|That|These|We|It|If|When|Also|Note|So|But|Use) [a-z]")
_REFERENCE = re.compile(
    r"(?i)[(\[]?(?:(?:see(?: also)?|refs?|references?|(?:read )?more(?: at)?|source|issues?):? )?"
    r"(?:(?:<?https?://\S++|#\d++)[,. ]*+)+\W*$"
)


def sentences(text: str) -> list[str]:
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece.strip() for piece in pieces if piece.strip()]


def without_references(parts: Iterable[str]) -> list[str]:
    """Drop the sentences that only give an address."""
    return [part for part in parts if not _REFERENCE.match(part)]


def fitted(parts: Iterable[str], room: int) -> str:
    """Join as many whole sentences as fit, less a last one that only announces something."""
    kept: list[str] = []
    for part in parts:
        room -= len(part) + 1
        if room < 0:
            break
        kept.append(part)
    while kept and kept[-1].endswith(":"):
        kept.pop()
    return " ".join(kept)


def closed(text: str) -> str:
    is_closed = not text or re.search(r"[.!?。][)\"']*$|:$", text[-4:])
    return text if is_closed else f"{text.rstrip(',;')}."


def is_code(line: str) -> bool:
    # Prose can end a line with a semicolon too, but has few brackets or signs.
    is_wordy = len(line.split()) > 5 and not re.search(r"[={}]|\w\(", line)
    return not is_wordy and bool(_CODE_LINE.search(line[:200]))


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Yield unwrapped paragraphs, without the code and the output that stand among them."""
    held: list[str] = []
    is_fenced = False
    for line in [*lines, ""]:
        is_fence = line.lstrip().startswith(("```", "~~~"))
        is_fenced ^= is_fence
        is_shown = is_fence or is_fenced or (not held and line.startswith(("    ", "\t")))
        if not is_shown and re.search(r"\w", line) and not is_code(line):
            if held and held[-1][-1:].isalnum() and _NEW_SENTENCE.match(line):
                held[-1] += "."
            held.append(line)
        elif held:
            yield " ".join(" ".join(held).split())
            held = []
