"""This module writes affected memories in the forms that forges show beside a pull request."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote

from robo_memory import __version__, results
from robo_memory.cli.remedies import gravest_first
from robo_memory.cli.rendering import anchor_state
from robo_memory.config import SHARED_FOLDER
from robo_memory.model.rules import UNTESTED
from robo_memory.text.escaping import inert
from robo_memory.workspace.remedies import advice, commands, details

_RULE = "roco-unreviewed-change"
_SUMMARY = "This change alters code that a memory is about."
_ADVICE = "Review the memory with `roco review`, and commit the file that it stages."


class _Level(NamedTuple):
    github: str
    gitlab: str
    sarif: str


_LEVELS = {
    "refuted": _Level("error", "major", "error"),
    "suspect": _Level("warning", "minor", "warning"),
    "nearby": _Level("notice", "info", "note"),
}


class _Finding(NamedTuple):
    item: results.AffectedMemory
    level: _Level
    subject: str  # It tells a memory's findings apart.
    file: str
    line: int
    end_line: int
    notes: list[str]

    @property
    def message(self) -> str:
        item = self.item
        lines = [
            f"Memory {item['uid']} needs review: {item['statement']}",
            *dict.fromkeys([*_verdict(item), *self.notes]),
            *filter(None, [advice(item)]),
            *(f"{case}: {command}" for case, command in commands(item["uid"], item).items()),
        ]
        return "\n".join(map(inert, lines))

    @property
    def key(self) -> str:
        return sha256(f"{self.item['uid']} {self.subject}".encode(errors="replace")).hexdigest()[
            :32
        ]


def _findings(result: results.AffectedMemories) -> Iterator[_Finding]:
    for item in result["data"]:
        # The strictest gate makes no difference between doubts, and so neither do its findings.
        is_error = item["blocks"] and result["gate"] == "any"
        finding = partial(_Finding, item, _LEVELS["refuted" if is_error else item["doubt"]])
        places = {(it["file"], it["line"] or 1): None for it in item["refutations"] if it["file"]}
        for file, line in places:
            yield finding(f"{file}:{line}", file, line, line, [])
        for it in () if places else item["changes"]:
            yield finding(it["path"], it["file"], it["line"], it["end_line"], _notes(item, it))
        if not (places or item["changes"]):
            # GitLab and GitHub's code scanning drop a finding that has no place.
            yield finding("check", SHARED_FOLDER, 1, 1, [])


def _untested(result: results.AffectedMemories) -> list[str]:
    return [each for each in result["meta"].get("warnings", ()) if each.startswith(UNTESTED)]


def _verdict(item: results.AffectedMemory) -> list[str]:
    outcome = "blocks" if item["blocks"] else "passes the gate"
    return [f"{item['doubt']}: {item['doubt_reason']} ({outcome})", *details(item)]


def _notes(item: results.AffectedMemory, change: results.AnchorChange) -> list[str]:
    others = [text for text in change["contradictions"] if text != item["doubt_reason"]]
    return [f"{change['path']}: {anchor_state(change)}", *others]


def github(result: results.AffectedMemories) -> str:
    def escaped(text: str, more: str = "") -> str:
        return "".join(f"%{ord(each):02X}" if each in f"%\r\n{more}" else each for each in text)

    lines = [f"::warning title=Rule not tested::{escaped(inert(it))}" for it in _untested(result)]
    lines += (
        f"::{it.level.github} file={escaped(inert(it.file), ':,')},line={it.line},"
        f"endLine={it.end_line},title=Memory needs review::{escaped(it.message)}"
        for it in _findings(result)
    )
    return "\n".join(lines)


def gitlab(result: results.AffectedMemories) -> str:
    issues = [
        {
            "description": it.message,
            "check_name": _RULE,
            "fingerprint": it.key,
            "severity": it.level.gitlab,
            "location": {"path": it.file, "lines": {"begin": it.line}},
        }
        for it in _findings(result)
    ]
    return json.dumps(issues)


def sarif(result: results.AffectedMemories) -> str:
    rule = {
        "id": _RULE,
        "shortDescription": {"text": _SUMMARY},
        "fullDescription": {"text": f"{_SUMMARY} Nobody has verified the memory against it."},
        "help": {"text": _ADVICE},
    }
    findings = [
        {
            "ruleId": _RULE,
            "level": it.level.sarif,
            # In SARIF's plain text, square brackets make a link.
            "message": {"text": _backslashed(it.message, "\\[]")},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(it.file, errors="surrogateescape")},
                        "region": {"startLine": it.line, "endLine": it.end_line},
                    }
                }
            ],
            "partialFingerprints": {"roco/v1": it.key},
        }
        for it in _findings(result)
    ]
    run = {
        "tool": {"driver": {"name": "roco", "version": __version__, "rules": [rule]}},
        "results": findings,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]})


def markdown(result: results.AffectedMemories) -> str:
    """Stored text appears only inside fences, where it can be no markup and mention nobody."""
    heading = f"## Memories that need review: {result['matched']}"
    blocks = [heading if result["data"] else "No memories are affected."]
    blocks += [_fenced("text", [warning]) for warning in _untested(result)]
    for item in gravest_first(result["data"]):
        told = [f"> {item['statement']}", *_verdict(item)]
        blocks += [f"### `{item['uid']}`", _fenced("text", told)]
        for change in item["changes"]:
            notes = _notes(item, change)
            lines = [*(f"# {note}" for note in notes), *map(_diff_line, change["diff"])]
            blocks.append(_fenced("diff", lines))
        remedies = commands(item["uid"], item).items()
        script = [line for case, run in remedies for line in (f"# {case}", run)]
        blocks += filter(None, [advice(item), _fenced("sh", script)])
    return "\n\n".join(blocks)


def _diff_line(line: str) -> str:
    # A CI log would obey a line of code that starts with two colons.
    return line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line


def _fenced(language: str, lines: list[str]) -> str:
    text = "\n".join(map(inert, lines))
    fence = "```"
    while fence in text:
        fence += "`"
    return f"{fence}{language}\n{text}\n{fence}"


def _backslashed(text: str, special: str) -> str:
    return "".join(f"\\{each}" if each in special else each for each in text)


FORMATS: dict[str, Callable[[results.AffectedMemories], str]] = {
    "markdown": markdown,
    "github": github,
    "gitlab": gitlab,
    "sarif": sarif,
}
