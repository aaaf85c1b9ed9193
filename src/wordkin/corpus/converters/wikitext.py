"""MediaWiki's markup: an article's prose, without templates, tables, references or pictures."""

import re
from collections.abc import Iterator
from typing import Any

from wordkin.corpus.converters.prose import PARAGRAPH, Prose

_TAGS = (
    "ref|references|math|chem|ce|gallery|timeline|imagemap|source|syntaxhighlight|pre|score|graph"
)
# MediaWiki too takes these out first. A fault inside one would leave its markup in the text.
_EXTENSIONS = re.compile(
    rf"<!--.*?(?:-->|\Z)|<({_TAGS})\b[^<>]*?(?:/>|>(?:[^<]++|<(?!/?\1\b))*+</\1\s*>)",
    re.DOTALL | re.IGNORECASE,
)
_BACK_MATTER = re.compile(
    r"(?im)^== *(?:See also|References|External links|Further reading|Bibliography) *== *$"
)
_NOT_SHOWN = re.compile(r"\s*(?:(?i:file|image|category)\s*:|[a-z]{2,3}(?:-[a-z]+)*:[^|]*$)")
_PICTURE = re.compile(r"(?i):.*\.(?:jpe?g|png|svg|gif|tiff?|og[gv]|webm)\s*$")
_BLOCKS = ("li", "dt", "dd", "p", "div", "blockquote", "hr", "br", "center")
# Templates that only wrap words of the sentence, and which of their parameters those are.
_WRAPPERS = {"convert": "12", "cvt": "12", "lang": "2", "nowrap": "1", "nihongo": "1", "ill": "1"}
_LEFT_OVER = re.compile(r"'{2,}|__[A-Z]+__|</?[a-zA-Z][^<>\n]*>| \([\s,;]*\)")
_TABLE_ROW = re.compile(r"(?m)^[ \t]*(?:\{\||[|!]).*")


def convert(data: bytes) -> Prose:
    import mwparserfromhell

    text = _EXTENSIONS.sub("", _BACK_MATTER.split(data.decode(), 1)[0])
    # A list's item ends with its line. Unpaired marks of emphasis would throw the parser off.
    text = re.sub(r"\n[*#:;].*", "\\g<0>\n", text)
    text = "".join(_shown(mwparserfromhell.parse(text, skip_style_tags=True)))
    return Prose([_TABLE_ROW.sub("", _LEFT_OVER.sub("", text))])


def _shown(code: Any) -> Iterator[str]:
    """Yield what a reader sees. The library's `strip_code` keeps captions, cells and categories."""
    for node in code.nodes if code else ():
        match type(node).__name__:
            case "Text":
                yield node.value
            case "HTMLEntity":
                yield node.normalize()
            case "Heading":
                yield from (PARAGRAPH, *_shown(node.title), PARAGRAPH)
            case "ExternalLink":
                yield from _shown(node.title)
            case "Wikilink":
                target = str(node.title)
                hidden = ":" in target and _NOT_SHOWN.match(str(node)[2:-2])
                if not (hidden or _PICTURE.search(target)):
                    yield from _shown(node.text or node.title)
            case "Template":
                wanted = _WRAPPERS.get(str(node.name).strip().lower(), "")
                yield " ".join("".join(_shown(node.get(n).value)) for n in wanted if node.has(n))
            case "Tag" if (tag := str(node.tag).lower()) != "table":
                edge = PARAGRAPH * (tag in _BLOCKS)
                yield from (edge, *_shown(node.contents), edge)
