"""Keeps standard input and output for the protocol alone."""

import os
from typing import BinaryIO

_INPUT, _OUTPUT, _ERRORS = 0, 1, 2


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """After this, no stray print or child process can garble a reply or eat a request."""
    with open(os.devnull, "r+b") as nowhere:
        requests, replies = open(os.dup(_INPUT), "rb"), open(os.dup(_OUTPUT), "wb")  # noqa: SIM115
        os.dup2(nowhere.fileno(), _INPUT)
        os.dup2(_ERRORS, _OUTPUT)
    return requests, replies
