"""Other tools' lists of neighbours, as thesauri. They have no counts, and only listed scores."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from wordkin.core.errors import InputError, unknown
from wordkin.core.registry import Registry
from wordkin.core.strings import normalized
from wordkin.core.text import read_text
from wordkin.core.tokens import NONE, TAGS
from wordkin.thesaurus.thesaurus import Thesaurus

IMPORTS: Registry[Thesaurus] = Registry("thesaurus format")

_TSV = ("word", "pos", "neighbor", "neighbor_pos", "score")
_MINIMANTICS = ("target", "id_target", "neighbor", "id_neighbor")
_MINIMANTICS_DISTANCES = ("l1", "l2", "jsd", "askew")
_LIN_ENTRY = r'^\("?(.+?)"? \(desc [^)]*\) \(sims\s*$'
_LIN_TAGS = {"simn": "NOUN", "simv": "VERB", "sima": "ADJ"}
# JoBimText's parsers use Penn's tags, often cut to two letters, or for German those of STTS.
_JOBIM_TAGS = {"NNP": "PROPN", "NP": "PROPN", "NE": "PROPN", "N": "NOUN", "V": "VERB"}
_JOBIM_TAGS |= {"J": "ADJ", "ADJ": "ADJ", "RB": "ADV", "ADV": "ADV"}

_SIGNATURES: dict[str, Callable[[str], object]] = {
    "tsv": re.compile(r'\s*"?word"?\t"?pos"?\t', re.IGNORECASE).match,
    "minimantics": re.compile("\t".join(_MINIMANTICS)).match,
    "lin": re.compile(_LIN_ENTRY).match,
    "jobimtext": re.compile(r"[^\t]+\t[^\t]+\t[-+.\deE]+(\t|\s*$)").match,
}


def format_of(first_lines: list[str]) -> str | None:
    """The name of the format that a file's first lines show, if any."""
    return next((name for name, fits in _SIGNATURES.items() if any(map(fits, first_lines))), None)


@IMPORTS.register("tsv")
def tsv(*, file: str) -> Thesaurus:
    """A TSV export: word, pos, neighbor, neighbor_pos and score, best first."""
    pairs = _scored(file, _headed(file, _TSV)[1])
    pairs = pairs.with_columns(pl.col("pos", "neighbor_pos").str.strip_chars().str.to_uppercase())
    strange = ~pl.all_horizontal(pl.col("pos", "neighbor_pos").is_in(TAGS))
    _refuse(
        file, pairs.filter(strange), "a part of speech should be a UPOS tag, such as NOUN, or _."
    )
    steps = pairs.select(step=pl.col("score").diff().over("word", "pos"))["step"]
    rising, falling = bool((steps > 0).any()), bool((steps < 0).any())
    # Scores that only rise are distances. Scores that do both were sorted by something else.
    return _thesaurus(pairs, is_distance=rising and not falling)


@IMPORTS.register("lin")
def lin(*, file: str) -> Thesaurus:
    """Dekang Lin's simN.lsp, simV.lsp or simA.lsp. The file's name gives the part of speech."""
    text = pl.col("text")
    lines = _lines(file).filter(text.str.strip_chars() != "))")
    lines = lines.with_columns(word=text.str.extract(_LIN_ENTRY))
    pairs = lines.with_columns(pl.col("word").forward_fill(), head=pl.col("word").is_not_null())
    cells = text.str.split_exact("\t", 1).struct
    tag = pl.lit(_LIN_TAGS.get(Path(file).name[:4].lower(), NONE))
    pairs = pairs.filter(~pl.col("head")).select(
        "line",
        "word",
        pos=tag,
        neighbor=cells[0].str.strip_prefix('"').str.strip_suffix('"'),
        neighbor_pos=tag,
        score=cells[1],
    )
    return _thesaurus(_scored(file, pairs))


@IMPORTS.register("jobimtext")
def jobimtext(*, file: str) -> Thesaurus:
    """JoBimText's similarities: word, neighbour and score, with or without tags as in mouse#NN."""
    pairs = _scored(file, _columns(_lines(file), {"word": 0, "neighbor": 1, "score": 2}))
    tagged = r"^(.+)#([A-Z$]+)$"
    for word, pos in (("word", "pos"), ("neighbor", "neighbor_pos")):
        parts = pl.col(word).str.extract_groups(tagged).struct
        tag = parts[1].str.extract(f"^({'|'.join(_JOBIM_TAGS)})")
        known = tag.replace_strict(_JOBIM_TAGS, default="X")
        pairs = pairs.with_columns(
            pl.coalesce(parts[0], word).alias(word),
            pl.when(parts[1].is_null()).then(pl.lit(NONE)).otherwise(known).alias(pos),
        )
    return _thesaurus(pairs)


