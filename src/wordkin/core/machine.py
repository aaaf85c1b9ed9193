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
# Settings of glibc's mallopt: the free space that a heap keeps, and the most mappings and heaps.
_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8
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

    Threads share one heap, as they make arrays under the interpreter's lock in any case. It holds
    for the whole process, so only the command asks.
    """
    if _LIBC and hasattr(_LIBC, "malloc_trim"):
        for setting, value in {_M_TRIM_THRESHOLD: 1 << 30, _M_MMAP_MAX: 0, _M_ARENA_MAX: 1}.items():
            _LIBC.mallopt(setting, value)


def release_freed_memory(limit: int) -> None:
    """Give back what glibc has kept, if the process holds more than so many bytes."""
    import psutil

    if _LIBC and hasattr(_LIBC, "malloc_trim") and psutil.Process().memory_info().rss > limit:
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
