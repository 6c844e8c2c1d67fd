"""One task against the stores' text, in two steps.

The memories with the task's rarer terms get a rough score, the sum of those terms' weights, from
the index alone. Only the best of them are read and scored in full. Those that have nothing but its
commonest terms are only counted.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate

from robo_memory.recall import guesses, query
from robo_memory.recall.query import Word
from robo_memory.recall.relevance import rarity, relevance
from robo_memory.store.store import Store

_MAX_WORDS = 48
_MAX_POSTINGS = 10_000
_MAX_CORRECTED = 4
_GUESS_WEIGHT = 0.5
_MIN_READ = 60
_WORDS_TO_COVER = 7
_MAX_TIES_READ = 200


class Matches:
    """The rough scores of one store's matches, which may leave out those by common terms alone."""

    def __init__(
        self, store: Store, rough: dict[int, float], guessed: list[int], terms_to_count: list[str]
    ) -> None:
        self.rough = rough
        self._store, self._guessed, self._terms_to_count = store, guessed, terms_to_count

    def count(self, *, also: Iterable[int] = (), but: Iterable[int] = (), live: bool) -> int:
        """The caller has taken `but` out of `rough`, and for `live` the retired memories too."""
        others = set(also).difference(self.rough)
        if not self._terms_to_count:
            return len(self.rough) + len(others)
        others.update(filter(self.rough.__contains__, self._guessed))
        unwanted = others.union(but)
        counted = self._store.text.count_with_any(self._terms_to_count, unwanted, live=live)
        return counted + len(others)


class Search:
    """The stores count as one body of text, so that their scores can be compared."""

    def __init__(self, stores: Sequence[Store], task: str, *, guessing: bool = True) -> None:
        self._stores = stores
        self._frequencies: Counter[str] = Counter()
        self.size = sum(store.memories.count() for store in stores)
        self.asked = query.read(task)
        self._look_up(word.term for word in self.asked)
        self.words = self._rarest(self.asked)
        self._weights = {word.term: (word.term, self._weight(word)) for word in self.words}
        # The guesses that can make a match, where the others only add to one.
        self._readings: dict[Word, list[str]] = {}
        if guessing:
            self._guess()

    def frequency(self, term: str) -> int:
        return self._frequencies[term]

    def coverage(self, score: float) -> float:
        """A score, as a share of the task's weightiest words. No memory has all of a long one."""
        weights = sorted(self._weights[word.term][1] for word in self.words)
        return score / (sum(weights[-_WORDS_TO_COVER:]) or 1.0)

    def matches(self, store: Store, *, by_any_word: bool = False, whole: bool = False) -> Matches:
        """It takes a telling word to match, or a guess at most of them.

        `whole` lists every match, however common its terms.
        """
        telling = [word for word in self.words if word.is_telling or by_any_word] or self.words
        deciding = self._known(word.term for word in telling)
        listed = deciding if whole else self._affordable(deciding)
        rough: dict[int, float] = {}
        for term in reversed(listed):
            _add(rough, store.text.having(term), self._weights[term][1])
        guessed = [key for key in self._guessed(store, telling) if key not in rough]
        rough |= dict.fromkeys(guessed, 0.0)
        for term in self._affordable(self._known(self._weights.keys() - deciding)):
            known = filter(rough.__contains__, store.text.having(term))
            _add(rough, list(known), self._weights[term][1])
        return Matches(store, rough, guessed, deciding if listed != deciding else [])

    def retired(self, store: Store) -> list[int]:
        """Among them are all the matches that are not live."""
        return store.text.retired_with_any(self._known(self._weights))

    def best(self, store: Store, rough: Mapping[int, float], count: int) -> dict[int, float]:
        """The best of these matches, in order, with their full scores. Of equals, the newest."""
        wanted = max(_MIN_READ, count + _MIN_READ // 2)
        cut = min(sorted(rough.values())[-wanted:], default=0.0)
        leaders = [(score, key) for key, score in rough.items() if score >= cut]
        leaders.sort(reverse=True)
        scores = self.scores(store, (key for _, key in leaders[: wanted + _MAX_TIES_READ]))
        order = sorted(scores, key=lambda key: (scores[key], key), reverse=True)
        return {key: scores[key] for key in order[:count]}

    def scores(self, store: Store, memory_ids: Iterable[int]) -> dict[int, float]:
        return {
            key: relevance(self._weights, statement.split(), context.split())
            for key, statement, context in store.text.entries(memory_ids)
        }

    def _look_up(self, terms: Iterable[str]) -> None:
        new = set(terms).difference(self._frequencies)
        for store in self._stores if new else ():
            self._frequencies.update(store.text.frequencies(new))

    def _known(self, terms: Iterable[str]) -> list[str]:
        """Those that some memory has, the rarest first."""
        return sorted(filter(self.frequency, terms), key=lambda term: (self.frequency(term), term))

    def _affordable(self, terms: list[str]) -> list[str]:
        totals = accumulate(map(self.frequency, terms))
        return terms[: max(1, sum(total <= _MAX_POSTINGS for total in totals))]

    def _weight(self, word: Word) -> float:
        return word.emphasis * rarity(self.frequency(word.term), self.size)

    def _rarest(self, words: list[Word]) -> list[Word]:
        """A long text is searched for by those of its words that the fewest memories have."""
        if len(words) <= _MAX_WORDS:
            return words
        known = [word for word in words if self.frequency(word.term)]
        known.sort(key=lambda word: (not word.is_telling, self.frequency(word.term)))
        return known[:_MAX_WORDS] if any(word.is_telling for word in known) else []

    def _guess(self) -> None:
        unknown = [word for word in self.words if not self.frequency(word.term)]
        # Comparing with every term of one initial is slow, and worth it only as a last resort.
        trusted_letters = 1 if len(unknown) == len(self.words) else 2
        for word in self.words:
            relatives = guesses.relatives(word)
            readings = relatives.copy() if word in unknown else []
            for store in self._stores:
                readings += guesses.completions(store.text, word)
                if word in unknown[:_MAX_CORRECTED]:
                    readings += guesses.corrections(store.text, word, trusted_letters)
            self._readings[word] = [term for term in readings if term != word.term]
            self._stand_in(word, readings + relatives)

    def _stand_in(self, word: Word, terms: list[str]) -> None:
        self._look_up(terms)
        for term in terms:
            if term not in self._weights and (having := self.frequency(term)):
                either = rarity(having + self.frequency(word.term), self.size)
                self._weights[term] = word.term, _GUESS_WEIGHT * word.emphasis * either

    def _guessed(self, store: Store, words: Collection[Word]) -> list[int]:
        # The parts of a name speak for it.
        voters = [word for word in words if not word.is_name] or words
        votes: Counter[int] = Counter()
        for word in voters:
            terms = self._known(self._readings.get(word, ()))
            votes.update({key for term in terms for key in store.text.having(term)})
        return [key for key, count in votes.items() if 2 * count > len(voters)]


def _add(scores: dict[int, float], memory_ids: list[int], weight: float) -> None:
    if not scores:
        scores.update(dict.fromkeys(memory_ids, weight))
        return
    so_far = scores.get
    for key in memory_ids:
        scores[key] = so_far(key, 0.0) + weight
