"""Cuts what people wrote into sentences, and fits them into a field."""

import re
from collections.abc import Iterable, Iterator

from robo_memory.model.fields import MOST_CHARACTERS

LONGEST_STATEMENT = MOST_CHARACTERS["statement"]
LONGEST_REASON = MOST_CHARACTERS["why_it_matters"]
LONGEST_DETAILS = 4000
BULLET = re.compile(r"\s*(?:[-+*•]|\d{1,3}[.)])\s+")

_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\betc)(?<!\.)[.!?][)\"']?\s+(?=\S)"
)
_CODE_LINE = re.compile(
    r"[;{}]\s*$(?<![a-z] [a-z]{2};)|^\s*(?:>>>|\$ |[})\]]|@\w+|#include|(?:from \S+ )?import \S+$)"
    r"|^\s*(?:(?:let|var|const) )?[\w.\[\]]+ (?::|[-+|])?= \S|^\s*(?:return |await )?[\w.:]+\(.*\)?[,(:)]$"
    r"|^\s*(?:def|class|if|elif|for|while|with) .*[()=\[].*:$|^\s*\|.*\|\s*$"
)


def sentences(text: str) -> list[str]:
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece.strip() for piece in pieces if piece.strip()]


def fitted(parts: Iterable[str], room: int) -> str:
    """As many whole sentences as fit, less a last one that only announces something."""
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
    return (
        text if not text or text.rstrip(")\"'").endswith((*".!?:。",)) else f"{text.rstrip(',;')}."
    )


def is_code(line: str) -> bool:
    # Prose can end a line with a semicolon too, but has few brackets or signs.
    is_wordy = len(line.split()) > 5 and not re.search(r"[={}]|\w\(", line)
    return not is_wordy and bool(_CODE_LINE.search(line[:200]))


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Unwrapped, without the code and the output that stand among them."""
    held: list[str] = []
    is_fenced = False
    for line in [*lines, ""]:
        is_fence = line.lstrip().startswith(("```", "~~~"))
        is_fenced ^= is_fence
        is_shown = is_fence or is_fenced or (not held and line.startswith(("    ", "\t")))
        if not is_shown and re.search(r"\w", line) and not is_code(line):
            held.append(line)
        elif held:
            yield " ".join(" ".join(held).split())
            held = []
