"""Where stores live, and the policy that a repository commits in `.cortex/config.toml`."""

import json
import os
from typing import Any, NamedTuple

from robo_memory.errors import ValidationError, did_you_mean

FOLDER = ".cortex"
SHARED_FOLDER = f"{FOLDER}/shared"


class Policy(NamedTuple):
    review_after_days: int = 180  # 0: never
    promotion_needs_verified_evidence: bool = False
    promotion_needs_other_actor: bool = False
    promotion_needs_two_successes: bool = False
    protected_tags: tuple[str, ...] = ()

    @property
    def guards_promotion(self) -> bool:
        return any(value for key, value in self._asdict().items() if key.startswith("promotion_"))

    def as_strict_as(self, other: "Policy") -> "Policy":
        """Worktrees share a store, so one on an older branch must not be a way round."""
        rules = {key: True for key, value in other._asdict().items() if value is True}
        return self._replace(protected_tags=self.protected_tags + other.protected_tags, **rules)


def repo_store_path(home: str) -> str:
    return os.path.join(home, FOLDER, "memory.db")


def repo_journal_path(git_common_dir: str) -> str:
    return beside_journal(git_common_dir, "journal.jsonl")


def beside_journal(git_common_dir: str, name: str) -> str:
    """Where `git clean` does not reach, and no commit can put a file."""
    return os.path.join(git_common_dir, "roco", name)


def global_store_path() -> str | None:
    """None when the user has turned the global store off."""
    if os.environ.get("ROBO_CORTEX_NO_GLOBAL"):
        return None
    chosen = os.environ.get("ROBO_CORTEX_GLOBAL_DB") or os.path.join("~", FOLDER, "global.db")
    return os.path.abspath(os.path.expanduser(chosen))


def global_journal_path(store_path: str) -> str:
    return f"{store_path}.journal.jsonl"


def read_policy(top: str) -> Policy:
    path = os.path.join(top, FOLDER, "config.toml")
    if not os.path.isfile(path):
        return Policy()
    try:
        with open(path, "rb") as file:
            content = file.read()
        settings = _plain_settings(content)
        settings = _toml_settings(content) if settings is None else settings
        return Policy(**{key: _checked(key, value) for key, value in settings.items()})
    except ValidationError as error:
        raise ValidationError(f"{path}: {error.message}", error.hint) from None
    except (OSError, ValueError, RecursionError) as error:
        raise ValidationError(f"{path}: {error}", "mend the file, or remove it") from None


def _plain_settings(content: bytes) -> dict[str, Any] | None:
    """Importing tomllib would add a fifth to every command, and most values are JSON as well."""
    lines = [line.strip() for line in content.split(b"\n")]
    pairs = [line.partition(b"=") for line in lines if line and not line.startswith(b"#")]
    try:
        found = {key.strip().decode(): json.loads(value) for key, _, value in pairs}
    except ValueError:
        return None
    is_plain = len(found) == len(pairs) and found.keys() <= {*Policy._fields}
    return found if is_plain and None not in found.values() else None


def _toml_settings(content: bytes) -> dict[str, Any]:
    import tomllib

    from robo_memory.text.decoding import decode

    return tomllib.loads(decode(content, "the file"))


def _checked(key: str, value: Any) -> Any:
    from robo_memory.model import fields

    if key not in Policy._fields:
        is_table = isinstance(value, dict) and value.keys() & Policy._fields
        remedy = f"remove the line [{key}]" if is_table else did_you_mean(key, Policy._fields)
        raise ValidationError(f"unknown key {key!r}", remedy)
    if key == "review_after_days":
        return fields.whole_number(key, value, 0, 36500)
    if key == "protected_tags":
        return tuple(fields.checked({"tags": fields.text_list(key, value)})["tags"])
    if not isinstance(value, bool):
        raise ValidationError(f"{key} is neither on nor off", "use one of: true, false")
    return value
