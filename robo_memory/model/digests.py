"""Hashes without `hashlib`, whose import loads OpenSSL and takes longer than a run of git."""

import sys

from robo_memory.lean import TYPE_CHECKING

if TYPE_CHECKING:
    from hashlib import sha1, sha256
else:
    try:
        from _sha1 import sha1

        sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
    except ImportError:  # Some distributions build Python without its own implementations.
        from hashlib import sha1, sha256

__all__ = ["sha1", "sha256"]
