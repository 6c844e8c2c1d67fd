"""Turns prose and code into the words that are indexed and searched for."""

import re
from functools import lru_cache

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being but by can could
    did do does doing for from had has have how i if in into is it its just may me might must my no
    nor not of on only or our s shall should so some such t than that the their them then there
    these they this those to us use used using was way we were what when where whether which while
    who why will with would you your""".split()  # noqa: SIM905
)

_WORD = re.compile(r"\w+(?:\+\+|#(?!\w))?")
_PARTS = r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[0-9]+"
# Han, kana, hangul and Thai are written without spaces between words.
_UNSPACED = (("\u0e00", "\u0e7f"), ("\u3040", "\u9fff"), ("\uac00", "\ud7af"), ("\uf900", "\ufaff"))


def words(text: str) -> list[str]:
    """Lower-case words. An identifier gives its parts and also itself, without separators."""
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFKC", text)
    return [word for token in _WORD.findall(text) for word in _words_of(token)]


def query_words(text: str) -> list[str]:
    """The distinct words that carry a query's meaning, or all of them if none does."""
    distinct = list(dict.fromkeys(words(text)))
    return [word for word in distinct if word not in STOP_WORDS] or distinct


def stems(text: str) -> set[str]:
    """Rough stems, for comparing two short texts outside the index."""
    return {_stem(word) for word in words(text) if word not in STOP_WORDS}


def is_unspaced(character: str) -> bool:
    return any(first <= character <= last for first, last in _UNSPACED)


@lru_cache(maxsize=1 << 16)
def _words_of(token: str) -> tuple[str, ...]:
    if token.endswith(("+", "#")):
        return (token.lower().replace("++", "plusplus").replace("#", "sharp").replace("_", ""),)
    if not token.isascii():
        return _international_words(token)
    if token.isalpha() and (token.islower() or token.istitle()):
        return (token.lower(),)
    parts = [part.lower() for part in re.findall(_PARTS, token)]
    return (*parts, "".join(parts)) if len(parts) > 1 else tuple(parts)


def _international_words(token: str) -> tuple[str, ...]:
    from itertools import groupby

    found: list[str] = []
    for unspaced, characters in groupby(token, is_unspaced):
        run = "".join(characters)
        if unspaced:
            # Overlapping pairs find two-character words, which trigrams would miss.
            found += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
        elif run.isascii():
            found += _words_of(run)
        else:
            found += filter(None, run.lower().split("_"))
    return tuple(found)


def _stem(word: str) -> str:
    for suffix in ("ing", "ies", "ied", "es", "ed", "s"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            word = word.removesuffix(suffix)
            break
    return word[:-1] if len(word) > 3 and word[-1] in f"eys{word[-2]}" else word
