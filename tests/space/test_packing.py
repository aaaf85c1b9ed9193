import numpy as np
import pytest
from scipy import sparse

from wordkin.space.packing import load_matrix, rounded_weights, save_matrix


def random_matrix():
    random = np.random.default_rng(0)
    matrix = sparse.random_array((40, 3_000_000), density=2e-5, format="csr", rng=random)
    matrix.data = random.normal(size=matrix.nnz) * 10.0 ** random.integers(-25, 25, matrix.nnz)
    return matrix


def test_rounding_keeps_three_digits():
    weights = random_matrix().data
    assert rounded_weights(weights) == pytest.approx(weights, rel=2**-11 + 1e-7, abs=0)


@pytest.mark.parametrize("change", [np.array, np.float32, rounded_weights])
def test_a_saved_matrix_is_unchanged(change, tmp_path):
    matrix = random_matrix()
    matrix.data = change(matrix.data)
    save_matrix(matrix, tmp_path)
    loaded = load_matrix(tmp_path, matrix.shape)
    assert (loaded.dtype, (loaded != matrix).nnz) == (matrix.dtype, 0)
    assert (tmp_path / "weights.npy").exists() == (change is not rounded_weights)
