"""Values of combinatorial games add and compare."""

import pickle
from fractions import Fraction

import plyscope
import pytest
from plyscope import Value


def test_values_add_and_compare_with_each_other_and_with_numbers():
    up, star, switch = Value("^"), Value("*"), Value("{2|-1/2}")
    assert star + star == 0 and switch + switch == Fraction(3, 2) and 1 - up == Value("1+v")
    assert sum([up, up, star]) == Value("{0|^}") > 0
    assert up.is_confused_with(star) and not (up >= star or up <= star)
    assert -1 < switch <= 3 and up.atomic_weight == 1 and switch.atomic_weight is None
    assert {Value("{0|1}"), Fraction(1, 2)} == {Fraction(1, 2)}
    assert pickle.loads(pickle.dumps(switch)) == switch
    with pytest.raises(plyscope.InputError, match="character 4"):
        Value("{1|")


def test_a_sum_of_positions_has_the_sum_of_their_values():
    clobber = plyscope.open("clobber:1x3").position("XXO X")
    parts = [plyscope.cgt(start).value for start in ("domineering:2x2", clobber)]
    assert parts == [Value("+-1"), Value("^")]
    found = plyscope.cgt("domineering:2x2", plus=[clobber])
    assert (found.value, found.temperature, found.mean) == (sum(parts), 1, 0)
    assert [region["canonical_form"] for region in found.regions] == ["+-1", "^"]
    assert "Left wall" in found.figure.svg()
    assert plyscope.cgt("cram:3x6", ask="nim-value").value == Value("*4")
    with pytest.raises(plyscope.InputError, match="misère"):
        plyscope.cgt("cram:3x3,misere")
