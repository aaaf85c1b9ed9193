"""Numbers that are mostly small, stored so that they can be mapped and read at any row."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wordkin.core.files import load_arrays, save_arrays

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Packed:
    """Numbers in a narrow type. Its highest value, the `escape`, stands for the next of `rare`."""

    codes: Array
    rare: NDArray[np.uint32]

    @classmethod
    def of(
        cls, numbers: Array, dtype: type[np.unsignedinteger], apart: Array | None = None
    ) -> Self:
        """Pack numbers. The rows in `apart` are escaped even if they would fit."""
        escape = np.iinfo(dtype).max
        narrow = np.minimum(numbers, escape).astype(dtype)
        if apart is not None:
            narrow[apart] = escape
        return cls(narrow, numbers[narrow == escape].astype(np.uint32))

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        return cls(*load_arrays(folder, name, f"rare_{name}"))

    def save(self, folder: Path, name: str) -> None:
        save_arrays(folder, **{name: self.codes, f"rare_{name}": self.rare})

    @property
    def escape(self) -> int:
        return int(np.iinfo(self.codes.dtype).max)

    @cached_property
    def rare_rows(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.codes == self.escape)

    def take(self, rows: Array) -> NDArray[np.intp]:
        numbers = self.codes.take(rows).astype(np.intp)
        escaped = numbers == self.escape
        numbers[escaped] = self.rare[np.searchsorted(self.rare_rows, rows[escaped])]
        return numbers

    def unpacked(self, dtype: type[np.integer] = np.intp) -> Array:
        """Give all the numbers, by default in the type that NumPy would copy indexes to."""
        numbers = self.codes.astype(dtype)
        numbers[self.rare_rows] = self.rare
        return numbers
