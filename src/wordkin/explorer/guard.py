"""Checking each request's host name, token, origin and size before it reaches a view."""

import ipaddress
import secrets
import socket
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LONGEST_ADDRESS = 60_000
LARGEST_BODY = 1 << 20

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache, private"),
]


_NEEDS_TOKEN = (
    "This explorer needs a token. Open the whole address that “wordkin serve” printed, "
    "with its ?token= ending."
)
# The style sheet is behind the guard too, so this page stands alone.
_REFUSAL_PAGE = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
    '<title>wordkin</title><p role="alert" style="margin:2rem;font:1.2rem/1.5 sans-serif">{}</p>'
)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


@dataclass(frozen=True)
class Access:
    """`host` is where the server listens, and `names` are further names that it answers to."""

    host: str = "127.0.0.1"
    token: str | None = None
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # Another name means a proxy in front, and so visitors from beyond this machine.
        if not self.token and (self.names or not is_loopback(self.host)):
            object.__setattr__(self, "token", secrets.token_urlsafe(24))

    def answers_to(self, name: str) -> bool:
        """Check a host name, so that a site that points its own at this server cannot read it."""
        if is_loopback(name) or name in map(str.lower, (self.host, *self.names)):
            return True
        return not is_loopback(self.host) and (
            bool(_address(name)) or name == socket.gethostname().lower()
        )

    def admits(self, token: str) -> bool:
        return not self.token or secrets.compare_digest(token.encode(), self.token.encode())


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_hardened(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        await (self._answer(Request(scope)) or self.app)(scope, receive, send_hardened)

    def _answer(self, request: Request) -> Response | None:
        """Give the guard's own answer, or None if the request may pass."""
        headers, scope = request.headers, request.scope
        if len(scope["path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
            return _refusal(request, 414, f"An address may have {LONGEST_ADDRESS:,} bytes at most.")
        host = headers.get("host", "")
        if not self.access.answers_to(_name_in(host)):
            return _refusal(
                request, 400, "This server does not answer to that name. See --allow-host."
            )
        if self.access.token and (answer := self._check_token(request)):
            return answer
        if request.method in ("GET", "HEAD"):
            return None
        own = (f"http://{host}", f"https://{host}")
        site = headers.get("sec-fetch-site", "same-origin")
        if headers.get("origin", own[0]) not in own or site != "same-origin":
            return _refusal(request, 403, "Only the explorer's own pages may write.")
        length = headers.get("content-length", "")
        if "transfer-encoding" in headers or not length.isdecimal():
            return _refusal(request, 411, "Give a Content-Length.")
        if len(length) > 9 or int(length) > LARGEST_BODY:
            return _refusal(request, 413, f"A request may have {LARGEST_BODY:,} bytes at most.")
        # No form on another site can send this type, even in a browser that names no origin.
        if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return _refusal(request, 415, "Send application/json.")
        return None

    def _check_token(self, request: Request) -> Response | None:
        # Browsers share cookies between ports, and each server has a token of its own.
        cookie = f"wordkin-{(request.scope.get('server') or ('', 0))[1]}"
        query = request.query_params
        if request.method == "GET" and self.access.admits(token := query.get("token", "")):
            # The token leaves the address bar, so that a copied link does not carry it.
            rest = urlencode([item for item in query.multi_items() if item[0] != "token"])
            path = "/" + request.scope["path"].lstrip("/\\")
            answer = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
            answer.set_cookie(cookie, token, httponly=True, samesite="lax")
            return answer
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self.access.admits(bearer) or self.access.admits(request.cookies.get(cookie, "")):
            return None
        return _refusal(request, 401, _NEEDS_TOKEN)


def _name_in(host: str) -> str:
    try:
        return "" if set(host) & set("@/?#") else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def is_api(request: Request) -> bool:
    """Whether a request is answered in JSON, and not with a page."""
    return bool(request.scope["path"].startswith("/api/"))


def _refusal(request: Request, status: int, message: str) -> Response:
    if is_api(request):
        return JSONResponse({"error": message}, status)
    return HTMLResponse(_REFUSAL_PAGE.format(message), status)
