"""This module writes affected memories in the forms that forges show beside a pull request."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from hashlib import sha256
from urllib.parse import quote

from robo_memory import __version__, results
from robo_memory.cli.rendering import anchor_state
from robo_memory.text.escaping import inert
from robo_memory.workspace.remedies import commands

_RULE = "roco-unreviewed-change"
_SUMMARY = "This change alters code that a memory is about."
_ADVICE = "Review the memory with `roco review`, and commit the file that it stages."


def _findings(
    result: results.AffectedMemories,
) -> Iterator[tuple[results.AffectedMemory, results.AnchorChange]]:
    return ((item, change) for item in result["data"] for change in item["changes"])


def _remedies(item: results.AffectedMemory) -> dict[str, str]:
    return commands(item["uid"], item["changes"], item)


def _message(item: results.AffectedMemory, change: results.AnchorChange) -> str:
    lines = [
        f"Memory {item['uid']} needs review: {item['statement']}",
        f"{change['path']}: {anchor_state(change)}",
        *change["contradictions"],
        *(f"{case}: {command}" for case, command in _remedies(item).items()),
    ]
    return "\n".join(map(inert, lines))


def _key(item: results.AffectedMemory, change: results.AnchorChange) -> str:
    return sha256(f"{item['uid']} {change['path']}".encode()).hexdigest()[:32]


def github(result: results.AffectedMemories) -> str:
    def escaped(text: str, more: str = "") -> str:
        return "".join(f"%{ord(each):02X}" if each in f"%\r\n{more}" else each for each in text)

    return "\n".join(
        f"::error file={escaped(inert(change['file']), ':,')},line={change['line']},"
        f"endLine={change['end_line']},title=Memory needs review::{escaped(_message(item, change))}"
        for item, change in _findings(result)
    )


def gitlab(result: results.AffectedMemories) -> str:
    issues = [
        {
            "description": _message(item, change),
            "check_name": _RULE,
            "fingerprint": _key(item, change),
            "severity": "major",
            "location": {"path": change["file"], "lines": {"begin": change["line"]}},
        }
        for item, change in _findings(result)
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
            "level": "error",
            # In SARIF's plain text, square brackets make a link.
            "message": {"text": _backslashed(_message(item, change), "\\[]")},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {
                            "uri": quote(change["file"], errors="surrogateescape")
                        },
                        "region": {"startLine": change["line"], "endLine": change["end_line"]},
                    }
                }
            ],
            "partialFingerprints": {"roco/v1": _key(item, change)},
        }
        for item, change in _findings(result)
    ]
    run = {
        "tool": {"driver": {"name": "roco", "version": __version__, "rules": [rule]}},
        "results": findings,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]})


def markdown(result: results.AffectedMemories) -> str:
    """Stored text appears only inside fences, where it can be no markup and mention nobody."""
    if not result["data"]:
        return "No memories are affected."
    blocks = [f"## Memories that need review: {result['matched']}"]
    for item in result["data"]:
        blocks += [f"### `{item['uid']}`", _fenced("text", [f"> {item['statement']}"])]
        for change in item["changes"]:
            notes = [f"{change['path']}: {anchor_state(change)}", *change["contradictions"]]
            lines = [*(f"# {note}" for note in notes), *map(_diff_line, change["diff"])]
            blocks.append(_fenced("diff", lines))
        script = [line for case, run in _remedies(item).items() for line in (f"# {case}", run)]
        blocks.append(_fenced("sh", script))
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
