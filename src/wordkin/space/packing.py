"""A sparse matrix's arrays on disk. A rounded weight and its column take four bytes."""

from pathlib import Path

import numpy as np
from scipy import sparse

from wordkin.core.arrays import Array
from wordkin.core.files import load_arrays, save_arrays
from wordkin.core.packed import Packed

# A rounded weight lacks the last bits of a single float. Counted down from 256, the others fit in
# two bytes for any weight from 2⁻⁵⁵ up to that.
_DROPPED, _TOP = np.uint32(13), np.float32(256).view(np.uint32)
_LAST_BITS = np.uint32((1 << 13) - 1)


def rounded_weights(weights: Array) -> Array:
    """Round to single floats with 11 significant bits, far finer than any count's own error."""
    bits = weights.astype(np.float32).view(np.uint32)
    bits += (_LAST_BITS + 1) // 2
    bits &= ~_LAST_BITS
    return bits.view(np.float32)


def save_matrix(matrix: sparse.csr_array, folder: Path) -> None:
    """Save a matrix exactly, and packed if its weights are rounded."""
    weights, columns = matrix.data, matrix.indices
    save_arrays(folder, offsets=matrix.indptr)
    if weights.dtype != np.float32 or np.bitwise_or.reduce(weights.view(np.uint32)) & _LAST_BITS:
        save_arrays(folder, weights=weights, columns=columns)
        return
    # Both differences may wrap round, which reading undoes.
    Packed.of((_TOP - weights.view(np.uint32)) >> _DROPPED, np.uint16).save(folder, "levels")
    Packed.of(np.diff(columns.astype(np.uint32), prepend=np.uint32(0)), np.uint16).save(
        folder, "gaps"
    )


def load_matrix(folder: Path, shape: tuple[int, int]) -> sparse.csr_array:
    if (folder / "weights.npy").exists():
        return sparse.csr_array(tuple(load_arrays(folder, "weights", "columns", "offsets")), shape)
    levels, gaps = (Packed.load(folder, name).unpacked(np.uint32) for name in ("levels", "gaps"))
    levels <<= _DROPPED
    weights = np.subtract(_TOP, levels, out=levels).view(np.float32)
    columns = np.cumsum(gaps, dtype=np.uint32, out=gaps).view(np.int32)
    return sparse.csr_array((weights, columns, *load_arrays(folder, "offsets")), shape)
