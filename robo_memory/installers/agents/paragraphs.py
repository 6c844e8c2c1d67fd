"""This module appends a paragraph to a text, so that cutting it out gives the same bytes back."""


def line_end(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def append(text: str, paragraph: str) -> str:
    end = line_end(text)
    paragraph = paragraph.replace("\n", end)
    if not text:
        return paragraph + end
    body = _without_line_end(text)
    return body + 2 * end + paragraph + text[len(body) :]


def cut(text: str, start: int, end: int) -> str:
    """`end` is where the paragraph's last line ends, before its line break."""
    if start == 0:
        return text[end:].removeprefix("\r").removeprefix("\n")
    return _without_line_end(_without_line_end(text[:start])) + text[end:]


def _without_line_end(text: str) -> str:
    return text[:-2] if text.endswith("\r\n") else text.removesuffix("\n")
