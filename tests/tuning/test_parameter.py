"""Ranges and steps."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otolith.tuning import Parameter, Tuner


def test_values_are_on_their_steps_as_a_person_would_write_them():
    assert Parameter("a", 0, 5, 0.1).nearest(0.31) == 0.3
    assert Parameter("a", 0.05, 1, 0.1).nearest(9) == 0.95
    assert Parameter("a", 0.1, 0.3, 0.1).nearest(9) == 0.3
    assert Parameter("a", 0, 1e-6, 1e-7).nearest(3.1e-7) == 3e-7
    assert repr(Parameter("a", np.int64(100), 1500, 1).nearest(200.4)) == "200"


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.floats(1e-4, 1), st.floats(-1e7, 1e7))
def test_the_nearest_value_is_legal_and_stays_put(low, span, share, value):
    parameter = Parameter("a", low, low + span, (low + span - low) * share)
    nearest = parameter.nearest(value)
    assert parameter.checked(nearest) == nearest


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("", 0, 1), "name"),
        (("a", 1, 1), "above zero"),
        (("a", 0, float("inf")), "a's high"),
        (("a", "0", 1), "a's low"),
        (("a", 0, 1, 0), "a's step"),
        (("a", 0, 1, 2), "a's step"),
    ],
)
def test_a_wrong_parameter_is_refused(arguments, said):
    with pytest.raises(ValueError, match=said):
        Parameter(*arguments)


def test_a_tuner_needs_some_parameters_with_names_of_their_own():
    with pytest.raises(ValueError, match="1 to 500"):
        Tuner([])
    with pytest.raises(ValueError, match="Two parameters are named 'a'"):
        Tuner([Parameter("a", 0, 1)] * 2)
