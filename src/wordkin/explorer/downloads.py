"""Answering a request with a file for the browser to save."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from fastapi import Response


def download(name: str, write: Callable[[Path], object], media_type: str) -> Response:
    """Have `write` make a temporary file of this name, and send it."""
    with tempfile.TemporaryDirectory(prefix="wordkin-") as folder:
        write(file := Path(folder, name))
        saving = {"content-disposition": f'attachment; filename="{name}"'}
        return Response(file.read_bytes(), headers=saving, media_type=media_type)
