"""Where stores live, and the policy that a repository commits in `.cortex/config.toml`."""

import os

from robo_memory.errors import ValidationError, did_you_mean
from robo_memory.lean import NamedTuple

FOLDER = ".cortex"
SHARED_FOLDER = f"{FOLDER}/shared"


class Policy(NamedTuple):
    review_after_days: int = 180  # 0: never


def repo_store_path(home: str) -> str:
    return os.path.join(home, FOLDER, "memory.db")


def repo_journal_path(git_common_dir: str) -> str:
    return os.path.join(git_common_dir, "roco", "journal.jsonl")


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
    import tomllib

    from robo_memory.model.decoding import decode
    from robo_memory.model.fields import whole_number

    try:
        with open(path, "rb") as file:
            settings = tomllib.loads(decode(file.read(), "the file"))
        for key in settings.keys() - Policy._fields:
            raise ValidationError(f"unknown key {key!r}", did_you_mean(key, Policy._fields))
        return Policy(**{key: whole_number(key, settings[key], 0, 36500) for key in settings})
    except ValidationError as error:
        raise ValidationError(f"{path}: {error.message}", error.hint) from None
    except (OSError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValidationError(f"{path}: {error}", "mend the file, or remove it") from None
