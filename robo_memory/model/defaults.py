"""The SDK, the command line and the MCP tools all take their defaults from here."""

from typing import Final

BUDGET_ITEMS: Final = 15
BUDGET_TOKENS: Final = 2000
BRIEF_TOKENS: Final = 1200
SEARCH_LIMIT: Final = 50

TYPE: Final = "lesson"
SCOPE: Final = "repo"
CONFIDENCE: Final = "medium"
IMPORTANCE: Final = 5
COMMAND_SECONDS: Final = 600
GRANT_TTL: Final = "24h"

TIDY_LIMIT: Final = 20

EXPORT_FORMAT: Final = "jsonl"

LEASE: Final = "15m"
PAGE_SIZE: Final = 50

RUNS_LIMIT: Final = 20

INBOX_LIMIT: Final = 30
