"""From a view's data to HTML. Everything that a template prints is escaped."""

from functools import lru_cache
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wordkin.explorer import drawing, wording


class Pages:
    def __init__(self, builds: list[str]) -> None:
        self._builds = builds
        self._templates = Environment(
            loader=PackageLoader("wordkin.explorer"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.filters.update(
            q=_quoted, number=wording.number, tag=wording.tag, gloss=wording.gloss
        )
        self._templates.globals.update(builds=builds, ring=drawing.ring, share=drawing.share)

    def render(self, page: str, data: dict[str, Any], names: dict[str, str]) -> str:
        def url(path: str, **query: object) -> str:
            """A page's address, in this page's build unless another is named."""
            if len(self._builds) > 1:
                query = {"build": names["build"], **query}
            given = (f"{key}={_quoted(str(v))}" for key, v in query.items() if v not in ("", None))
            return f"/{path}?{'&'.join(given)}".rstrip("?")

        template = self._templates.get_template(f"{page}.html")
        return template.render(data | names, data=data, url=url, page=page)


@lru_cache(1 << 16)
def _quoted(text: str) -> Markup:
    return Markup(quote(text, safe=""))
