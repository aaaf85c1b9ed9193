"""Mapping a file into memory without keeping it open.

Before Python 3.13, each `mmap.mmap` holds a file descriptor for as long as it lives. A build has
dozens of arrays, and macOS allows a process 256 descriptors. The system's own call holds none.
"""

import ctypes
import mmap
import os
import sys
import weakref
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

if sys.platform != "win32":
    _libc = ctypes.CDLL(None, use_errno=True)
    _libc.mmap.restype = ctypes.c_void_p
    _libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64]
    _libc.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]

    class _Mapping:
        """Memory that is unmapped when the last array that views it is gone."""

        def __init__(self, descriptor: int) -> None:
            size = os.fstat(descriptor).st_size
            address = _libc.mmap(None, size, mmap.PROT_READ, mmap.MAP_SHARED, descriptor, 0)
            if address == ctypes.c_void_p(-1).value:
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
            # Other threads may still be reading while the interpreter exits.
            weakref.finalize(self, _libc.munmap, address, size).atexit = False
            self.__array_interface__ = {
                "version": 3,
                "shape": (size,),
                "typestr": "|u1",
                "data": (address, True),
            }


def map_file(path: str | Path) -> NDArray[np.uint8]:
    """Map a file read-only. Its bytes are read where they are used, even after its removal."""
    with open(path, "rb") as file:  # noqa: PTH123
        if sys.platform == "win32":
            return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
        return np.asarray(_Mapping(file.fileno()))
