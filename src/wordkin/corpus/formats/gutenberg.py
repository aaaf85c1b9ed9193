"""Project Gutenberg's books: what lies between the START and END lines."""

import re
from collections.abc import Iterable, Iterator

from wordkin.corpus.converters.prose import PARAGRAPH, metadata_of
from wordkin.corpus.formats.base import FORMATS
from wordkin.corpus.formats.markup import Html
from wordkin.corpus.formats.text import Record, Records
from wordkin.corpus.input_file import InputFile, NotCorpus

# A long title may wrap. The oldest books start after their "small print".
START = re.compile(
    r"\*(?:\*\* ?START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,300}\*+|.*)"
    r"|END\*? ?THE SMALL PRINT!.*)",
    re.IGNORECASE,
)
_END = re.compile(
    r"\*\*\* ?END OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|\nEnd of (?:[Tt]h(?:e|is) )?Project Gutenberg"
)
_FIELD = re.compile(r"(?im)^ *(title|author|language) ?: *(.+(?:\n {2,}\S.*)*)")
_NUMBER = re.compile(r"(?i)\[e-?(?:book|text) #(\d+)\]")
_CREDIT = re.compile(r"\A\s*(?:Produced by|E-?text prepared by|Transcribed from) .*(?:\n.+)*")
# Pictures, the marks of notes and pages, and the underscores that stand for italics.
_NOT_PROSE = re.compile(
    r"\[(?:(?:Illustration|Sidenote|Transcriber)[^\[\]]*|(?:Pg )?\d+|[A-Z*])\]|_"
)
_FOOTNOTE = re.compile(r"\[Footnote[^:\[\]]{0,9}:([^\[\]]*)\]")
_STRETCH = 1 << 20


def without_license(text: str) -> str:
    """Cut a book out of its header and licence. Any other text stays as it is."""
    if not START.search(text):
        return text
    return PARAGRAPH.join(record.text for record in _books("", [text]))


@FORMATS.register("gutenberg")
class Gutenberg(Records):
    """A book from Project Gutenberg, as text or HTML, without its header and licence."""

    suffixes = ()

    def records(self, file: InputFile) -> Iterator[Record]:
        if file.start.lstrip().startswith("<"):
            # The page's own header may hold the START line, and that is not read.
            pages = list(Html().records(file))
            text = PARAGRAPH.join(page.text for page in pages)
            about = metadata_of(**_fields(text[: 1 << 14])) if START.search(text) else {}
            return iter([Record(file.name, without_license(text), pages[0].metadata | about)])
        if not START.search(file.start):
            raise NotCorpus(f"{file.name} has no START line of Project Gutenberg.")
        return _books(file.name, _stretches(file))


def _stretches(file: InputFile) -> Iterator[str]:
    """Decode a file in stretches that end with a paragraph, so that no mark is cut."""
    held = ""
    for text in file.texts("replace" if file.skip_bad else "strict"):
        if len(held := held + text) > _STRETCH:
            cut = held.rfind("\n\n", -_STRETCH) + 1 or held.rfind(" ", -_STRETCH) + 1 or len(held)
            yield held[:cut]
            held = held[cut:]
    yield held


def _books(file: str, stretches: Iterable[str]) -> Iterator[Record]:
    """Yield the parts of each book, since a file may be several end to end."""
    about: dict[str, str] | None = None
    header, books = "", 0
    for text in stretches:
        while text:
            if about is None:
                start = START.search(text)
                header = (header + text[: start.start() if start else None])[-(1 << 16) :]
                if not start:
                    break
                about, books = metadata_of(**_fields(header)), books + 1
                text = _CREDIT.sub("", text[start.end() :])
            end = _END.search(text)
            body, text = (text[: end.start()], text[end.end() :]) if end else (text, "")
            body = _NOT_PROSE.sub("", body)
            prose = PARAGRAPH.join([_FOOTNOTE.sub("", body), *_FOOTNOTE.findall(body)])
            yield Record(f"{file}#{books}" if books > 1 else file, prose, about)
            if end:
                about, header = None, ""


def _fields(header: str) -> dict[str, str]:
    """Read a header. Its date is left out: that of the e-book would pass for the work's."""
    fields = {key.lower(): value for key, value in _FIELD.findall(header)}
    named = re.search(r"Project Gutenberg'?s? [eE]-?(?:[bB]ook|text),? (?:of )?(.+)", header)
    number = _NUMBER.search(header)
    return {"title": named[1] if named else "", "id": number[1] if number else ""} | fields
