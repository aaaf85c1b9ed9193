"""Markdown: its prose, without code blocks or marks."""

import re
from functools import cache
from typing import Any

from wordkin.core.errors import InputError
from wordkin.corpus.converters.prose import Prose, metadata_of

_DEEPEST = 50
# In YAML or TOML. A rule followed by prose is not front matter.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+) *\n((?:#.*\n)*[\w-]+ *[:=].*\n(?:.*\n)*?)(?:\1|\.\.\.) *(?:\n|\Z)"
)
_FIELD = re.compile(r"(?m)^([\w-]+) *[:=] *(\S.*)")
# Common extensions: the marks of notes, displayed formulas, template tags and a heading's id.
_NOT_PROSE = re.compile(
    r"\[\^[^\]\s]{1,50}\]:?|\$\$(?<![^\n]..)[^$`]{1,2000}\$\$|\{%[^%\n]*%\}|\{\{[^{}\n]*\}\}"
    r"|\{#[^{}\n]*\}"
)


def convert(data: bytes) -> Prose:
    text, fields = data.decode(), {}
    if front := _FRONT_MATTER.match(text):
        fields = {key.lower(): value.strip("\"' ") for key, value in _FIELD.findall(front[2])}
        text = text[front.end() :]
    parser = _parser()
    tokens = parser.parse(_NOT_PROSE.sub("", text))
    if any(token.level >= _DEEPEST - 1 for token in tokens):  # the library drops what is deeper
        raise InputError("it is nested too deeply")
    page = parser.renderer.render(tokens, parser.options, {})
    return Prose([page], metadata_of(fields.get("date", "")) | metadata_of(**fields), html=True)


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    for rule in ("fence", "code_block", "image"):
        parser.add_render_rule(rule, lambda *_: "")
    return parser
