"""One task against the stores' text, in two steps.

Every match gets a rough score, the sum of its terms' weights, from the index alone. Only the best
of them are read and scored in full, so that a common word costs little.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from heapq import nlargest

from robo_memory.recall import guesses, query
from robo_memory.recall.query import Word
from robo_memory.recall.relevance import rarity, relevance
from robo_memory.store.store import Store

_MOST_WORDS = 48
_MOST_CORRECTED = 4
_GUESS_WEIGHT = 0.5
_LEAST_READ = 60
_MOST_TIES_READ = 400


class Search:
    """The stores count as one body of text, so that their scores can be compared."""

    def __init__(self, stores: Sequence[Store], task: str, *, guessing: bool = True) -> None:
        self._stores = stores
        self._postings: dict[str, dict[Store, list[int]]] = {}
        self.size = sum(store.memories.count() for store in stores)
        self.asked = query.read(task)
        self.words = self._rarest(self.asked)
        self._weights = {word.term: (word.term, self._weight(word)) for word in self.words}
        # The guesses that can make a match, where the others only add to one.
        self._readings: dict[Word, list[str]] = {}
        if guessing:
            self._guess()

    def frequency(self, term: str) -> int:
        return sum(map(len, self._having(term).values()))

    def matches(self, store: Store, *, by_any_word: bool = False) -> dict[int, float]:
        """Every memory that matches, with its rough score.

        It takes a telling word to match, or a guess at most of them.
        """
        telling = [word for word in self.words if word.is_telling or by_any_word] or self.words
        deciding = sorted((word.term for word in telling), key=self.frequency, reverse=True)
        rough: dict[int, float] = {}
        for term in deciding:
            _add(rough, self._having(term)[store], self._weights[term][1])
        for key in self._guessed(store, telling):
            rough.setdefault(key, 0.0)
        for term in sorted(self._weights.keys() - deciding):
            known = filter(rough.__contains__, self._having(term)[store])
            _add(rough, list(known), self._weights[term][1])
        return rough

    def retired(self, store: Store) -> list[int]:
        """Among them are all the matches that are not live."""
        return store.text.retired_with_any(term for term in self._weights if self.frequency(term))

    def best(self, store: Store, rough: Mapping[int, float], count: int) -> dict[int, float]:
        """The best of these matches, in order, with their full scores. Of equals, the newest."""
        wanted = max(_LEAST_READ, 2 * count)
        cut = min(nlargest(wanted, rough.values()), default=0.0)
        leaders = [(score, key) for key, score in rough.items() if score >= cut]
        leaders.sort(reverse=True)
        scores = self.scores(store, (key for _, key in leaders[: wanted + _MOST_TIES_READ]))
        order = sorted(scores, key=lambda key: (scores[key], key), reverse=True)
        return {key: scores[key] for key in order[:count]}

    def scores(self, store: Store, memory_ids: Iterable[int]) -> dict[int, float]:
        return {
            key: relevance(self._weights, statement.split(), context.split())
            for key, statement, context in store.text.entries(memory_ids)
        }

    def _having(self, term: str) -> dict[Store, list[int]]:
        if term not in self._postings:
            self._postings[term] = {store: store.text.having(term) for store in self._stores}
        return self._postings[term]

    def _weight(self, word: Word) -> float:
        return word.emphasis * rarity(self.frequency(word.term), self.size)

    def _rarest(self, words: list[Word]) -> list[Word]:
        """A long text is searched for by those of its words that the fewest memories have."""
        if len(words) <= _MOST_WORDS:
            return words
        counts: Counter[str] = Counter()
        for store in self._stores:
            counts.update(store.text.frequencies(word.term for word in words))
        known = [word for word in words if word.term in counts]
        known.sort(key=lambda word: (not word.is_telling, counts[word.term]))
        return known[:_MOST_WORDS] if any(word.is_telling for word in known) else []

    def _guess(self) -> None:
        unknown = [word for word in self.words if not self.frequency(word.term)]
        # Comparing with every term of one initial is slow, and worth it only as a last resort.
        trusted_letters = 1 if len(unknown) == len(self.words) else 2
        for word in self.words:
            relatives = guesses.relatives(word)
            readings = relatives.copy() if word in unknown else []
            for store in self._stores:
                readings += guesses.completions(store.text, word)
                if word in unknown[:_MOST_CORRECTED]:
                    readings += guesses.corrections(store.text, word, trusted_letters)
            self._readings[word] = [term for term in readings if term != word.term]
            self._stand_in(word, readings + relatives)

    def _stand_in(self, word: Word, terms: Iterable[str]) -> None:
        for term in terms:
            if term not in self._weights and (having := self.frequency(term)):
                either = rarity(having + self.frequency(word.term), self.size)
                self._weights[term] = word.term, _GUESS_WEIGHT * word.emphasis * either

    def _guessed(self, store: Store, words: Collection[Word]) -> list[int]:
        # The parts of a name speak for it.
        voters = [word for word in words if not word.is_name] or words
        votes: Counter[int] = Counter()
        for word in voters:
            terms = self._readings.get(word, ())
            votes.update({key for term in terms for key in self._having(term)[store]})
        return [key for key, count in votes.items() if 2 * count > len(voters)]


def _add(scores: dict[int, float], memory_ids: list[int], weight: float) -> None:
    if not scores:
        scores.update(dict.fromkeys(memory_ids, weight))
        return
    so_far = scores.get
    for key in memory_ids:
        scores[key] = so_far(key, 0.0) + weight
