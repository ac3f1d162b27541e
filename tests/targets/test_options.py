"""A tool option is read as its own type, from an experiment or from text."""

import pytest

from fastinv import InputError
from fastinv.targets.options import checked


@pytest.mark.parametrize(
    ("key", "written", "value"),
    [
        ("vivado.synth_directive", "default", "default"),
        ("vivado.route_directive", "AggressiveExplore", "AggressiveExplore"),
        ("asic.period_ns", "2.5", 2.5),
        ("asic.adder", "Sklansky", "sklansky"),
        ("synth.nodsp", "TRUE", True),
    ],
)
def test_a_value_has_the_type_of_its_option(key, written, value):
    assert checked(key, written) == value


def test_a_directive_is_one_word():
    with pytest.raises(InputError, match="synth_directive"):
        checked("vivado.synth_directive", "default; exit")
