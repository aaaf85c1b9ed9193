"""``wordkin serve``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordkin as wk


def serve(
    folders: Annotated[
        list[Path], Argument(metavar="DIR...", help="Build folders. Give two to compare them.")
    ],
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, Option(help="Beyond loopback, visitors need a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="WORDKIN_TOKEN", help="One is made up when needed.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another name to answer to, as of a proxy.")
    ] = None,
) -> None:
    """Explore builds in the browser: look up, see why, compare and review."""
    wk.serve(
        folders,
        port=port,
        host=host,
        token=token,
        allow_hosts=allow_host or (),
        announce=lambda address: print(f"Open {address}  (Ctrl-C stops the server)", flush=True),
    )
