"""Every result of the SDK, and of `--json`, has a `TypedDict` here, and every choice a `Literal`.

The names are public, and the modules that hold them are not. A later release may add keys.
"""

from typing import TYPE_CHECKING

_PARTS = ("common", "remember", "recall", "upkeep", "sharing", "work", "runs", "harvest", "setup")

# Commands name these types only in annotations, so none is built until a program asks for one.
if TYPE_CHECKING:
    from robo_memory.results.common import *
    from robo_memory.results.harvest import *
    from robo_memory.results.recall import *
    from robo_memory.results.remember import *
    from robo_memory.results.runs import *
    from robo_memory.results.setup import *
    from robo_memory.results.sharing import *
    from robo_memory.results.upkeep import *
    from robo_memory.results.work import *
else:

    def __getattr__(name):
        from importlib import import_module

        for part in _PARTS:
            module = import_module(f"{__name__}.{part}")
            if name in vars(module) and not name.startswith("_"):
                return vars(module)[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
