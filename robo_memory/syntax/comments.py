"""This module finds comments by skipping strings, which is quicker than lexing but less sure."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from robo_memory.syntax.lexed.languages import LANGUAGES

COMMENTED_LANGUAGES = ("python", *LANGUAGES)

_PYTHON = (
    r"(?P<comment>#[^\n]*+)"
    r'|"""(?>(?:[^"\\]++|\\.|"(?!""))*)(?:""")?'
    r"|'''(?>(?:[^'\\]++|\\.|'(?!''))*)(?:''')?"
    r'|"(?>(?:[^"\\\n]++|\\.)*)"?'
    r"|'(?>(?:[^'\\\n]++|\\.)*)'?"
)
_SLASHES = r"(?P<comment>//[^\n]*+|/\*.*?(?:\*/|\Z))"
_TEMPLATE = r"`(?>(?:[^`\\]++|\\.)*)`?"
_REGEX_LITERAL = r"[(=,:] ?/(?![/*])(?>(?:[^/\\\n]++|\\[^\n])*)/"
_LINE_MARKER = re.compile(r"^(?:#+:?|//[/!]*) ?")
_BLOCK_MARKER = re.compile(r"^\s*(?:/\*+!?|\*(?!/)) ?|(?<![\s*])\s*+\*++/$|^\s*+\*++/$")


class Comment(NamedTuple):
    lines: list[str]  # without their markers
    first_line: int
    last_line: int
    follows_code: bool  # on its first line
    is_documentation: bool  # by its marker


def comments_in(text: str, language: str) -> Iterator[Comment]:
    """Line comments that stand one below the other, in one column, are one comment."""
    run: Comment | None = None
    run_column = -1
    line, counted_to = 1, 0
    for match in _pattern(language).finditer(text):
        if not (written := match["comment"]):
            continue
        start = match.start()
        line += text.count("\n", counted_to, start)
        counted_to = start
        before = text[text.rfind("\n", 0, start) + 1 : start]
        is_block, follows_code = written.startswith("/*"), bool(before.strip())
        marker = _BLOCK_MARKER if is_block else _LINE_MARKER
        lines = [marker.sub("", each.rstrip()) for each in written.split("\n")]
        column = -1 if is_block else len(before)
        if run and run.last_line == line - 1 and 0 <= column == run_column and not follows_code:
            run.lines.extend(lines)
            run = run._replace(last_line=line)
            continue
        if run:
            yield run
        is_documentation = written.startswith(("/**", "/*!", "///", "//!", "#:"))
        run = Comment(lines, line, line + len(lines) - 1, follows_code, is_documentation)
        run_column = column
    if run:
        yield run


@cache
def _pattern(language: str) -> re.Pattern[str]:
    if language == "python":
        return re.compile(_PYTHON, re.DOTALL)
    rules = LANGUAGES[language]
    skipped = [rules.string, *([_TEMPLATE, _REGEX_LITERAL] if rules.regex_literals else [])]
    return re.compile("|".join([_SLASHES, r"\\.", *skipped]), re.ASCII | re.DOTALL)
