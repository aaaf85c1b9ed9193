"""The web application: each view at two addresses, and each error as one message."""

import inspect
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from wordkin.core.errors import (
    BuildError,
    ConflictError,
    OptionError,
    UnknownWordError,
    WordkinError,
)
from wordkin.explorer import (
    concordancing,
    history,
    home,
    listing,
    reviewing,
    terminology,
    views,
    wording,
)
from wordkin.explorer.builds import BuildCache, LoadedBuild
from wordkin.explorer.guard import Access, Guard, is_api
from wordkin.explorer.pages import Address, render
from wordkin.explorer.parameters import Parameters

View = Callable[..., Any]

_PAGES: dict[str, View] = {
    "word": views.word,
    "senses": views.senses,
    "pair": views.pair,
    "sentences": views.sentences,
    "concordance": concordancing.concordance,
    "sketch": concordancing.sketch,
    "compare": views.compare,
    "changes": views.changes,
    "terms": terminology.terms,
    "keywords": terminology.keywords,
    "expand": listing.expand,
    "timeline": history.timeline,
    "review": reviewing.review,
    "about": views.about,
}
_STATUS = {UnknownWordError: 404, OptionError: 400, BuildError: 503, OSError: 503}


def create_app(folders: Iterable[str | PathLike[str]], access: Access | None = None) -> FastAPI:
    """Make the explorer for some build folders, as an ASGI application."""
    builds = BuildCache(folders)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        builds.close()

    # FastAPI's own documentation pages would load scripts from the network.
    app = FastAPI(
        title="wordkin",
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.builds = builds
    app.add_middleware(Guard, access=access or Access())

    def add(path: str, view: View, page: str | None = None, method: str = "GET") -> None:
        endpoint, described = _endpoint(builds, view, page), None
        if method == "GET":
            parameters = Parameters(endpoint)
            endpoint, described = parameters.endpoint, {"parameters": parameters.openapi}
        app.add_api_route(
            path,
            endpoint,
            openapi_extra=described,
            methods=[method],
            name=view.__name__,
            description=inspect.getdoc(view),
            include_in_schema=not page,
        )

    add("/", home.home, "home")
    for name, view in _PAGES.items():
        add(f"/{name}", view, name)
        add(f"/api/{name}", view)
    add("/api/home", home.home)
    add("/api/complete", views.complete)
    for name, view in (reviewing.WRITES | listing.WRITES).items():
        add(f"/api/{name}", view, method="POST")
    add("/api/synonyms", reviewing.synonyms)
    add("/api/glossary", terminology.glossary)
    add("/api/word-list", listing.word_list)
    add("/api/timeline-file", history.timeline_file)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))

    for kind in (WordkinError, OSError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, partial(_error_response, builds))
    return app


def _endpoint(builds: BuildCache, view: View, page: str | None) -> View:
    """Wrap a view for FastAPI. The address gives each of its `LoadedBuild`s by name."""
    roles = _roles(view)

    def endpoint(request: Request, **given: Any) -> Response:
        names = _with_defaults({role: given.pop(role) for role in roles}, builds)
        if len(names) < len(roles):
            raise OptionError("Comparing needs two builds: wordkin serve FIRST SECOND")
        data = builds.call(view, names, **given)
        if isinstance(data, Response):
            return data
        status = 202 if data.get("pending") else 200
        if not page:
            # A page can show what there is of a missing word, but a program must be told.
            return _json(data | names, 404 if data.get("only_in") else status)
        address = Address(builds.names, names, request.scope["path"][1:], request.query_params)
        return HTMLResponse(render(page, data | names, builds.names, address), status)

    named: dict[str, Any] = {"annotation": str | None, "default": None}
    changed = dict.fromkeys(roles, named)
    if page:  # sentences take longer than all the rest, so a page fetches them once it is shown
        changed["quote"] = {"default": False}
    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY, **changed.get(name, {}))
        for name, parameter in inspect.signature(view).parameters.items()
    ]
    request = inspect.signature(endpoint).parameters["request"]
    endpoint.__signature__ = inspect.Signature([request, *parameters])  # type: ignore[attr-defined]
    return endpoint


def _roles(view: View) -> list[str]:
    """List the parameters through which a view takes builds."""
    parameters = inspect.signature(view).parameters.values()
    return [parameter.name for parameter in parameters if parameter.annotation is LoadedBuild]


def _with_defaults(asked: dict[str, str | None], builds: BuildCache) -> dict[str, str]:
    """Give each role without a name the first unused build, as long as there is one."""
    unused = (name for name in builds.names if name not in asked.values())
    return {role: name for role, given in asked.items() if (name := given or next(unused, None))}


def _json(data: dict[str, Any], status: int) -> Response:
    return Response(msgspec.json.encode(data), status, media_type="application/json")


def _error_response(builds: BuildCache, request: Request, error: Exception) -> Response:
    """Answer with an error's message. As a page, it keeps the builds and words asked for."""
    status, message = _describe(error)
    data = {"error": message, "suggestions": getattr(error, "suggestions", ())}
    if is_api(request):
        return _json(data | {"conflict": isinstance(error, ConflictError)}, status)
    query, path = request.query_params, request.scope["path"][1:]
    path = path if path in _PAGES else ""
    roles = _roles(_PAGES.get(path, home.home))
    known = {role: query[role] if query.get(role) in builds.names else None for role in roles}
    names = _with_defaults(known, builds)
    typed = getattr(error, "word", "")
    listed = (name for name in ("seeds", "negative") if typed and typed in query.get(name, ""))
    mistyped = next(listed, "other" if typed == query.get("other") else "word")
    address = Address(builds.names, names, path, query)
    page = render(
        "error", data | names | {"parameter": mistyped, "typed": typed}, builds.names, address
    )
    return HTMLResponse(page, status)


def _describe(error: Exception) -> tuple[int, str]:
    """Give an error's HTTP status and its message."""
    if isinstance(error, RequestValidationError):
        return 400, wording.invalid_request(error.errors()[0])
    if isinstance(error, HTTPException):
        absent = error.status_code == 404
        return (
            error.status_code,
            "There is no page at this address." if absent else f"{error.detail}.",
        )
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 409)
    return status, f"Cannot read the build: {error}." if isinstance(error, OSError) else str(error)
