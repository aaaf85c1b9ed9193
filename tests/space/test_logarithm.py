import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordkin.space.logarithm import log1p


@given(st.lists(st.floats(-1, 1e300, exclude_min=True, allow_subnormal=False), max_size=20))
def test_any_number_agrees_with_numpy(numbers):
    np.testing.assert_allclose(log1p(np.array(numbers)), np.log1p(numbers), 2e-15, 1e-320)


def test_numbers_of_every_size_agree_with_numpy():
    sizes = np.geomspace(1e-30, 1e30, 100_001)
    numbers = np.concatenate([sizes, -sizes[sizes < 1], np.linspace(-0.999, 3, 100_001)])
    np.testing.assert_allclose(log1p(numbers), np.log1p(numbers), 2e-15)
