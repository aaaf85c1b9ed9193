"""Which format a file is in: by its name, unless its first lines plainly say otherwise."""

import re
from collections import Counter
from collections.abc import Mapping

from wordkin.core.dialects import by_headings, detect_dialect, find_header
from wordkin.core.errors import InputError
from wordkin.core.registry import Variant
from wordkin.corpus.archives import zipped_document
from wordkin.corpus.formats import FORMATS, Format, conllu, gutenberg, mail, subtitles, wiki
from wordkin.corpus.input_file import InputFile, NotCorpus, plain_name

_BINARY = re.compile(rb"%PDF-|\{\\rtf|PK\x03\x04|PAR1|\xd0\xcf\x11\xe0|\x89PNG|SQLite format 3")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PROLOG = r"\s*(?:(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE(?!\s+html)[^>\[]*(?:\[.*?\]\s*)?>)\s*)*+"
_ROOTS = {
    name: re.compile(rf"{_PROLOG}<(?:\w+:)?(?:{root})[\s>]", re.DOTALL | re.IGNORECASE)
    for name, root in {
        "bnc": "bncDoc",
        "mediawiki": "mediawiki",
        "tei": r"TEI|TEI\.2|teiCorpus",
        "html": r"html|!DOCTYPE\s+html|head(?=>\s*<)|body(?=[^>]*>\s*<)",
    }.items()
}
_CONLL = re.compile(r"\d[-.\d]*\t(?:[^\t]*\t){6,}")
_JSON = re.compile(r'\s*(?:\[\s*\{\s*|\{ *\n\s*)"[^"\n]*" *:')  # other than an object to a line
_ASIDE = re.compile(r"#|</?\w[^\t]*>\s*$")
# How a thesaurus starts: as a table, as JSON Lines, as Lin's lists, or as vectors.
_EXPORT = re.compile(
    r"""\W*word\W+pos\W+neighbou?r\W|\{"word":.*"neighbors":|\(.* \(desc [\d.]+\) \(sims"""
    r"|\d+ \d+\n\S+( -?[\d.]+(e-?\d+)?){2,} ?\n"
)
# From uniq -c, with the count last, or with a relation written into the context.
_COUNTED = re.compile(r" +\d+ \S+([ \t]\S+){1,2}$|(\S+ ){2,3}\d+$|\S+ \w+[_/#:]\w\S*$")
_SHAPES = {
    "jsonl": re.compile(r'\s*\{\s*".*":.*\}\s*$'),
    "synonyms": re.compile(r"[^.!?]+ => [^.!?]+$"),
    "tabs": re.compile(r"[^\t]*\S\t+\S"),
}
_OFFICE, _PANDOC = "soffice --headless --convert-to {} FILE", "pandoc FILE -o NEW.docx"
# The commands that turn what we cannot read into what we can.
_CONVERSIONS = {
    **dict.fromkeys((".doc", ".rtf", ".wpd", ".fodt"), _OFFICE.format("docx")),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), _OFFICE.format("pdf")),
    **dict.fromkeys((".xls", ".ods"), _OFFICE.format("xlsx")),
    **dict.fromkeys((".tex", ".rst", ".org", ".fb2", ".ipynb"), _PANDOC),
}


def recognize(
    file: InputFile, chosen: Variant[Format] | None, by_suffix: Mapping[str, Variant[Format]]
) -> Variant[Format]:
    """Find a file's format. The user's `chosen` one decides, unless the file is not text."""
    suffix = plain_name(file.name).suffix.lower()
    named = chosen or by_suffix.get(suffix)
    if named and named().binary:
        return named
    if not chosen and (named is None or named.name == "text"):
        # A Maildir's files have any ending. Otherwise an odd one, as of a backup, keeps a file out.
        kind = _by_first_bytes(file.stream.peek())
        if kind and (kind == "mail" or named or not file.found):
            return FORMATS.parse(kind)
    if named is None and suffix in _CONVERSIONS:
        advice = f"Convert it with: {_CONVERSIONS[suffix]}"
        raise NotCorpus(f"{file.name} is in a format that wordkin does not read. {advice}")
    if named is None and suffix != ".xml" and not _ROOTS["mediawiki"].match(_ascii_start(file)):
        advice = "say what it is with --format (`wordkin info` lists the formats)"
        raise NotCorpus(f"{file.name} has an unknown ending: {advice}.")
    if _is_binary(file, sure=bool(suffix)):
        advice = "Save it as DOCX, PDF or text, or say what it is with --format"
        raise NotCorpus(f"{file.name} is not text. {advice}.")
    if file.found and (_EXPORT.match(file.start) or 'content="wordkin' in file.start):
        raise NotCorpus(f"{file.name} is an export.")
    if chosen:
        return chosen
    plain = named is None or named.name == "text"
    if (plain or suffix in (".json", ".jsonl")) and wiki.EXTRACTED.match(file.start):
        return FORMATS.parse("wikiextractor")
    if suffix in ("", ".txt", ".text", ".htm", ".html") and _is_gutenberg(file.start):
        return FORMATS.parse("gutenberg")
    if plain and subtitles.SUBTITLES.match(file.start):
        return FORMATS.parse("subtitles")
    if (plain or suffix in (".conllu", ".conll")) and conllu.declared_columns(file):
        return FORMATS.parse("conllup")
    if (plain or suffix == ".jsonl") and _JSON.match(file.start):
        return FORMATS.parse("json")
    if named and not plain:
        if named.name in ("csv", "tsv") and _looks_counted(_rows(file)):
            raise NotCorpus(f"{file.name} has counts, not prose. Pass --format triples.")
        return named
    root = next((name for name, root in _ROOTS.items() if root.match(file.start)), None)
    marked_up = suffix == ".xml" or file.start.lstrip().startswith("<?xml")
    # A vertical file may begin as XML does.
    if marked_up and not root and not _most(_SHAPES["tabs"], _rows(file)):
        raise NotCorpus(f"{file.name} is not BNC or TEI. --format tei reads any XML's text.")
    name = root or _by_lines(file)
    return named if named and named.name == name else FORMATS.parse(name)


