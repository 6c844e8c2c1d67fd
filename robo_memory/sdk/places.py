"""The memories that are about a file, a folder or a symbol."""

import os
from collections.abc import Iterable, Sequence

from robo_memory.drift.targets import spellings_of
from robo_memory.errors import AnchorError
from robo_memory.model.types import Target
from robo_memory.sdk.workspace import Workspace
from robo_memory.store.store import Store

_EXACT = 1.0
_NEAR = 0.7  # around the place, or somewhere inside a folder


def about_paths(workspace: Workspace, store: Store, paths: Sequence[str]) -> dict[int, float]:
    """Each memory's id, with how closely it is anchored to one of the places."""
    found: dict[int, float] = {}
    for text in paths if store.scope == "repo" else ():
        for key, closeness in _about(workspace, store, text).items():
            found[key] = max(closeness, found.get(key, 0.0))
    return found


def _about(workspace: Workspace, store: Store, text: str) -> dict[int, float]:
    file, _, symbol = text.partition("::")
    try:
        paths = spellings_of(file, workspace.repository)
    except AnchorError:
        return {}  # Agents also read files outside the repository.
    for path in paths:
        folder = f"{path}/" if path else ""
        near = [*workspace.survey().on_paths({path}), *store.memories.anchored_below(folder)]
        exact = store.memories.anchored_at([path, folder])
        if found := dict.fromkeys(near, _NEAR) | dict.fromkeys(exact, _EXACT):
            return _about_symbol(store, found, path, symbol.strip()) if symbol.strip() else found
    if not any(os.path.lexists(os.path.join(workspace.repository.top, path)) for path in paths):
        workspace.warn(f"{file[:200]} is not a file or folder here, and no memory is about it")
    return {}


def _about_symbol(store: Store, in_file: Iterable[int], path: str, name: str) -> dict[int, float]:
    closeness = {
        key: max(_closeness(anchor.target, path, name) for anchor in anchors)
        for key, anchors in store.memories.anchors(in_file).items()
    }
    return {key: value for key, value in closeness.items() if value}


def _closeness(target: Target, path: str, name: str) -> float:
    if target.kind != "symbol":
        return _NEAR if target.path == path or target.spans_files else 0.0
    # `Scanner.run` is also asked for as `run`, and `Scanner` holds it.
    anchored, asked = f".{target.selector}.", f".{name}."
    if anchored.endswith(asked):
        return _EXACT if target.path == path else _NEAR
    return _NEAR if anchored.startswith(asked) or asked.startswith(anchored) else 0.0
