"""What a file is called in shards, manifests and messages: valid text, and no secret."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from urllib.parse import urlsplit

from wordkin.core.errors import InputError
from wordkin.core.storage import fingerprint

# Outside HTTP, a user without a password may be part of the address, as an Azure container is.
_CREDENTIALS = re.compile(r"(https?://|://(?=[^/@]*:))[^/?#]*@")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def public_name(location: object) -> str:
    """A path or a URL without its password. A byte that is not UTF-8 is written as in ``%E9``."""
    name = _CREDENTIALS.sub(r"\1", str(location))
    return _STRAY_BYTE.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:X}", name)


def real_name(path: str | os.PathLike[str]) -> str:
    """The name that all spellings of a local path share."""
    return public_name(os.path.realpath(path))


def download_name(url: str) -> str:
    """A query may hold a key, so a digest stands for it, in front of the file's own name."""
    parts = urlsplit(public_name(url))
    query = f"/?{fingerprint(parts.query)[:12]}" if parts.query else ""
    return f"{parts.scheme}://{parts.netloc}{query}{parts.path}"


@contextmanager
def redact_credentials() -> Iterator[None]:
    """File systems quote the whole address when they fail."""
    try:
        yield
    except InputError as error:
        raise InputError(public_name(error)) from None


def local_files(*arguments: object) -> list[str]:
    """The absolute paths of the arguments that name a file."""
    paths = (path for path in arguments if isinstance(path, str | PathLike))
    return sorted({real_name(path) for path in paths if os.path.isfile(path)})  # noqa: PTH113
