import os
import weakref

import numpy as np
import pytest

from wordkin.core.files import load_arrays, save_arrays


@pytest.mark.skipif(os.name == "nt", reason="Windows has no /dev/fd")
def test_loaded_arrays_keep_no_file_open_and_outlast_their_files(tmp_path):
    expected = np.arange(12.0).reshape(3, 4)
    save_arrays(tmp_path, values=expected, empty=np.zeros(0))
    before = len(os.listdir("/dev/fd"))  # noqa: PTH208
    *arrays, empty = load_arrays(tmp_path, *["values"] * 50, "empty")
    assert len(os.listdir("/dev/fd")) <= before  # noqa: PTH208
    (tmp_path / "values.npy").unlink()
    row, whole = arrays[0][1], weakref.ref(arrays[1].base)
    del arrays
    assert whole() is None
    assert row.tolist() == expected[1].tolist()
    assert not row.flags.writeable
    assert empty.shape == (0,)
