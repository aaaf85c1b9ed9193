"""What this machine, or the container on it, lets a build use."""

import ctypes
import math
import os
import re
import sys
from pathlib import Path

from wordkin.core.errors import OptionError

_CGROUP = Path("/sys/fs/cgroup")
_SHARE_OF_MEMORY = 0.75
# Settings of glibc's mallopt: the free space that a heap keeps, and its largest block.
_M_TOP_PAD, _M_MMAP_THRESHOLD = -2, -3
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quota = _limits("cpu.max")
    return min(cores or 1, math.ceil(quota[0] / quota[1])) if len(quota) == 2 else cores or 1


def usable_memory() -> int:
    import psutil

    limits = [psutil.virtual_memory().total, *_limits("memory.max")]
    return int(_SHARE_OF_MEMORY * min(limits + _limits("memory/memory.limit_in_bytes")))


def _limits(name: str) -> list[int]:
    """Read the numbers in one of the container's control files. "max" means no limit."""
    try:
        return [int(n) for n in (_CGROUP / name).read_text("ascii").split() if n.isdigit()]
    except OSError:
        return []


def keep_freed_memory() -> None:
    """Have glibc reuse freed arrays, rather than give them back and fault their pages in again.

    It holds for the whole process, so only the command asks.
    """
    if _LIBC and hasattr(_LIBC, "malloc_trim"):
        _LIBC.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        _LIBC.mallopt(_M_TOP_PAD, 64 << 20)


def release_freed_memory() -> None:
    """Give back what glibc has kept."""
    if _LIBC and hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)


def parse_size(size: str | int) -> int:
    """Count the bytes in a size such as "4GB", "1.5 GiB" or "800m"."""
    match = re.fullmatch(r"\s*(\d+(?:[.,]\d+)?)\s*(?:([kmgt])(i?))?b?\s*", str(size).lower())
    if not match:
        raise OptionError(f"--memory takes a size such as 4GB, not {size!r}.")
    unit: int = (1024 if match[3] else 1000) ** " kmgt".index(match[2] or " ")
    return int(float(match[1].replace(",", ".")) * unit)


def spell_size(size: float) -> str:
    return f"{size / 1e9:.1f}GB"
