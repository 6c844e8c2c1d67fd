"""This module speaks JSON-RPC 2.0 on standard input and output. No line can stop the loop."""

import json
import os
import signal
from collections.abc import Callable, Iterator
from typing import BinaryIO, NoReturn

from robo_memory.model.types import Json
from robo_memory.text.decoding import to_text

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603

# The longest argument is 1 MiB, and JSON may spend six bytes on one.
MAX_LINE_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 64
MAX_IN_BATCH = 100

Handler = Callable[[str, Json], Json]

_INPUT, _OUTPUT, _ERRORS = 0, 1, 2
IDLE_SECONDS = 30


class ProtocolError(Exception):
    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self.body = {"code": code, "message": message} | ({"data": data} if data else {})


def serve(requests: BinaryIO, replies: BinaryIO, handle: Handler) -> None:
    """Answer each request in turn, until the input ends."""
    for line in _lines(requests):
        if reply := _answer_line(line, handle):
            replies.write(json.dumps(reply, separators=(",", ":")).encode() + b"\n")
            replies.flush()


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Yield the lines. Of one that is too long, keep only enough to show that it is."""
    while line := stream.readline(MAX_LINE_BYTES + 1):
        piece = line
        while len(piece) > MAX_LINE_BYTES and not piece.endswith(b"\n"):
            piece = stream.readline(MAX_LINE_BYTES + 1)
        if len(line) > MAX_LINE_BYTES or line.strip():
            yield line


def _answer_line(line: bytes, handle: Handler) -> Json | list[Json] | None:
    try:
        message = _parse(line)
    except ProtocolError as error:
        return _failure(None, error)
    if not isinstance(message, list):
        return _answer(message, handle)
    if not 1 <= len(message) <= MAX_IN_BATCH:
        problem = f"a batch must hold from 1 to {MAX_IN_BATCH} messages"
        return _failure(None, ProtocolError(INVALID_REQUEST, problem))
    return [reply for each in message if (reply := _answer(each, handle))]


def _parse(line: bytes) -> object:
    if len(line) > MAX_LINE_BYTES:
        raise ProtocolError(INVALID_REQUEST, f"a line may have at most {MAX_LINE_BYTES} bytes")
    try:
        return json.loads(to_text(line), parse_constant=_not_json)
    except (ValueError, RecursionError):
        raise ProtocolError(PARSE_ERROR, "send one JSON message to a line, in UTF-8") from None


def _not_json(constant: str) -> NoReturn:
    raise ValueError(constant)


def _answer(message: object, handle: Handler) -> Json | None:
    if not isinstance(message, dict):
        return _failure(None, ProtocolError(INVALID_REQUEST, "a message must be an object"))
    if not _wants_reply(message):
        return None
    identifier = message["id"]
    if type(identifier) not in (int, str):
        return _failure(None, ProtocolError(INVALID_REQUEST, "id must be a string or an integer"))
    try:
        return {"jsonrpc": "2.0", "id": identifier, "result": handle(*_request(message))}
    except ProtocolError as error:
        return _failure(identifier, error)


def _wants_reply(message: Json) -> bool:
    is_response = "method" not in message and ("result" in message or "error" in message)
    return "id" in message and not is_response


def _request(message: Json) -> tuple[str, Json]:
    method, params = message.get("method"), message.get("params")
    if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
        raise ProtocolError(INVALID_REQUEST, 'a request needs "jsonrpc": "2.0" and a method')
    if _is_too_deep(message):
        raise ProtocolError(INVALID_REQUEST, f"a request may nest {MAX_DEPTH} levels at most")
    if not isinstance(params, dict | None):
        raise ProtocolError(INVALID_PARAMS, "params must be an object")
    return method, params or {}


def _is_too_deep(message: Json) -> bool:
    level: list[Json | list[object]] = [message]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)


def _failure(identifier: int | str | None, error: ProtocolError) -> Json:
    return {"jsonrpc": "2.0", "id": identifier, "error": error.body}


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Take the streams, so that no print or child process garbles a reply or eats a request."""
    with open(os.devnull, "r+b") as nowhere:
        requests, replies = open(os.dup(_INPUT), "rb"), open(os.dup(_OUTPUT), "wb")  # noqa: SIM115
        os.dup2(nowhere.fileno(), _INPUT)
        os.dup2(_ERRORS, _OUTPUT)
    return requests, replies


def releasing_when_idle(handle: Handler, release: Callable[[], None]) -> Handler:
    """Call `release` when no request has come for a while."""
    # Windows has no alarm, and cannot delete a file that is open.
    can_wait = hasattr(signal, "SIGALRM")
    if can_wait:
        signal.signal(signal.SIGALRM, lambda *_: release())

    def handling(method: str, params: Json) -> Json:
        if can_wait:
            signal.alarm(0)
        try:
            return handle(method, params)
        finally:
            if can_wait:
                signal.alarm(IDLE_SECONDS)
            else:
                release()

    return handling
