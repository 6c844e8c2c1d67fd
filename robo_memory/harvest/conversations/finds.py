"""Turns the conclusions in episodes into finds, anchored to the code that they name."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from robo_memory.drift.reader import Reader
from robo_memory.drift.verify import Verifier
from robo_memory.errors import AnchorError
from robo_memory.harvest.conversations.checkouts import Checkouts
from robo_memory.harvest.conversations.conclusions import conclusions_in
from robo_memory.harvest.conversations.mentions import Mentions
from robo_memory.model.episodes import Episode
from robo_memory.model.finds import Proposal
from robo_memory.model.progress import counting
from robo_memory.model.types import Anchor, Target

_MAX_FROM_A_CONVERSATION = 10
_FOR_AN_ANCHOR = 0.15
_MIN_SCORE = 0.5  # so a weak cue counts only in a sentence that names code, or is the user's


def finds_in(
    episodes: Iterable[Episode], checkouts: Checkouts, reader: Reader, verifier: Verifier
) -> Iterator[Proposal]:
    shortlists = _shortlists(episodes)
    if not shortlists:
        return
    mentions = Mentions(reader, checkouts, (f.statement for each in shortlists for f in each))
    anchors: dict[Target, Anchor] = {}
    for shortlist in counting("Anchoring conclusions", shortlists):
        finds = []
        for find in shortlist:
            targets = mentions.targets(find.statement)
            for target in set(targets) - anchors.keys():
                with suppress(AnchorError):
                    anchors[target] = verifier.anchor(target)
            own = tuple(anchors[target] for target in targets if target in anchors)
            score = round(find.score + _FOR_AN_ANCHOR * bool(own), 3)
            statement = _without_tops(find.statement, checkouts)
            finds.append(find._replace(statement=statement, anchors=own, score=score))
        good = (find for find in finds if find.score >= _MIN_SCORE)
        yield from _best(good, _MAX_FROM_A_CONVERSATION)


def _shortlists(episodes: Iterable[Episode]) -> list[list[Proposal]]:
    by_conversation: dict[str, list[Proposal]] = defaultdict(list)
    for episode in episodes:
        unit = f"{episode.agent}:{episode.conversation}"
        for kind, score, statement in conclusions_in(episode.text, episode.role):
            find = Proposal(unit, episode.place, score, kind, statement)
            others = [each for each in by_conversation[unit] if each.statement != statement]
            # Among equals the later wins: a conversation ends knowing more than it began with.
            by_conversation[unit] = _best([find, *others], 3 * _MAX_FROM_A_CONVERSATION)
    return list(by_conversation.values())


def _best(finds: Iterable[Proposal], most: int) -> list[Proposal]:
    return sorted(finds, key=lambda find: -find.score)[:most]


def _without_tops(statement: str, checkouts: Checkouts) -> str:
    """A memory may be shared, and this machine's folders mean nothing on another."""
    for top in checkouts.tops:
        statement = statement.replace(f"{top}/", "")
    home = os.path.expanduser("~").rstrip("/")
    return statement.replace(f"{home}/", "~/") if home else statement
