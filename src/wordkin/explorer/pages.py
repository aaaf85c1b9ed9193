"""Rendering a view's data as HTML. Everything that a template prints is escaped."""

from collections.abc import Mapping
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wordkin.core.layout import cell_text
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.explorer import drawing, wording
from wordkin.queries.sentences.passages import Parts, sides
from wordkin.queries.sentences.patterns import is_plain
from wordkin.review.decisions import describe
from wordkin.thesaurus.entry import hedged

_COMPARING = ("compare", "changes")
# A place in one build's list means nothing in another's.
_PLACES = ("at", "after", "start")
_ROLES = {"word": "<mark>{}</mark>", "context": "<u>{}</u>", "": "{}"}


class Address:
    """A page's own address, and those of the pages that it links to.

    `names` gives the page's `build`, and what it is compared `against`. `compared` is the pair of
    builds that Changes shows. Links to pages of one build carry it as `first` and `second`, unless
    it is the default, so that the reader comes back to the same pair in the same order.
    """

    def __init__(
        self, builds: list[str], names: dict[str, str], path: str, query: Mapping[str, str]
    ) -> None:
        self.path, self.query, self._builds, self._build = path, query, builds, names["build"]
        carried = [query.get("first"), query.get("second")]
        if "against" in names:
            self.compared = [self._build, names["against"]]
        elif self._build in carried and set(carried) <= set(builds):
            self.compared = [query["first"], query["second"]]
        else:
            self.compared = self._default_pair(self._build)

    def url(self, path: str, /, **query: object) -> str:
        """The address of a page, in this page's build unless another is named."""
        given = (
            f"{_quoted(key)}={_quoted(text)}"
            for key, text in self.parameters(path, **query).items()
        )
        return f"/{path}?{'&'.join(given)}".rstrip("?")

    def parameters(self, path: str, /, **query: object) -> dict[str, str]:
        """The query of `url`, for the hidden fields of a form."""
        if len(self._builds) > 1:
            query = {"build": self._build, **query}
            first, second = self.compared
            if path in _COMPARING:
                if not query.get("against") or {query["build"], query["against"]} == {
                    first,
                    second,
                }:
                    query |= {"build": first, "against": second}
            elif self.compared != self._default_pair(str(query["build"])):
                query |= {"first": first, "second": second}
        return {key: str(value) for key, value in query.items() if value not in ("", None)}

    def again(self, **changed: object) -> str:
        """This page's address, with some parameters changed."""
        return self.url(self.path, **{**self.query, **changed})

    def in_any_build(self) -> dict[str, str]:
        """The parameters that this page keeps when another build is chosen."""
        pair = ("word", "neighbor", "onward") if self.path == "review" else ()
        dropped = ("build", "against", *_PLACES, *pair)
        return {key: text for key, text in self.query.items() if key not in dropped}

    def _default_pair(self, build: str) -> list[str]:
        return list(dict.fromkeys([self._builds[0], build, *self._builds]))[:2]


_TEMPLATES = Environment(
    loader=PackageLoader("wordkin.explorer"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(page: str, data: dict[str, Any], builds: list[str], address: Address) -> str:
    """Fill the template of a page's name. It gets the data whole too, to pass to macros."""
    template = _TEMPLATES.get_template(f"{page}.html")
    return template.render(
        data, data=data, page=page, builds=builds, address=address, url=address.url
    )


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


def _concordance_lines(lines: list[dict[str, Any]], passage: str, start: int) -> Markup:
    """Lines with their matches in one column, each with a link to its `passage`."""
    link, items = f'<a href="{escape(passage)}&amp;start=', []
    for number, line in enumerate(lines, start):
        left, match, right = map(_marked, sides(line["parts"]))
        items.append(
            f'<li id="line-{number + 1}"><q dir="auto"><span><span>{left}</span></span>'
            f"<span>{match}</span><span>{right}</span></q> "
            f'{link}{number}">{escape(line["document"])}</a></li>'
        )
    return Markup("\n".join(items))


def _marked(parts: Parts) -> str:
    return "".join([_ROLES[role].format(escape(text)) for text, role in parts])


@lru_cache(1 << 16)
def _quoted(text: str) -> str:
    return quote(text, safe="")


_TEMPLATES.filters.update(
    q=_quoted,
    links=_context_links,
    concordance_lines=_concordance_lines,
    number=lambda value, digits=3: cell_text(value, digits),
    tag=wording.tag,
    state=describe,
    hedged=hedged,
    gloss=wording.gloss,
)
_TEMPLATES.tests.update(plain_words=is_plain, content_tag=lambda tag: tag in CONTENT_TAGS)
_TEMPLATES.globals.update(ring=drawing.ring, share=drawing.share)
