import copy

import pytest

from robo_memory.lean import NamedTuple


class Point(NamedTuple):
    x: int
    y: int = 2

    @property
    def total(self):
        return self.x + self.y


def test_the_stand_in_behaves_like_a_named_tuple():
    point = Point(1)
    assert point == Point(x=1) == Point._make([1, 2]) == copy.copy(point) == (1, 2)
    assert (point.total, point._replace(y=5).y, point._asdict()) == (3, 5, {"x": 1, "y": 2})


@pytest.mark.parametrize(
    "call", ["Point()", "Point(1, 2, 3)", "Point(1, x=1)", "Point(1)._replace(z=1)"]
)
def test_wrong_fields_are_refused(call):
    with pytest.raises(TypeError):
        eval(call)


def test_a_pattern_takes_the_fields_in_order():
    match Point(1):
        case Point(x, y):
            found = x, y
    assert found == (1, 2)
