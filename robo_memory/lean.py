"""Stand-ins for the few names that we need from `typing` and `functools` at run time.

Importing `typing`, and building classes with it, would be a fifth of an everyday command's time.
Type checkers see the real names.
"""

TYPE_CHECKING = False

if TYPE_CHECKING:
    from functools import cached_property
    from typing import IO, Any, BinaryIO, Literal, NamedTuple, NoReturn, Protocol, TextIO, TypeVar
else:
    from collections import _tuplegetter

    class _Unchecked:
        def __class_getitem__(cls, _):
            return cls

    Any = BinaryIO = IO = Literal = NoReturn = TextIO = _Unchecked
    Protocol = object

    def TypeVar(name, *choices, **limits):
        return _Unchecked

    class _Fields(tuple):
        """`collections.namedtuple` compiles source code for each class. This does without."""

        __slots__ = ()

        def __new__(cls, /, *values, **named):
            if named or len(values) != len(cls._fields):
                rest, defaults = cls._fields[len(values) :], cls._field_defaults
                values += tuple(
                    [
                        named.pop(field) if field in named else defaults[field]
                        for field in rest
                        if field in named or field in defaults
                    ]
                )
                if named or len(values) != len(cls._fields):
                    raise TypeError(f"{cls.__name__} takes {', '.join(cls._fields)}")
            return tuple.__new__(cls, values)

        @classmethod
        def _make(cls, values):
            return tuple.__new__(cls, values)

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def _replace(self, /, **changes):
            changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise TypeError(f"{type(self).__name__} takes {', '.join(self._fields)}")
            return changed

        def __getnewargs__(self):
            return tuple(self)

    class _NamedTupleMaker(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            # From 3.14, annotations are not in the body, but are computed by the finished class.
            fields = tuple(body.get("__annotations__") or type(name, (), body).__annotations__)
            defaults = {field: body[field] for field in fields if field in body}
            getters = {field: _tuplegetter(place, None) for place, field in enumerate(fields)}
            about = {"__slots__": (), "_fields": fields, "_field_defaults": defaults}
            about["__match_args__"] = fields
            return type(name, (_Fields,), body | getters | about)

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
