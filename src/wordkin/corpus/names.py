"""What a file is called in shards, manifests and messages: valid text, and no secret."""

import os
import re
from collections.abc import Iterable
from itertools import takewhile
from os import PathLike
from urllib.parse import urlsplit

from wordkin.core.files import fingerprint
from wordkin.core.streams import public_name


def real_name(path: str | os.PathLike[str]) -> str:
    """Give the name that all spellings of a local path share."""
    return public_name(os.path.realpath(path))


def download_name(url: str) -> str:
    """Name a download. A query may hold a key, so a digest of it stands before the path."""
    parts = urlsplit(public_name(url))
    query = f"/?{fingerprint(parts.query)[:12]}" if parts.query else ""
    return f"{parts.scheme}://{parts.netloc}{query}{parts.path}"


def local_files(*arguments: object) -> list[str]:
    """List the absolute paths of the arguments that name a file."""
    paths = (path for path in arguments if isinstance(path, str | PathLike))
    return sorted({real_name(path) for path in paths if os.path.isfile(path)})  # noqa: PTH113


def common_folder(files: Iterable[str]) -> str:
    """Find the folder that all the files are in, which says nothing about any one of them."""
    ends = min(files, default=""), max(files, default="")
    first, last = (re.findall(r".*?[/\\]", file) for file in ends)
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
    return "".join(folder for folder, _ in pairs)
