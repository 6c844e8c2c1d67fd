"""Loads roco's own compiled modules in half the time that Python's general search takes.

An everyday command needs seventy of them. Whatever is not plainly there and up to date is left to
the usual machinery, which also writes the compiled files.
"""

from __future__ import annotations

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import MAGIC_NUMBER, cache_from_source
from types import ModuleType

import robo_memory

_PREFIX = f"{robo_memory.__name__}."
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_HEADER_BYTES = 16


def install() -> None:
    if not isinstance(sys.meta_path[0], _Loader):
        sys.meta_path.insert(0, _Loader())


class _Loader:
    def find_spec(self, name: str, folders: object, target: object = None) -> ModuleSpec | None:
        if not name.startswith(_PREFIX):
            return None
        place = robo_memory.__path__[0] + name[len(_PREFIX) - 1 :].replace(".", os.sep)
        for source in (f"{place}.py", f"{place}{os.sep}__init__.py"):
            if compiled := _compiled(source):
                spec = ModuleSpec(name, self, origin=source, loader_state=compiled)  # type: ignore[arg-type]
                spec.submodule_search_locations = None if source == f"{place}.py" else [place]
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


def _compiled(source: str) -> bytes | None:
    try:
        facts = os.stat(source)
        descriptor = os.open(cache_from_source(source), _READING)
    except OSError:
        return None
    try:
        content = os.read(descriptor, os.fstat(descriptor).st_size)
    finally:
        os.close(descriptor)
    # PEP 552: the magic number, no flags, then the source's time and size.
    numbers = (0, int(facts.st_mtime), facts.st_size)
    header = MAGIC_NUMBER + b"".join((each % 2**32).to_bytes(4, "little") for each in numbers)
    return content[_HEADER_BYTES:] if content.startswith(header) else None
