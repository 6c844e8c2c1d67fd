"""Stored text is made safe to show on one line, to a terminal, a CI log or an agent."""

# These shape emoji and some scripts, and can neither move nor hide text.
_JOINERS = "\u200c\u200d"


def inert(text: str) -> str:
    """Return one line, in which every control character is spelled out."""
    if not text.isprintable():
        text = "".join(map(_visible, text))
    # Older CI runners obey `##[command]` anywhere in a line.
    return text.replace("##[", "## [").replace("##vso[", "## vso[")


def _visible(character: str) -> str:
    if character.isprintable() or character in _JOINERS:
        return character
    if character in "\t\u00a0\u202f\u3000":
        return " "
    return character.encode("unicode_escape").decode()
