import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordkin.core.arrays import best_first


@given(st.lists(st.floats(allow_nan=False, width=32) | st.just(1.0)), st.integers(1, 9))
def test_the_best_come_first_and_ties_go_to_low_numbers(scores, k):
    numbers = np.arange(len(scores))[::-1]
    expected = sorted(zip(numbers, scores, strict=True), key=lambda pair: (-pair[1], pair[0]))
    assert list(zip(*best_first(numbers, np.array(scores), k), strict=True)) == expected[:k]
