"""Other tools' lists of neighbors, as thesauri. They have no counts, and only listed scores."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from wordkin.core.dialects import Dialect, Row, by_headings, detect_dialect, find_header
from wordkin.core.errors import InputError, unknown
from wordkin.core.registry import Registry
from wordkin.core.spreadsheets import unguarded
from wordkin.core.strings import codes, distinct, encode, map_distinct, normalized
from wordkin.core.text import Utf8Blocks, decode, open_bytes
from wordkin.core.tokens import NONE, TAGS, UPOS
from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.thesaurus import Thesaurus

IMPORTS: Registry[Thesaurus] = Registry("thesaurus format")

_FIRST_LINES = 10  # a title may lie above the data
_TSV = ("word", "pos", "neighbor", "neighbor_pos", "score")
_MINIMANTICS = ("target", "id_target", "neighbor", "id_neighbor")
_MINIMANTICS_DISTANCES = ("l1", "l2", "jsd", "askew")
_LIN_ENTRY = r'^\s*\("?(.+?)"? \(desc [^)]*\) \(sims\s*$'
_LIN_TAGS = {"simn": "NOUN", "simv": "VERB", "sima": "ADJ"}
_JOBIM_ROW = r"[^\t]+\t[^\t]+\t[-+.\deE]+(\t|\s*$)"


def format_of(file: str, start: str) -> str | None:
    """Name the format that the start of a file's text shows, if any."""
    lines = start.lstrip().split("\n", _FIRST_LINES)[:_FIRST_LINES]
    if any(re.match(_LIN_ENTRY, line) for line in lines):
        return "lin"
    for name, columns in (("tsv", _TSV), ("minimantics", _MINIMANTICS)):
        if _header(file, start, columns)[1]:
            return name
    return "jobimtext" if any(re.match(_JOBIM_ROW, line) for line in lines) else None


def start_of(file: str | Path) -> str:
    """Read the first block of a file's text."""
    with open_bytes(file) as stream:
        return next(iter(Utf8Blocks(stream, str(file)))).decode(errors="replace")


@IMPORTS.register("tsv")
def tsv(*, file: str) -> Thesaurus:
    """A TSV or CSV export: word, pos, neighbor, neighbor_pos and score, best first."""

    def checked(pairs: pl.DataFrame) -> pl.DataFrame:
        tags = pl.col("pos", "neighbor_pos")
        strange = ~pl.all_horizontal(tags.is_in(TAGS))
        if pairs.select(strange.any()).item():
            pairs = pairs.with_columns(tags.str.strip_chars().str.to_uppercase())
            problem = "a part of speech should be a UPOS tag, such as NOUN, or _."
            _refuse(file, pairs.filter(strange), problem)
        return pairs

    return _thesaurus(file, map(checked, _read_table(file, _TSV)[1]), is_distance=None)


def lin_tag(file: str) -> str:
    return _LIN_TAGS.get(Path(file).name[:4].lower(), NONE)


@IMPORTS.register("lin")
def lin(*, file: str) -> Thesaurus:
    """Dekang Lin's simN.lsp, simV.lsp or simA.lsp. The file's name gives the part of speech."""
    tag, text = pl.lit(lin_tag(file)), pl.col("text")

    def blocks() -> Iterator[pl.DataFrame]:
        word = None
        for lines in _lines(file):
            head = text.str.extract(_LIN_ENTRY)
            lines = lines.with_columns(head=head, word=head.forward_fill().fill_null(pl.lit(word)))
            word = lines["word"].last() or word
            listed = lines.filter(pl.col("head").is_null(), text.str.strip_chars() != "))")
            listed = listed.with_columns(text.str.strip_chars_start())
            yield _columns(listed, {"neighbor": 0, "score": 1}).with_columns(
                pl.col("neighbor").str.strip_prefix('"').str.strip_suffix('"'),
                word=listed["word"],
                pos=tag,
                neighbor_pos=tag,
            )

    return _thesaurus(file, blocks())


@IMPORTS.register("jobimtext")
def jobimtext(*, file: str) -> Thesaurus:
    """JoBimText's similarities: word, neighbor and score, with or without tags as in mouse#NN."""
    from wordkin.corpus.tagsets import split_jobim_tag  # which loads Numba

    tagged = {}
    for word, pos in (("word", "pos"), ("neighbor", "neighbor_pos")):
        tagged[word], tagged[pos] = split_jobim_tag(pl.col(word))
    blocks = (_columns(lines, {"word": 0, "neighbor": 1, "score": 2}) for lines in _lines(file))
    return _thesaurus(file, (pairs.with_columns(**tagged) for pairs in blocks))


@IMPORTS.register("minimantics")
def minimantics(*, file: str, score: str = "") -> Thesaurus:
    """The output of minimantics's calculate_similarity, by its first score or a named one."""
    header, blocks = _read_table(file, _MINIMANTICS)
    scores = [name for name in header if name not in _MINIMANTICS]
    score = score or "".join(scores[:1])
    if score not in scores:
        raise unknown(f"score of {file}", score, scores)
    tags = dict.fromkeys(("pos", "neighbor_pos"), pl.lit(NONE))
    scored = ~pl.col(score).str.contains("nan|inf").fill_null(False)  # a word without contexts
    pairs = (b.filter(scored).with_columns(word="target", score=score, **tags) for b in blocks)
    is_distance = score.startswith(_MINIMANTICS_DISTANCES)
    # It prints unrelated pairs too.
    return _thesaurus(file, pairs, is_distance, above=-np.inf if is_distance else 0)