@IMPORTS.register("minimantics")
def minimantics(*, file: str, score: str = "") -> Thesaurus:
    """The output of minimantics's calculate_similarity, by its first score or a named one."""
    header, table = _headed(file, _MINIMANTICS)
    scores = [name for name in header if name not in _MINIMANTICS]
    score = score or "".join(scores[:1])
    if score not in scores:
        raise unknown(f"score of {file}", score, scores)
    untagged = pl.lit(NONE)
    pairs = table.select("line", "neighbor", word="target", score=score)
    pairs = _scored(file, pairs).with_columns(pos=untagged, neighbor_pos=untagged)
    if score.startswith(_MINIMANTICS_DISTANCES):
        return _thesaurus(pairs, is_distance=True)
    return _thesaurus(pairs.filter(pl.col("score") > 0))  # it prints unrelated pairs too


def _lines(file: str) -> pl.DataFrame:
    lines = normalized(pl.Series("text", [read_text(file)]).str.split("\n").explode())
    numbered = lines.to_frame().with_row_index("line", 1)
    return numbered.filter(pl.col("text").str.contains(r"\S"))


def _columns(lines: pl.DataFrame, positions: dict[str, int]) -> pl.DataFrame:
    cells = lines.select("line", pl.col("text").str.split_exact("\t", max(positions.values())))
    return cells.select("line", **{n: pl.col("text").struct[at] for n, at in positions.items()})


def _headed(file: str, needed: tuple[str, ...]) -> tuple[list[str], pl.DataFrame]:
    """The header's names, and the rows below it. Joined files may repeat the header."""
    lines = _lines(file)
    for line, text in lines.head(10).rows():
        header = [name.strip().lower() for name in text.split("\t")]
        if set(needed) <= set(header):
            rows = lines.filter(pl.col("line") > line, pl.col("text") != text)
            positions = {name: at for at, name in enumerate(header) if name not in ("", "line")}
            return list(positions), _columns(rows, positions)
    raise InputError(f"{file} should begin with the header {' '.join(needed)}, separated by tabs.")


def _scored(file: str, pairs: pl.DataFrame) -> pl.DataFrame:
    if pairs.is_empty():
        raise InputError(f"{file} lists no neighbors.")
    number = pl.col("score").str.strip_chars().str.replace(",", ".").cast(pl.Float32, strict=False)
    pairs = pairs.with_columns(number)
    incomplete = pl.any_horizontal(pl.col("word", "neighbor", "score").is_null())
    _refuse(file, pairs.filter(incomplete), "expected a neighbor and its score, separated by tabs.")
    return pairs.filter(pl.col("score").is_not_nan())


def _refuse(file: str, rows: pl.DataFrame, problem: str) -> None:
    if rows.height:
        raise InputError.at(file, rows["line"][0], problem)


def _thesaurus(pairs: pl.DataFrame, is_distance: bool = False) -> Thesaurus:
    """Rank each word's neighbours by score. Ties keep the file's order."""
    ends = [pairs.select("word", "pos"), pairs.select(word="neighbor", pos="neighbor_pos")]
    words = pl.concat(end.unique() for end in ends).unique().sort("pos", "word")
    numbered = words.with_row_index("row")
    row, other = (
        end.join(numbered, on=["word", "pos"], how="left", maintain_order="left")["row"]
        for end in ends
    )
    ranked = pl.DataFrame({"row": row, "other": other, "score": pairs["score"]}).filter(
        row != other
    )
    ranked = ranked.sort("row", "score", descending=[False, not is_distance], maintain_order=True)
    ranked = ranked.unique(["row", "other"], keep="first", maintain_order=True)
    return Thesaurus(
        words.with_columns(count=pl.lit(0, pl.Int64)),
        np.searchsorted(ranked["row"].to_numpy(), np.arange(words.height + 1)),
        ranked["other"].cast(pl.Int32).to_numpy(),
        ranked["score"].to_numpy(),
        is_distance,
    )
