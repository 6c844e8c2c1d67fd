"""The project on one page, for an agent that is starting work."""

from itertools import zip_longest

from robo_memory.lean import NamedTuple
from robo_memory.model import fields
from robo_memory.model.inert import inert
from robo_memory.model.types import Json, Memory
from robo_memory.model.vocabulary import LIVE
from robo_memory.recall.budget import tokens
from robo_memory.sdk.workspace import Workspace
from robo_memory.store.store import Store

_TYPES_BY_TITLE = {
    "Goals": ("goal", "project"),
    "Conventions": ("convention",),
    "Decisions": ("decision",),
    "Lessons": ("lesson",),
    "Facts": ("fact",),
    "Open questions": ("open_question",),
}
_MOST_IN_A_SECTION = 30
_LONGEST_REASON = 80


class _Section(NamedTuple):
    title: str
    lines: dict[int, str]  # by memory, the most important first
    total: int


def brief(workspace: Workspace, budget_tokens: int) -> Json:
    """The sections take turns, so that a crowded one cannot push out the others."""
    budget = fields.whole_number("budget_tokens", budget_tokens, 0)
    sections = [
        each for store in workspace.stores() for each in _sections(workspace, store) if each.lines
    ]
    chosen: set[tuple[str, int]] = set()
    turns = zip_longest(*([(each.title, key) for key in each.lines] for each in sections))
    for candidate in (each for turn in turns for each in turn if each):
        if tokens(_page(workspace, sections, chosen | {candidate})) <= budget:
            chosen.add(candidate)
    return _page(workspace, sections, chosen)


def _sections(workspace: Workspace, store: Store) -> list[_Section]:
    judge = workspace.judge(store)
    flagged = judge.needing_review()

    def trusted(title: str, types: tuple[str, ...]) -> _Section:
        memories, total = store.memories.foremost(types, flagged, _MOST_IN_A_SECTION)
        disputes = {
            link.memory_id: f"contradicted by {link.other_id}"
            for link in store.memories.relations(memory.id for memory in memories)
            if link.link_type == "contradicts" and link.other_standing in LIVE
        }
        return _Section(
            title, {each.id: _line(each, disputes.get(each.id)) for each in memories}, total
        )

    if store.scope == "global":
        return [trusted("Global preferences", ("convention",))]
    urgent = store.memories.most_important(flagged, _MOST_IN_A_SECTION)
    verdicts = judge.verdicts(urgent)
    lines = {memory.id: _line(memory, verdicts[memory.id].reason) for memory in urgent}
    return [
        *(trusted(*each) for each in _TYPES_BY_TITLE.items()),
        _Section("Needs review", lines, len(flagged)),
    ]


def _line(memory: Memory, doubt: str | None = None) -> str:
    notes = [
        doubt and f"may be wrong: {doubt[:_LONGEST_REASON]}",
        memory.assumptions and f"when: {memory.assumptions}",
    ]
    return inert(
        f"- [{memory.id}] {memory.statement}" + "".join(f" ({note})" for note in notes if note)
    )


def _page(workspace: Workspace, sections: list[_Section], chosen: set[tuple[str, int]]) -> Json:
    lines, shown = [], []
    for title, candidates, total in sections:
        if ids := [key for key in candidates if (title, key) in chosen]:
            shown.append({"title": title, "ids": ids, "omitted": total - len(ids)})
            lines += [f"{title}:", *(candidates[key] for key in ids)]
    omitted = sum(section.total for section in sections) - len(chosen)
    if lines and omitted:
        lines.append(f"({omitted} more are left out; retrieve by task to see them.)")
    meta = {"returned": len(chosen), "omitted": omitted} | workspace.meta()
    return {"text": "\n".join(lines), "sections": shown, "meta": meta}
