"""Asks the SDK what matters at a moment, and leaves out what the conversation already has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from robo_memory.agent_hooks import wording
from robo_memory.agent_hooks.conversation import Conversation
from robo_memory.agent_hooks.moments import Moment
from robo_memory.agent_hooks.tools import error_codes
from robo_memory.agent_hooks.wording import Note
from robo_memory.errors import ValidationError
from robo_memory.model.types import Json
from robo_memory.recall.budget import tokens
from robo_memory.sdk.client import RoboCortex

_BRIEF, _BRIEF_IS_OWED = "brief", "brief-is-owed"
# Escaping can make a page four times as long, and then a smaller one is asked for.
_BRIEF_BUDGETS = (565, 400, 250, 130)
_DRIFTED = "This edit changed the code behind these, so they may be wrong now (`roco review`):"


def context_for(moment: Moment) -> str:
    conversation, cortex = Conversation(moment.conversation), RoboCortex(moment.folder)
    if moment.loses_context:
        conversation.forget()
    if moment.loses_context and not moment.starts:
        with conversation.telling() as told:
            told.add(_BRIEF_IS_OWED)
        return ""
    told = conversation.told()
    is_due = (moment.starts or _BRIEF_IS_OWED in told) and _BRIEF not in told
    if is_due and (brief := _brief(cortex, conversation)):
        return brief
    return _tell(conversation, list(_notes(cortex, moment, told)))


def _brief(cortex: RoboCortex, conversation: Conversation) -> str:
    for budget in _BRIEF_BUDGETS:
        brief = cortex.brief(budget)
        if not brief["text"]:
            break
        page = wording.wrapped(brief["text"].split("\n"))
        if tokens(page) <= wording.BRIEF_TOKENS:
            # It comes once by its nature, so it is safe to give even if that cannot be noted.
            with suppress(OSError), conversation.telling() as told:
                told |= {_BRIEF, *(str(key) for each in brief["sections"] for key in each["ids"])}
            return page
    return ""


def _tell(conversation: Conversation, notes: list[Note]) -> str:
    if not notes:
        return ""
    with conversation.telling() as told:
        chosen = wording.within_budget([each for each in notes if each.key not in told])
        told.update(each.key for each in chosen)
    return wording.page(chosen)


def _notes(cortex: RoboCortex, moment: Moment, told: set[str]) -> Iterator[Note]:
    known = [int(word) for word in told if word.isdecimal()]

    def noted(heading: str, items: list[Json], prefix: str = "") -> list[Note]:
        known.extend(item["id"] for item in items)
        return [wording.note(f"{prefix}{item['id']}", heading, item) for item in items]

    yield from noted(_DRIFTED, _drifted(cortex, moment.edited), "drift-")
    for code in error_codes(moment.errors):
        yield from noted("About this error:", _mentioning(cortex, code, known))
    for error in moment.errors:
        yield from noted("About this error:", _matching(cortex, error, (), known))
    yield from noted("About this request:", _matching(cortex, moment.task, (), known))
    yield from noted("About this code:", _matching(cortex, "", moment.opened, known))


def _mentioning(cortex: RoboCortex, code: str, known: list[int]) -> list[Json]:
    """One word in common is no plain match, unless it is an error's code."""
    found = cortex.retrieve(code, exclude=known)["data"]
    return [item for item in found if code in item["statement"]]


def _matching(cortex: RoboCortex, task: str, paths: Sequence[str], known: list[int]) -> list[Json]:
    if task or paths:
        with suppress(ValidationError):  # such as a prompt that has no word
            found = cortex.retrieve(task, paths, compact=True, strict=True, exclude=known)
            return list(found["data"])
    return []


def _drifted(cortex: RoboCortex, edited: Sequence[str]) -> list[Json]:
    anchored = {item["id"] for item in cortex.list_memories(paths=edited)} if edited else set()
    affected = cortex.affected(working=True)["data"] if anchored else []
    return [item for item in affected if item["id"] in anchored]
