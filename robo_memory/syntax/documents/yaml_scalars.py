"""This module gives a YAML scalar one spelling where every reader takes its spellings alike."""

import re

_STARTS_AS_TEXT = re.compile(r"[A-Za-z/$]")
_TYPED_WORDS = frozenset({"y", "n", "yes", "no", "on", "off", "true", "false", "null"})
_LINE = re.compile(r"( *+)([^\n]*+)(\n?)")
_DOCUMENT_MARKER = re.compile(r"(?:---|\.\.\.)(?![^ \t])")


def unquoted(scalar: str) -> str:
    """Escapes between double quotes stay as they are written."""
    if scalar.startswith("'"):
        return scalar[1:-1].replace("''", "'")
    return scalar[1:-1] if scalar.startswith('"') else scalar


def code_of(scalar: str) -> str:
    """`a`, `'a'` and `"a"` are the same; `1` and `"1"`, or `no` and `"no"`, are not."""
    text = unquoted(scalar)
    if scalar.startswith('"') and "\\" in scalar:
        style, text = '"', re.sub(r"\n[ \t]++", "\n", text)
    else:
        is_text = text != scalar or (
            _STARTS_AS_TEXT.match(text) and text.lower() not in _TYPED_WORDS
        )
        style, text = "'" if is_text else "=", _folded(text)
    return f"{style}{len(text)}:{text}"


def block_body(text: str, start: int, header: str, margin: int) -> tuple[str, int]:
    """Return the lines of a `|` or `>` scalar less their margin, and where its text ends."""
    digit = header.strip("|>+-")
    indent = max(margin, 0) + int(digit) if digit else None
    lines: list[str] = []
    end = filled_lines = 0
    for line in _LINE.finditer(text, start):
        spaces, content, line_break = line.groups()
        if content:
            indent = max(len(spaces), margin + 1) if indent is None else indent
            if len(spaces) < indent or (not spaces and _DOCUMENT_MARKER.match(content)):
                break
        kept = "" if indent is None else spaces[indent:] + content
        lines.append(kept + line_break)
        if kept:
            end, filled_lines = line.end(2), len(lines)
    return "".join(lines if "+" in header else lines[:filled_lines]), end


def _folded(text: str) -> str:
    """One line break is a space, and each further one is a line break."""
    if "\n" not in text:
        return text
    first, *middle, last = text.split("\n")
    lines = [first.rstrip(" \t"), *(line.strip(" \t") for line in middle), last.lstrip(" \t")]
    return re.sub(r"\n(\n*+)", lambda breaks: breaks[1] or " ", "\n".join(lines))
