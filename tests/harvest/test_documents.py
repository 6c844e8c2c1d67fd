"""Instruction files and decision records, as sources of candidates."""

import pytest
from support.harvest import anchored, harvested

AGENTS = """\
# AGENTS.md

This file is what agents should read first.

## Testing

- **Always** run `make lint` before you
  commit.
- However, it is slow.
- The batch size lives in `scan.py::BATCH`.

Run one test with:

```sh
pytest -k NAME
```

## Storage

Never:

1. Open the database from a signal handler
2. Hold the write lock across a network call

## Layout

| Folder | Must hold |
|---|---|
| `src` | code |

```
# Never read this as a rule
```

<!-- Always ignore a hidden remark. -->
<!-- roco:begin -->
Always call `roco retrieve` before you start.
<!-- roco:end -->
"""
RULES = {
    "Testing: Always run `make lint` before you commit.": ["AGENTS.md:7-8"],
    "Testing: The batch size lives in `scan.py::BATCH`.": ["scan.py::BATCH", "AGENTS.md:10"],
    "Testing: Run one test with: `pytest -k NAME`.": ["AGENTS.md:12-16"],
    "Storage: Never: Open the database from a signal handler.": ["AGENTS.md:22"],
    "Storage: Never: Hold the write lock across a network call.": ["AGENTS.md:23"],
}
NYGARD = """\
# 2. {title}

## Status

{status}

## Context

Workers lose jobs when they restart.

## Decision

{decision}

## Consequences

More tables.
"""
MADR = """\
---
status: {status}
---
# {title}

## Decision Outcome

Chosen option: "{option}", because

* it needs no server

### Consequences

* Good, because it is small
"""


def test_rules_keep_the_words_that_give_them_their_meaning(repo):
    repo.commit({"AGENTS.md": AGENTS})
    repo.write({"AGENTS.md": "Never trust what is only on disk.\n"})
    assert anchored(harvested(repo, "instructions")) == RULES


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_instructions_saved_in_other_ways(repo, encoding, end):
    repo.commit({"AGENTS.md": AGENTS.replace("\n", end).encode(encoding)})
    assert anchored(harvested(repo, "instructions")).keys() == RULES.keys()


def test_a_rule_says_where_it_applies(repo):
    repo.commit(
        {
            "web/CLAUDE.md": "Prefer named exports over default ones.\n",
            "web/a.ts": "export const a = 1\n",
            "web/b.tsx": "export const b = 1\n",
            "web/.cursor/rules/types.mdc": "---\nglobs: *.{ts,tsx}\n---\nNever cast to any type.\n",
            ".cursor/rules/py.mdc": '---\nglobs:\n  - "scan.py"\n---\nKeep every batch small.\n',
            ".cursorrules": "Do not commit compiled files.\n",
            "node_modules/x/AGENTS.md": "Never edit this package by hand.\n",
        }
    )
    assert anchored(harvested(repo, "instructions")) == {
        "For `web/`: Prefer named exports over default ones.": ["web/CLAUDE.md:1"],
        "For `web/**/*.ts`, `web/**/*.tsx`: Never cast to any type.": [
            "web/.cursor/rules/types.mdc:4"
        ],
        "For `**/scan.py`: Keep every batch small.": [".cursor/rules/py.mdc:5"],
        "Do not commit compiled files.": [".cursorrules:1"],
    }


def test_only_decisions_that_stand_are_proposed(repo):
    def nygard(title, status, decision):
        return NYGARD.format(title=title, status=status, decision=decision)

    records = {
        "0002-queue.md": nygard("Queue", "Accepted\n\nSupersedes 1", "`scan.py` keeps the jobs."),
        "0001-redis.md": nygard("Redis", "Superceded by [2](0002.md)", "We will use Redis."),
        "0003-files.md": MADR.format(title="Storage", status="accepted", option="SQLite"),
        "0004-cloud.md": MADR.format(title="Hosting", status='"rejected"', option="Cloud"),
        "0005-old.md": "# Logs\n\n* **Status:** deprecated\n\n## Decision\n\nWe log to syslog.\n",
        "0006-new.md": nygard("Metrics", "Proposed", "We will count every request."),
        "0007-blank.md": MADR.format(title="{short title}", status="", option="{option 1}"),
        "template.md": nygard("Name", "Accepted", "Say what was decided."),
        "README.md": "# Decisions\n\nThey are listed here.\n",
    }
    repo.commit({f"docs/adr/{name}": text for name, text in records.items()})
    found = harvested(repo, "decisions")
    assert anchored(found) == {
        "Queue: `scan.py` keeps the jobs.": ["scan.py", "docs/adr/0002-queue.md"],
        'Storage: Chosen option: "SQLite", because: it needs no server.': [
            "docs/adr/0003-files.md"
        ],
        "Metrics (proposed): We will count every request.": ["docs/adr/0006-new.md"],
    }
    assert found[-1]["why_it_matters"] == "Workers lose jobs when they restart."
    assert found[-1]["statement"].startswith("Metrics") and found[-1]["type"] == "decision"
