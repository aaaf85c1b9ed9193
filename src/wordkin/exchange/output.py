"""Writing a user's output: a file, a folder or standard output, which appears only when whole."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from wordkin.core.errors import WordkinError
from wordkin.core.files import PARTIAL, replacing, spooling
from wordkin.exchange.guard import File


def target_of(name: File) -> Path | None:
    """Turn an output's name into a path, or "-" into None for standard output."""
    return None if str(name) == "-" else Path(name)


@contextmanager
def open_output(target: Path | None) -> Iterator[Path]:
    """Yield a fresh path to write, which becomes the target. A failure gets a plain message."""
    try:
        with _draft(target) as draft:
            yield draft
    except BrokenPipeError:  # a reader such as `head` has had enough, which needs no message
        raise
    except (OSError, pl.exceptions.ComputeError) as error:
        # Polars words the system's errors itself, and for Parquet does not raise an OSError.
        worded = re.search(r"([^:]+) \(os error \d+\)", str(error))
        if not worded and not isinstance(error, OSError):
            raise
        reason = worded[1].strip() if worded else getattr(error, "strerror", None) or error
        raise WordkinError(f"Cannot write {target or 'standard output'}: {reason}.") from None


def _draft(target: Path | None) -> AbstractContextManager[Path]:
    if target is None:
        return spooling(_standard_output)
    return _filling(target) if target.is_dir() else replacing(target)


@contextmanager
def _filling(folder: Path) -> Iterator[Path]:
    """Fill an empty folder. Windows cannot rename onto one, and a shell may be inside it."""
    with TemporaryDirectory(PARTIAL, ".", folder) as scratch:
        draft = Path(scratch, "draft")
        yield draft
        # In this order, the mark that makes a folder a build comes last.
        for entry in sorted(draft.iterdir()):
            entry.rename(folder / entry.name)


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        yield sys.stdout.buffer
    else:  # a notebook's takes only text
        written = io.BytesIO()
        yield written
        sys.stdout.write(written.getvalue().decode())
