"""This module turns prose and code into the terms that are indexed and searched for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being but by can could
    did do does doing for from had has have how i if in into is it its just may me might must my no
    nor not of on only or our s shall should so some such t than that the their them then there
    these they this those to us use used uses using was way we were what when where whether which
    while who why will with would you your""".split()  # noqa: SIM905
)

_TOKEN = re.compile(r"\w+(?:\+\+|#(?!\w))?")
_JOINED = r"\b\w+(?:(?:[-./\\]|::)\w+)+"
_PARTS = r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[0-9]+"
# Han, kana, hangul and Thai are written without spaces between words.
_UNSPACED = (("\u0e00", "\u0e7f"), ("\u3040", "\u9fff"), ("\uac00", "\ud7af"), ("\uf900", "\ufaff"))

_VOWELS = frozenset("aeiouy")
_ENDS_IN_S = frozenset(
    ("alias", "always", "bias", "canvas", "dns", "https", "ios", "macos", "news")
)
# Each ending, with what takes its place and the least that must stand before it.
_DERIVED = (
    ("ization", "", 4),
    ("isation", "", 4),
    ("ification", "ifi", 3),
    ("ability", "", 4),
    ("ibility", "", 4),
    ("ation", "", 5),
    ("ator", "", 5),
    ("ment", "", 5),
    ("ness", "", 4),
    ("ency", "", 4),
    ("ence", "", 4),
    ("ance", "", 5),
    ("able", "", 4),
    ("ible", "", 4),
    ("tion", "t", 3),
    ("sion", "s", 4),
    ("ity", "", 5),
    ("ive", "", 5),
    ("ize", "", 4),
    ("ise", "", 5),
    ("ate", "", 5),
    ("ent", "", 5),
    ("ly", "", 4),
    ("al", "", 5),
    ("er", "", 4),
    ("or", "", 6),
)
_ENDINGS = tuple(ending for ending, _, _ in _DERIVED)


def tokens(text: str) -> list[str]:
    """Return the words and identifiers, as they are written."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFKC", text)
    return _TOKEN.findall(text)


def terms(text: str) -> list[str]:
    """Return stems, in order and without stop words. An identifier gives its parts, then itself."""
    return [term for token in tokens(text) for term in _terms_of(token)]


def stems(text: str) -> set[str]:
    return set(terms(text))


def indexed(text: str) -> tuple[list[str], list[str], list[str]]:
    """Return its `terms`, `joined_names` and `stop_words`, the last with repeats and in no order.

    None of them reaches across white space, and most of what stands between spaces recurs.
    """
    found: tuple[list[str], list[str], list[str]] = [], [], []
    own, joined, stopped = found
    for more_own, more_joined, more_stopped in map(_indexed_chunk, text.split()):
        own += more_own
        joined += more_joined
        stopped += more_stopped
    return found


def stop_words(text: str) -> list[str]:
    return sorted(STOP_WORDS.intersection(_TOKEN.findall(text.lower())))


def joined_names(text: str) -> Iterator[str]:
    """Yield `src/a.py`, `std::map` and `BUG-71` as one term each, and a path's file name too."""
    for chunk in text.split():
        for name in () if chunk.isalnum() else re.findall(_JOINED, chunk):
            for whole in dict.fromkeys((name, name.replace("\\", "/").rpartition("/")[2])):
                if whole.isascii() and (letters := "".join(filter(str.isalnum, whole))):
                    yield stem(letters.lower())


def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and any(first <= character <= last for first, last in _UNSPACED)


def parts_of(token: str) -> list[str]:
    """Return the words that a token is made of, in lower case and without accents."""
    if token.endswith(("+", "#")):
        return ["".join(parts_of(token.rstrip("+#"))) + ("sharp" if "#" in token else "plusplus")]
    if not token.isascii():
        return _international_parts(token)
    if token.isalpha() and (token.islower() or token.istitle()):
        return [token.lower()]
    return [part.lower() for part in re.findall(_PARTS, token)]


def whole_of(parts: list[str]) -> str | None:
    """Return an identifier without its separators, so that `get_user` and `getUser` are one."""
    return whole if len(parts) > 1 and (whole := "".join(parts)).isascii() else None


@lru_cache(maxsize=1 << 15)
def _indexed_chunk(chunk: str) -> tuple[tuple[str, ...], ...]:
    return tuple(terms(chunk)), tuple(joined_names(chunk)), tuple(stop_words(chunk))


@lru_cache(maxsize=1 << 15)
def _terms_of(token: str) -> tuple[str, ...]:
    parts = parts_of(token)
    return tuple(
        stem(word) for word in (*parts, whole_of(parts)) if word and word not in STOP_WORDS
    )


def _international_parts(token: str) -> list[str]:
    found: list[str] = []
    for unspaced, characters in groupby(token, is_unspaced):
        run = "".join(characters)
        if unspaced:
            # Overlapping pairs find two-character words, which trigrams would miss.
            found += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
        elif (plain := _without_accents(run)).isascii():
            found += parts_of(plain)
        else:
            found += _TOKEN.findall(_without_accents(plain.casefold()).replace("_", " "))
    return found


def _without_accents(text: str) -> str:
    from unicodedata import normalize

    return "".join(each for each in normalize("NFD", text) if not "\u0300" <= each <= "\u036f")


def stem(word: str) -> str:
    """Cut the endings off a lower-case English word: `caches` and `cached` give `cach`."""
    if len(word) < 3 or not (word.isascii() and word.isalpha()):
        return word
    return _levelled(_underived(_underived(_uninflected(_singular(word)))))


def _singular(word: str) -> str:
    if not word.endswith("s") or word.endswith(("ss", "us", "sis")) or word in _ENDS_IN_S:
        return word
    return f"{word[:-3]}y" if word.endswith("ies") and len(word) > 4 else word[:-1]


def _uninflected(word: str) -> str:
    base = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    if base == word or len(base) < 2 or word.endswith("eed") or _VOWELS.isdisjoint(base):
        return word
    if len(base) > 3 and base[-1] == base[-2] and base[-1] not in "fls":
        return base[:-1]
    return f"{base}e" if base.endswith(("at", "iz", "is", "bl", "nc")) or _is_short(base) else base


def _underived(word: str) -> str:
    for ending, replacement, least in _DERIVED if word.endswith(_ENDINGS) else ():
        if word.endswith(ending) and len(word) - len(ending) >= least:
            return word.removesuffix(ending) + replacement
    return word


def _levelled(word: str) -> str:
    """Drop the last letters in which forms still differ. `file` and `fill` stay apart."""
    if word.endswith("e") and len(word) > 3 and not _is_short(word[:-1]):
        word = word[:-1]
    if word.endswith("y") and len(word) > 2 and word[-2] not in _VOWELS:
        return f"{word[:-1]}i"
    return word[:-1] if len(word) > 4 and word[-1] == word[-2] else word


def _is_short(base: str) -> bool:
    """Tell whether it is one syllable that ends in a vowel and a consonant, as `hop` does."""
    return base[-1] not in "aeiouywx" and base[-2] in _VOWELS and _VOWELS.isdisjoint(base[:-2])
