"""The revisions of the protocol differ in these ways. The newest has no handshake."""

from robo_memory import __version__
from robo_memory.mcp.jsonrpc import INVALID_PARAMS, ProtocolError
from robo_memory.model.types import Json

WITH_HANDSHAKE = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
STATELESS = "2026-07-28"
SUPPORTED = (STATELESS, *WITH_HANDSHAKE)
SERVER_INFO = {"name": "robo-cortex", "version": __version__}

_PREFIX = "io.modelcontextprotocol/"
_UNSUPPORTED_VERSION = -32022
_RESOURCE_NOT_FOUND = -32002


def negotiated(asked: object) -> object:
    return asked if asked in WITH_HANDSHAKE else WITH_HANDSHAKE[0]


def is_stateless(params: Json) -> bool:
    """Each request says so itself, since one process may serve many conversations."""
    version = _meta(params, "protocolVersion")
    if version is None or version in WITH_HANDSHAKE:
        return False
    if not isinstance(version, str):
        raise ProtocolError(INVALID_PARAMS, f"{_PREFIX}protocolVersion must be a string")
    if version != STATELESS:
        data = {"supported": SUPPORTED, "requested": version}
        raise ProtocolError(_UNSUPPORTED_VERSION, "unsupported protocol version", data)
    if not isinstance(_meta(params, "clientCapabilities"), dict):
        raise ProtocolError(INVALID_PARAMS, f"_meta needs {_PREFIX}clientCapabilities")
    return True


def stateless_result(method: str, result: Json) -> Json:
    # A memory's status follows the checkout, so nothing may be kept.
    caching = {} if method == "tools/call" else {"ttlMs": 0, "cacheScope": "private"}
    identity = {f"{_PREFIX}serverInfo": SERVER_INFO}
    return result | caching | {"resultType": "complete", "_meta": identity}


def resource_not_found(params: Json) -> int:
    return INVALID_PARAMS if is_stateless(params) else _RESOURCE_NOT_FOUND


def client_name(params: Json) -> str | None:
    client = params.get("clientInfo") or _meta(params, "clientInfo")
    name = client.get("name") if isinstance(client, dict) else None
    return name if isinstance(name, str) else None


def _meta(params: Json, key: str) -> object:
    meta = params.get("_meta")
    return meta.get(_PREFIX + key) if isinstance(meta, dict) else None
