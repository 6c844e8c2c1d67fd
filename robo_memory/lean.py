"""Stand-ins for the few names that we need from `typing` and `functools` at run time.

Importing `typing`, and building classes with it, would be a fifth of an everyday command's time.
Type checkers see the real names.
"""

import sys

TYPE_CHECKING = False

# From 3.14, a class's annotations can only be had through modules that are as slow to import.
if TYPE_CHECKING or sys.version_info >= (3, 14):
    from functools import cached_property
    from typing import IO, Any, BinaryIO, Literal, NamedTuple, NoReturn, Protocol, TextIO, TypeVar
else:
    from collections import namedtuple

    class _Unchecked:
        def __class_getitem__(cls, _):
            return cls

    Any = BinaryIO = IO = Literal = NoReturn = TextIO = _Unchecked
    Protocol = object

    def TypeVar(name, **limits):
        return _Unchecked

    class _NamedTupleMaker(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]
            defaults = [body.pop(field) for field in fields if field in body]
            made = namedtuple(name, fields, defaults=defaults, module=body["__module__"])
            for key, value in body.items():
                setattr(made, key, value)
            return made

    class NamedTuple(metaclass=_NamedTupleMaker):
        pass

    class cached_property:
        """Before 3.12, the real one makes all threads take turns, whichever object they ask."""

        def __init__(self, compute):
            self._compute = compute

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = vars(instance)[self._compute.__name__] = self._compute(instance)
            return value


__all__ = [
    "IO",
    "TYPE_CHECKING",
    "Any",
    "BinaryIO",
    "Literal",
    "NamedTuple",
    "NoReturn",
    "Protocol",
    "TextIO",
    "TypeVar",
    "cached_property",
]
