"""The endings are cut off English words, so that the forms of a word meet in one stem."""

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


def stem(word: str) -> str:
    """`word` is in lower case. A stem need not be a word: `caches` and `cached` give `cach`."""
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