def _lines(file: str) -> Iterator[pl.DataFrame]:
    """Read the lines that are not empty, with their numbers, a block at a time."""
    with open_bytes(file) as stream:
        rest, first = b"", 1
        for block in chain(Utf8Blocks(stream, file), [b"\n"]):
            whole, end, rest = (rest + block).rpartition(b"\n")
            if end:
                text = pl.Series("text", [decode(whole, file, first)]).str.split("\n").explode()
                lines = text.to_frame().with_row_index("line", first)
                yield lines.filter(pl.col("text").str.strip_chars() != "")
                first += whole.count(b"\n") + 1


def _columns(lines: pl.DataFrame, positions: dict[str, int]) -> pl.DataFrame:
    cells = lines.select("line", pl.col("text").str.split_exact("\t", max(positions.values())))
    return cells.select("line", **{n: pl.col("text").struct[at] for n, at in positions.items()})


def _header(file: str, start: str, columns: tuple[str, ...]) -> tuple[Dialect, Row | None]:
    find = by_headings(dict.fromkeys(columns, ()), required=len(columns))
    dialect = detect_dialect(file, start, find, min_columns=len(columns))
    return dialect, find_header(dialect.sample(start), find)[0]


def _read_table(file: str, columns: tuple[str, ...]) -> tuple[list[str], Iterator[pl.DataFrame]]:
    """Read the header's names, and the rows below it in blocks."""
    start = start_of(file)
    dialect, header = _header(file, start, columns)
    if not header:
        raise InputError(f"{file} should begin with the header {' '.join(columns)}.")
    names = [cell.strip().lower() for cell in header.cells]
    positions = {name: at for at, name in enumerate(names) if name not in ("", "line")}
    positions |= by_headings(dict.fromkeys(columns, ()))(header.cells)
    # Joined files repeat the header.
    text, heading = pl.col("text"), start.split("\n", header.line)[header.line - 1]
    is_data = pl.col("line") > header.line, text != heading, text.str.contains(r"[^\s,;|]")
    blocks = (_with_tabs(lines.filter(is_data), dialect) for lines in _lines(file))
    return list(positions), (_columns(lines, positions) for lines in blocks)


def _with_tabs(lines: pl.DataFrame, dialect: Dialect) -> pl.DataFrame:
    """Rewrite lines with tabs between bare cells, as a TSV export has them."""
    if dialect == Dialect("\t", quoted=False):
        return lines

    def rewritten(line: str) -> str:
        cells = [cell for row in dialect.rows([line]) for cell in row.cells]
        return "\t".join(cells if dialect.name == "tab" else map(unguarded, cells))

    # Only these few lines need the slow reader.
    text = lines["text"]
    marked = text.str.contains(f"[\"']|[{re.escape(dialect.separator)}] ").arg_true()
    bare = pl.Series(map(rewritten, text.gather(marked)), dtype=pl.String)
    text = text.str.replace_all(dialect.separator, "\t", literal=True)
    return lines.with_columns(text.scatter(marked, bare))


def _refuse(file: str, rows: pl.DataFrame, problem: str) -> None:
    if rows.height:
        raise InputError.at(file, rows["line"][0], problem)


def _coded(file: str, pairs: pl.DataFrame, names: pl.Categorical) -> pl.DataFrame:
    """Turn a block into numbers, so that no file's text is ever held whole."""
    score = pl.col("score").str.strip_chars().str.replace(",", ".", literal=True)
    coded = pairs.select(
        "line",
        score.cast(pl.Float32, strict=False),
        row=pl.concat_str("pos", "word", separator="\t").cast(names),
        other=pl.concat_str("neighbor_pos", "neighbor", separator="\t").cast(names),
    )
    whole = (pairs["word"] != "") & (pairs["neighbor"] != "") & coded["score"].is_finite()
    problem = "expected a word, a neighbor and a score."
    _refuse(file, coded.filter(~whole.fill_null(False)), problem)
    return coded.drop("line")


def _thesaurus(
    file: str,
    blocks: Iterable[pl.DataFrame],
    is_distance: bool | None = False,
    above: float = -np.inf,
) -> Thesaurus:
    """Rank each word's neighbors by their scores `above` a minimum. Ties keep the file's order."""
    names = pl.Categorical(pl.Categories.random())
    pairs = pl.concat(_coded(file, block, names) for block in blocks)
    if pairs.is_empty():
        raise InputError(f"{file} lists no neighbors.")
    ends = map_distinct(encode(pl.concat([pairs["row"], pairs["other"]])), normalized)
    row, other = codes(ends).astype(np.int32).reshape(2, -1)
    scores = pairs["score"].to_numpy()
    if is_distance is None:  # lists come best first, so scores that only rise are distances
        steps = np.diff(scores)[np.diff(row) == 0]
        is_distance = bool((steps > 0).any() and not (steps < 0).any())
    ranked = pl.DataFrame({"row": row, "other": other, "score": scores})
    ranked = ranked.filter((row != other) & (scores > above))
    ranked = ranked.sort("row", "score", descending=[False, not is_distance], maintain_order=True)
    pair = pl.col("row").cast(pl.Int64) * len(distinct(ends)) + pl.col("other")
    ranked = ranked.filter(pair.is_first_distinct())
    words = distinct(ends).str.splitn("\t", 2).struct.rename_fields(["pos", "word"]).struct.unnest()
    lists = Lists(
        words.select("word", pl.col("pos").cast(UPOS), count=pl.lit(0, pl.Int64)),
        np.searchsorted(ranked["row"].to_numpy(), np.arange(words.height + 1)),
        ranked["other"].to_numpy(),
        ranked["score"].to_numpy(),
        is_distance,
    )
    return Thesaurus(lists)
