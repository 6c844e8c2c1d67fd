"""A file as evidence is its hash."""

import hashlib
import os


def digest_of(top: str, path: str) -> str | None:
    """None unless `path` is a readable file that really lies inside the repository."""
    location = os.path.realpath(os.path.join(top, path))
    if not (location.startswith(os.path.join(top, "")) and os.path.isfile(location)):
        return None
    try:
        with open(location, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
