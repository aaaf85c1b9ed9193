"""Running the explorer."""

import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from os import PathLike
from urllib.parse import urlencode

import uvicorn
from threadpoolctl import threadpool_limits

from wordkin.core.errors import OptionError
from wordkin.core.options import checked
from wordkin.explorer.app import create_app
from wordkin.explorer.guard import LONGEST_ADDRESS, Access


@checked
def serve(
    folders: str | PathLike[str] | Iterable[str | PathLike[str]],
    *,
    port: int = 8000,
    host: str = "127.0.0.1",
    token: str | None = None,
    allow_hosts: Iterable[str] = (),
    announce: Callable[[str], object] = print,
) -> None:
    """Serve build folders to a browser, until Ctrl-C.

    Args:
        folders: One build folder, or several to compare.
        port: The port to listen on. 0 takes a free one.
        host: The address to listen on. Beyond loopback, visitors need the token.
        token: What visitors must present. One is made if it is needed and not given.
        allow_hosts: Further names to answer to, such as a proxy's.
        announce: Called with the address to open, once the server listens.

    Returns:
        Nothing, once the server has stopped.

    Example:
        >>> def stop_at_once(address):
        ...     print(address)
        ...     raise KeyboardInterrupt
        >>> wk.serve("my-thesaurus", port=0, announce=stop_at_once)
        http://127.0.0.1:.../
    """
    access = Access(host, token, tuple(allow_hosts))
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        reason = (getattr(error, "strerror", None) or str(error)).partition(" (")[0]
        advice = "Choose another --port or --host."
        raise OptionError(f"Cannot listen on {host}, port {port}: {reason}. {advice}") from None
    with listener, suppress(KeyboardInterrupt):
        # Or a page's body would wait for the acknowledgement of its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app([folders] if isinstance(folders, str | PathLike) else folders, access)
        name = {"0.0.0.0": socket.gethostname(), "::": socket.gethostname()}.get(host, host)
        query = f"?{urlencode({'token': access.token})}" if access.token else ""
        name = f"[{name}]" if ":" in name else name
        # An access log would record the token. Only h11 bounds the size of a request's headers.
        config = uvicorn.Config(
            app,
            http="h11",
            h11_max_incomplete_event_size=2 * LONGEST_ADDRESS,
            ws="none",
            log_level="warning",
            access_log=False,
        )
        try:
            announce(f"http://{name}:{listener.getsockname()[1]}/{query}")
            # A page's matrices are tiny, and waking threads for them costs more than the sums.
            with threadpool_limits(1, "blas"):
                uvicorn.Server(config).run([listener])
        finally:
            app.state.builds.close()
