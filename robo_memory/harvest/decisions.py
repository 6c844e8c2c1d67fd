"""This source proposes architecture decision records, as Nygard and MADR lay them out."""

import re
from collections.abc import Iterable, Sequence

from robo_memory.harvest import markdown, prose
from robo_memory.harvest.head import Head
from robo_memory.harvest.markdown import CODE, HEADING, ITEM, ROW, Passage
from robo_memory.harvest.merit import any_of, clarity, diversified, merit
from robo_memory.model.harvest import Proposal
from robo_memory.model.types import Target

_UNDECIDED = 0.6

_RECORD = re.compile(
    r"(?i)(?:^|/)(?:(?:adrs?|(?:[\w-]+[-_])?decisions?(?:[-_](?:records?|log))?)/.*"
    r"|adr[-_]?\d[^/]*)\.(?:md|markdown|rst|adoc)$"
)
_NO_RECORD = re.compile(
    r"(?i)(?:^|/)(?:(?:adr|madr|decision|[\d_-]|x|n)*template(?:-(?:bare|minimal))*\.\w+$"
    r"|(?:templates|archived?|superseded|rejected)/)"
)
_NUMBER = re.compile(r"(?i)^\[?(?:adr[-_ ]?\d+\]?[.:]?|\d+[.:)]|\d{3,})[-–— ]*")
_STATUS = re.compile(r"(?i)^[\W_]*status[*_ ]*[:|](.*)")
_RETIREMENTS = "super[sc]eded|rejected|deprecated|obsolete|withdrawn|abandoned|replaced by"
_RETIRED = any_of(_RETIREMENTS)
_RETIRED_TITLE = re.compile(rf"(?i)[(\[](?:{_RETIREMENTS})")
_OPEN = any_of(r"proposed|draft|pending|on hold")
_DECISION = re.compile(
    r"(?i)[\d. ]*(?:the )?(?:decision(?:s| outcome)?|outcome|resolution|chosen option):?$"
)
_EMPTY_REASON = re.compile(r",? because (?:it )?comes out best(?: \(see below\))?")
_CONTEXT = re.compile(r"(?i)[\d. ]*(?:context|problem|background|motivation)\b")
_PLACEHOLDER = re.compile(
    r"(?i)[{\[<](?:short )?(?:title|option|justification)|^(?:title|tbd|todo)\W*$"
    r"|^(?:what is the change|this section describes|the change that we)"
)
_ASCIIDOC_HEADING = re.compile(r"(?m)^=+(?= \S)")


class Decisions:
    def __init__(self, head: Head) -> None:
        self._head = head

    def units(self) -> dict[str, str]:
        return self._head.units(lambda path: _RECORD.search(path) and not _NO_RECORD.search(path))

    def proposals(self, units: Sequence[str]) -> Iterable[Proposal]:
        texts = self._head.texts("Reading decisions", units)
        proposals = [proposal for path, text in texts if (proposal := self._proposal(path, text))]
        return diversified(proposals, lambda proposal: "", 0.985)

    def _proposal(self, path: str, text: str) -> Proposal | None:
        fields = markdown.front_matter(text)
        passages = markdown.passages(_ASCIIDOC_HEADING.sub(lambda m: "#" * len(m[0]), text))
        heading = next((each.text for each in passages if each.kind == HEADING), "")
        title = _NUMBER.sub("", fields.get("title", "").strip("\"'") or heading).rstrip(".")
        status = fields.get("status") or _status(passages)
        decision = [
            _EMPTY_REASON.sub("", each) for each in _sentences(_section(passages, _DECISION))
        ]
        decided = prose.fitted(decision, prose.LONGEST_STATEMENT - len(title) - 2)
        if not decided or _RETIRED.search(status) or _RETIRED_TITLE.search(title):
            return None
        if _PLACEHOLDER.search(title) or _PLACEHOLDER.search(decided):
            return None
        why = prose.fitted(_sentences(_section(passages, _CONTEXT)), prose.LONGEST_REASON)
        whole = " ".join(decision)
        # On the record too, so that the memory is flagged when the record is superseded.
        anchors = [*self._head.anchors_named_in(whole, ""), self._head.anchor(Target("file", path))]
        score = 0.55 * clarity(decided) + 0.45 * merit(decided)
        is_open = _OPEN.search(status) and "accepted" not in status.lower()
        return Proposal(
            path,
            path,
            score * (_UNDECIDED if is_open else 1),
            "decision",
            f"{title}{' (proposed)' if is_open else ''}: {decided}",
            why or None,
            whole[: prose.LONGEST_DETAILS] if whole != decided else None,
            tuple(dict.fromkeys(filter(None, anchors))),
        )


def _status(passages: list[Passage]) -> str:
    if section := _section(passages, re.compile(r"(?i)[\d. ]*status:?$")):
        return " ".join(each.text for each in section)
    labelled = (
        _STATUS.match(each.text) or re.search(r"\bStatus:(.*)", each.text)
        for each in passages[:12]
        if each.kind != CODE
    )
    return next((match[1] for match in labelled if match), "")


def _section(passages: list[Passage], title: re.Pattern[str]) -> list[Passage]:
    """Return the passages under a title, up to the first heading that follows some text."""
    for position, heading in enumerate(passages):
        # The first heading is the document's title, as "Decisions" is of an index.
        if (
            heading.kind == HEADING
            and title.match(heading.text)
            and (position or heading.depth > 1)
        ):
            found: list[Passage] = []
            for each in passages[position + 1 :]:
                if each.kind != HEADING:
                    found.append(each)
                elif found or each.depth <= heading.depth:
                    break
            return found
    return []


def _sentences(section: list[Passage]) -> list[str]:
    parts: list[str] = []
    for each, following in zip(section, [*section[1:], None], strict=False):
        if each.kind not in (CODE, ROW):
            opens_list = each.kind != ITEM and following and following.kind == ITEM
            is_unfinished = opens_list and each.text[-1:].isalpha()
            parts += prose.sentences(f"{each.text}:" if is_unfinished else prose.closed(each.text))
        elif parts and parts[-1].endswith(":"):
            parts.pop()
    return parts
