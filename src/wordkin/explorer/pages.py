"""From a view's data to HTML. Everything that a template prints is escaped."""

from functools import lru_cache
from html import escape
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
            q=_quoted,
            links=_context_links,
            number=wording.number,
            tag=wording.tag,
            gloss=wording.gloss,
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


def _context_links(
    contexts: list[dict[str, Any]], page: str, relation: str, most: float | None = None
) -> Markup:
    """Links to the sentences of some contexts, each with its weight as a share of `most`, or of
    both words' weights. A page has hundreds, which a template would write far more slowly.
    """
    start, links = f'<a href="{escape(page)}&amp;relation={_quoted(relation)}', []
    for c in contexts:
        share = drawing.share(c["weight"], most or c["weight"] + c.get("other_weight", 0))
        query = f"&amp;context={_quoted(c['context'])}&amp;context_pos={_quoted(c['context_pos'])}"
        links.append(f'{start}{query}" style="--a:{share}%">{escape(c["context"])}</a>')
    return Markup("\n".join(links))


@lru_cache(1 << 16)
def _quoted(text: str) -> str:
    return quote(text, safe="")
