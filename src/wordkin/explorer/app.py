"""The web application: each view at two addresses, and each error as one message."""

import inspect
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from wordkin.core.errors import BuildError, OptionError, UnknownWordError, WordkinError
from wordkin.explorer import reviewing, views
from wordkin.explorer.builds import BuildCache, LoadedBuild
from wordkin.explorer.guard import Access, Guard
from wordkin.explorer.pages import Pages

View = Callable[..., Any]

_PAGES: dict[str, View] = {
    "word": views.word,
    "senses": views.senses,
    "pair": views.pair,
    "sentences": views.sentences,
    "compare": views.compare,
    "changes": views.changes,
    "review": reviewing.review,
    "about": views.about,
}
_STATUS = {UnknownWordError: 404, OptionError: 400, BuildError: 503, OSError: 503}


def create_app(folders: Iterable[str | PathLike[str]], access: Access | None = None) -> FastAPI:
    """The explorer for some build folders, as an ASGI application."""
    builds = BuildCache(folders)
    pages = Pages(builds.names)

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
        app.add_api_route(
            path,
            _endpoint(builds, view, (lambda *data: pages.render(page, *data)) if page else None),
            methods=[method],
            name=view.__name__,
            description=inspect.getdoc(view),
            include_in_schema=not page,
        )

    add("/", views.home, "home")
    for name, view in _PAGES.items():
        add(f"/{name}", view, name)
        add(f"/api/{name}", view)
    add("/api/home", views.home)
    add("/api/complete", views.complete)
    add("/api/decision", reviewing.decide, method="POST")
    add("/api/synonyms", reviewing.synonyms)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))

    def explain(request: Request, error: Exception) -> Response:
        status, data = _problem(error)
        if request.scope["path"].startswith("/api/"):
            return _json(data, status)
        asked = dict(request.query_params)
        build = asked["build"] if asked.get("build") in builds.names else builds.names[0]
        page = "compare" if request.scope["path"] == "/compare" else "word"
        data |= {"asked": asked, "retry": page}
        return HTMLResponse(pages.render("error", data, {"build": build}), status)

    for kind in (WordkinError, OSError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, explain)
    return app


def _endpoint(builds: BuildCache, view: View, render: Callable[..., str] | None) -> View:
    """A view as FastAPI calls it. The address gives each of its `LoadedBuild`s by name."""
    parameters = inspect.signature(view).parameters
    roles = [name for name, parameter in parameters.items() if parameter.annotation is LoadedBuild]

    def endpoint(**given: Any) -> Response:
        names = {role: given.pop(role) for role in roles}
        for role in roles:
            unused = (name for name in builds.names if name not in names.values())
            names[role] = names[role] or next(unused, None)
            if not names[role]:
                raise OptionError("Comparing needs two builds: wordkin serve FIRST SECOND")
        data = builds.call(view, names, **given)
        if isinstance(data, Response):
            return data
        status = 202 if data.get("pending") else 200
        return HTMLResponse(render(data, names), status) if render else _json(data | names, status)

    named: dict[str, Any] = {"annotation": str | None, "default": None}
    endpoint.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            parameter.replace(kind=parameter.KEYWORD_ONLY, **(named if name in roles else {}))
            for name, parameter in parameters.items()
        ]
    )
    return endpoint


def _json(data: dict[str, Any], status: int) -> Response:
    return Response(msgspec.json.encode(data), status, media_type="application/json")


def _problem(error: Exception) -> tuple[int, dict[str, Any]]:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 400, {"error": f"{first['loc'][-1]}: {first['msg']}."}
    if isinstance(error, HTTPException):
        return error.status_code, {"error": f"{error.detail}."}
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 409)
    message = f"Cannot read the build: {error}." if isinstance(error, OSError) else str(error)
    return status, {"error": message, "suggestions": getattr(error, "suggestions", ())}