def formats_by_suffix() -> dict[str, Variant[Format]]:
    """Map each ending to the format that claimed it last."""
    return {suffix: v for v in map(FORMATS.parse, FORMATS) for suffix in v().suffixes}


def _by_first_bytes(start: bytes) -> str:
    if start.startswith(b"%PDF-"):
        return "pdf"
    return "mail" if mail.looks_like_mail(start) else zipped_document(start)


def _ascii_start(file: InputFile) -> str:
    """Look into a file that may not be text, as a part of a dump is named ``.xml-p1p41242``."""
    return file.stream.peek()[:1024].decode("ascii", "ignore")


def _is_gutenberg(start: str) -> bool:
    """Whether a book's START line begins a line of the text, or an element of the page."""
    found = "***" in start or "*END" in start
    mark = gutenberg.START.search(start) if found else None
    before = start[: mark.start()].rstrip(" *") if mark else "-"
    return before[-1:] in ("", "\n", ">")


def _is_binary(file: InputFile, *, sure: bool) -> bool:
    """Tell whether a file is not text. If we are `sure` by its name, bad bytes are an error."""
    if _BINARY.match(raw := file.stream.peek()):
        return True
    try:
        start = file.start[:4096]
    except InputError as error:
        if sure or str(error).startswith("Cannot read"):
            raise
        return True
    nulls = not sure and b"\0" in raw and "16" not in file.used_encoding
    return nulls or len(_CONTROL.findall(start)) > max(len(start) // 50, 2 * sure)


def _by_lines(file: InputFile) -> str:
    start = file.start
    if re.search(r"(?m)^(gr-list: 1|\(\|\w+\| .*\|[^|]+:\d+_[^|]+\|.*\))$", start[:8192]):
        return "rasp"
    rows = _rows(file)
    if _most(_CONLL, rows):
        return "conllx"
    shape = next((name for name, shape in _SHAPES.items() if _most(shape, rows)), None)
    if shape == "jsonl":
        return shape
    if _EXPORT.match(start) or (shape == "synonyms" and len(rows) > 1):
        raise NotCorpus(f"{file.name} looks like an export. If it is prose, pass --format text.")
    if shape == "tabs" and _is_vertical(file):
        return "vertical"
    if len(rows) > 1 and _is_headed_table(file.name, rows):
        return "csv"
    if _looks_counted(rows) or (shape == "tabs" and _is_regular(rows)):
        raise InputError(
            f"{file.name} has columns, not prose. Say what it is with --format: vertical, "
            "triples, tsv or, if it is prose after all, text."
        )
    tags = re.findall(r"(?m)^</?(?:s|doc|text|p)\b[^>\n]*>$", start[:8192])
    return "vertical" if len(tags) > 1 and _most(re.compile(r"\S+$"), rows) else "text"


def _rows(file: InputFile) -> list[str]:
    """The first lines that are neither comments nor tags."""
    lines = (line[:2000] for line in file.start.split("\n", 300)[:300])
    return [line for line in lines if line.strip() and not _ASIDE.match(line)]


def _looks_counted(rows: list[str]) -> bool:
    return len(rows) > 3 and _most(_COUNTED, rows)


def _most(pattern: re.Pattern[str], rows: list[str]) -> bool:
    odd = 0
    for row in rows:
        odd += not pattern.match(row)
        if 5 * odd > len(rows):
            return False
    return bool(rows)


def _is_headed_table(name: str, lines: list[str]) -> bool:
    """Whether the lines are CSV under a header of single words."""
    if " " in lines[0].strip():  # spares nearly all prose the detection
        return False
    text, find = "\n".join(lines), by_headings({"text": [], "id": []})
    dialect = detect_dialect(name, text, find)
    header, start = find_header(dialect.sample(text), find, guess=True)
    words = header and start == 1 and all(re.fullmatch(r"\w+", c.strip()) for c in header.cells)
    return dialect.name != "tab" and bool(words)


def _is_regular(rows: list[str]) -> bool:
    widths = Counter(row.strip().count("\t") for row in rows)
    return len(rows) > 1 and 2 * max(widths.values()) > len(rows)


def _is_vertical(file: InputFile) -> bool:
    try:
        return "tag" in FORMATS.parse("vertical")().settings(file)["layout"].split(",")
    except InputError:
        return False
