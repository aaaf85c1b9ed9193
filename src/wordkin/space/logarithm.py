"""ln(1 + x) on whole vector registers. NumPy has that only for processors with AVX-512."""

import numpy as np

from wordkin.core.arrays import Floats, frozen
from wordkin.core.jit import leaf

_ROOT_OF_HALF, _LN2 = int(np.sqrt(0.5).view(np.int64)), np.log(2)
# ln((1 + s) / (1 - s)) = 2s + 2s³/3 + ..., which reaches double precision here, as |s| < 0.172.
_SERIES = tuple(2 / power for power in range(21, 0, -2))


def log1p(x: Floats) -> Floats:
    """Do as `np.log1p`, for finite numbers above -1."""
    result = np.empty(np.shape(x))
    _log1p(frozen(np.ravel(np.asarray(x, np.float64))), result.reshape(-1))
    return result


@leaf
def _log1p(x: Floats, result: Floats) -> None:
    for i in range(np.uint64(len(x))):
        # 1 + x is a power of two times a number m near 1.
        bits = np.float64(1 + x[i]).view(np.int64)
        power = np.int32((bits - _ROOT_OF_HALF) >> 32) >> 20
        m = np.int64(bits - (np.int64(power) << 52)).view(np.float64)
        above_one = m - 1 if power else x[i]  # a small x keeps its digits
        s, total = above_one / (2 + above_one), 0.0
        for term in _SERIES:
            total = total * (s * s) + term
        result[i] = np.int32(power) * _LN2 + s * total
