"""What fits into an agent's context."""

import json


def tokens(value: object) -> int:
    """An estimate for `value` as JSON: a token for every four characters."""
    return len(json.dumps(value)) // 4 + 1
