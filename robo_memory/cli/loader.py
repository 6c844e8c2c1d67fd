"""Loads roco's own compiled modules in half the time that Python's general search takes.

An everyday command needs seventy of them. Whatever is not plainly there and up to date is left to
the usual machinery, which also writes the compiled files.
"""

from __future__ import annotations

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import MAGIC_NUMBER
from types import ModuleType

import robo_memory

_PREFIX = f"{robo_memory.__name__}."
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_ROOT = robo_memory.__path__[0]
_SUFFIX = f".{sys.implementation.cache_tag}.pyc"
_HEADER_BYTES = 16
_MAX_BYTES = 64 * 1024


def install() -> None:
    if not (sys.flags.optimize or isinstance(sys.meta_path[0], _Loader)):
        sys.meta_path.insert(0, _Loader())


class _Loader:
    def find_spec(self, name: str, folders: object, target: object = None) -> ModuleSpec | None:
        if not name.startswith(_PREFIX):
            return None
        place = _ROOT + name[len(_PREFIX) - 1 :].replace(".", os.sep)
        for folder, stem in (place.rsplit(os.sep, 1), (place, "__init__")):
            if compiled := _compiled(folder, stem):
                origin = f"{folder}{os.sep}{stem}.py"
                spec = ModuleSpec(name, self, origin=origin, loader_state=compiled)  # type: ignore[arg-type]
                spec.submodule_search_locations = [place] if folder == place else None
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        spec = module.__spec__
        assert spec
        module.__file__ = spec.origin
        compiled, spec.loader_state = spec.loader_state, None
        exec(marshal.loads(compiled), vars(module))


def _compiled(folder: str, stem: str) -> bytes | None:
    try:
        descriptor = os.open(f"{folder}{os.sep}__pycache__{os.sep}{stem}{_SUFFIX}", _READING)
    except OSError:
        return None
    try:
        content = os.read(descriptor, _MAX_BYTES)
        source = os.stat(f"{folder}{os.sep}{stem}.py")
    except OSError:
        return None
    finally:
        os.close(descriptor)
    # PEP 552: the magic number, then no flags, the source's time and its size, in four bytes each.
    facts = (int(source.st_mtime) % 2**32) << 32 | (source.st_size % 2**32) << 64
    is_good = content.startswith(MAGIC_NUMBER + facts.to_bytes(12, "little"))
    return content[_HEADER_BYTES:] if is_good and len(content) < _MAX_BYTES else None
