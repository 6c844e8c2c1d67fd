"""This module does the arithmetic of embeddings, and picks the words that one stands for."""

import struct
from collections.abc import Sequence
from hashlib import sha256
from heapq import nsmallest
from itertools import compress, starmap
from math import hypot
from operator import mul

Vector = Sequence[float]

# A token is at least a byte. Small models take 512, and llama.cpp refuses more.
_MAX_BYTES = 500
_SAMPLING = 16


def passage(*parts: str | None) -> str:
    whole = " ".join(" ".join(filter(None, parts)).split())
    return whole.encode(errors="replace")[:_MAX_BYTES].decode(errors="ignore")


def digest(words: str) -> str:
    return sha256(words.encode()).hexdigest()[:16]


def unit(numbers: Vector) -> Vector:
    length = hypot(*numbers)
    if not 0 < length < float("inf"):
        raise ValueError("a vector without a direction")
    return [number / length for number in numbers]


def mean(vectors: Sequence[Vector]) -> Vector:
    return [sum(column) / len(vectors) for column in zip(*vectors, strict=True)]


def dot(one: Vector, other: Vector) -> float:
    return float(sum(map(mul, one, other)))


def packed(vector: Vector) -> bytes:
    return struct.pack(f"<{len(vector)}e", *vector)


def unpacked(numbers: bytes) -> Vector:
    return struct.unpack(f"<{len(numbers) // 2}e", numbers)


def signs(vector: Vector) -> bytes:
    bits = "".join(["1" if number > 0 else "0" for number in vector])
    return int(bits, 2).to_bytes((len(vector) + 7) // 8)


def most_alike(own: bytes, others: bytes, count: int) -> list[int]:
    """Return the positions, among signs laid end to end, of those that differ least from `own`.

    The share of signs that differ estimates the angle. No loop over all of them runs in Python.
    """
    each = starmap(int.from_bytes, struct.iter_unpack(f"{len(own)}s", others))
    distances = list(map(int.bit_count, map(int.from_bytes(own).__xor__, each)))
    # At least `count` lie within the bound that a sample gives, and few enough to sort.
    sample = nsmallest(count, distances[::_SAMPLING])
    bound = sample[-1] if len(sample) == count else 8 * len(own)
    near = compress(range(len(distances)), map(bound.__ge__, distances))
    return sorted(near, key=distances.__getitem__)[:count]
