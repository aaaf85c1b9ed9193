"""How fast each format is read, beside a peer where there is one.

    python benchmarks/readers.py FOLDER_OF_CONLLU [--tokens 20000000] [--only conllu,xml]

The corpus, which needs Penn tags in its fifth column, is written again in every format. A reading
goes from the files to checked token tables on one thread, with ``--parser none``, so raw text is
tokenised but nothing is tagged or parsed. Times are CPU seconds. Comparisons use the first file.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["POLARS_MAX_THREADS"] = "1"

import polars as pl

import wordkin as wk

FIELDS = ["id", "form", "lemma", "upos", "tag", "feats", "head", "relation", "deps", "misc"]
CLAWS_5 = {
    "NOUN": "NN1", "PROPN": "NP0", "VERB": "VVB", "AUX": "VBB", "ADJ": "AJ0", "ADV": "AV0",
    "ADP": "PRP", "DET": "AT0", "PRON": "PNP", "NUM": "CRD", "CCONJ": "CJC", "SCONJ": "CJS",
    "PART": "TO0", "PUNCT": "PUN",
}  # fmt: skip
RASP = {"nsubj": "ncsubj", "dobj": "dobj", "pobj": "dobj", "det": "det", "aux": "aux"}
SENTENCES_PER_DOCUMENT = 100


def words_in(file: Path) -> pl.DataFrame:
    lines = pl.Series("line", file.read_text(encoding="utf-8").split("\n"))
    cells = lines.filter(lines.str.contains(r"^\d+\t")).str.split_exact("\t", len(FIELDS) - 1)
    words = cells.struct.rename_fields(FIELDS).struct.unnest()
    return words.with_columns(sentence=(pl.col("id") == "1").cum_sum())


def joined(words: pl.DataFrame, line: pl.Expr, before: str = "", after: str = "") -> str:
    sentences = words.group_by("sentence", maintain_order=True).agg(line.str.join("").alias("s"))
    return (before + sentences["s"] + after).str.join("").item()


def escaped(name: str) -> pl.Expr:
    return pl.col(name).str.replace_many({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def documents(words: pl.DataFrame, form: pl.Expr) -> pl.DataFrame:
    space = pl.when(pl.col("misc") == "_").then(pl.lit(" ")).otherwise(pl.lit(""))
    number = (pl.col("sentence") // SENTENCES_PER_DOCUMENT).alias("id")
    return words.group_by(number, maintain_order=True).agg(text=(form + space).str.join(""))


def as_rasp(words: pl.DataFrame) -> str:
    bare = pl.col("form", "lemma", "tag").str.replace_all(r"[\s|\\_]", "-")
    inflected = FORM.str.to_lowercase() != pl.col("lemma").str.to_lowercase()
    affix = pl.when(inflected).then(pl.lit("+s")).otherwise(pl.lit(""))
    words = words.with_columns(bare).with_columns(
        word=pl.format("|{}{}:{}_{}|", "lemma", affix, "id", "tag")
    )
    above = pl.int_range(pl.len()) + pl.col("head").cast(int) - pl.col("id").cast(int)
    kind = pl.col("relation").replace_strict({k: f"|{v}|" for k, v in RASP.items()}, default=None)
    head = pl.col("word").gather(above.clip(0))
    line = pl.format("({} {} {})\n", kind.fill_null("|ncmod| _"), head, "word")
    linked = (pl.col("head") != "0") & (pl.col("upos") != "PUNCT")
    sentences = words.with_columns(line=pl.when(linked).then(line)).group_by("sentence")
    barred = pl.format("|{}|", "form").str.join(" ")
    parts = sentences.agg(pl.col("line").str.join(""), form=barred)
    block = pl.format("({}) 1 ; (-1.0)\ngr-list: 1\n{}\n\n", "form", "line")
    return parts.sort("sentence").select(block.str.join("")).item()


def as_bnc(words: pl.DataFrame) -> str:
    c5 = pl.col("upos").replace_strict(CLAWS_5, default="UNC")
    word = pl.format(
        '<w c5="{}" hw="{}" pos="{}">{} </w>', c5, escaped("lemma"), "upos", escaped("form")
    )
    body = joined(words, word, '<s n="1">', "</s>\n")
    return f'<bncDoc xml:id="A00"><teiHeader/><wtext type="OTHERPUB">{body}</wtext></bncDoc>'


def as_markup(words: pl.DataFrame, root: str) -> str:
    paragraphs = "<p>" + documents(words, escaped("form"))["text"] + "</p>\n"
    return f"<{root}><body>{paragraphs.str.join('').item()}</body></{root}>"


def as_workbook(words: pl.DataFrame, path: Path) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    plain = pl.col("form").str.replace_all(r"^=|\p{Cc}", "-")
    for row in [("id", "text"), *documents(words, plain).rows()]:
        sheet.append(row)
    book.save(path)


def columns(*names: str | pl.Expr) -> pl.Expr:
    return pl.concat_str(*names, separator="\t") + "\n"


FORM = pl.col("form")
TEXTS: dict[str, Callable[[pl.DataFrame], str]] = {
    "conllu": lambda words: joined(words, columns(*FIELDS), after="\n"),
    "conllx": lambda w: joined(w.with_columns(upos="tag"), columns(*FIELDS), after="\n"),
    "vertical": lambda w: joined(w, columns("form", "tag", "lemma"), "<s>\n", "</s>\n"),
    "tt": lambda words: joined(words, columns("form", "tag", "lemma")),
    "triples": lambda w: joined(w, columns("lemma", "relation", FORM.reverse(), pl.lit(1))),
    "rasp": as_rasp,
    "xml": as_bnc,
    "txt": lambda words: documents(words, FORM)["text"].str.join("\n\n").item(),
    "csv": lambda words: documents(words, FORM).write_csv(),
    "jsonl": lambda words: documents(words, FORM).write_ndjson(),
    "html": lambda words: as_markup(words, "html"),
    "tei": lambda words: as_markup(words, "TEI"),
}
BINARIES: dict[str, Callable[[pl.DataFrame, Path], None]] = {
    "parquet": lambda words, path: documents(words, FORM).write_parquet(path),
    "xlsx": as_workbook,
}


def nltk_reader(file: Path) -> int:
    import nltk
    from nltk.corpus.reader.bnc import BNCCorpusReader

    nltk.data.path.append(str(file.parent))
    reader = BNCCorpusReader(str(file.parent), [file.name], lazy=False)
    return sum(map(len, reader.tagged_sents(c5=True, stem=True)))


def wordkin_reader(path: Path) -> int:
    return sum(shard.table.height for shard in wk.read_corpus(path, parser="none"))


def timed(read: Callable[[Path], Any], path: Path) -> tuple[Any, float]:
    start = time.process_time()
    return read(path), time.process_time() - start


def compare(
    peer: str, ours: Callable[[Path], object], theirs: Callable[[Path], int], file: Path
) -> None:
    (_, our_time), (tokens, their_time) = timed(ours, file), timed(theirs, file)
    speeds = f"{tokens / our_time / 1e6:.2f} against {tokens / their_time / 1e6:.2f}"
    print(f"  beside {peer}: {speeds}, {their_time / our_time:.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--tokens", type=int, default=20_000_000)
    parser.add_argument("--only", default=",".join([*TEXTS, *BINARIES]), help="suffixes")
    options = parser.parse_args()
    parts: list[pl.DataFrame] = []
    for file in sorted(options.corpus.glob("*.conllu")):
        if sum(map(len, parts)) < options.tokens:
            parts.append(words_in(file))
    for suffix in options.only.split(","):
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{number:03}.{suffix}") for number in range(len(parts))]
            for words, file in zip(parts, files, strict=True):
                if suffix in TEXTS:
                    file.write_bytes(TEXTS[suffix](words).encode())
                else:
                    BINARIES[suffix](words, file)
            wordkin_reader(files[0])  # loads the libraries and the compiled loops
            tokens, seconds = timed(wordkin_reader, Path(folder))
            print(f".{suffix}: {tokens / seconds / 1e6:.2f}M tokens/s over {tokens:,}", flush=True)
            if suffix == "xml":
                compare("NLTK's reader", wordkin_reader, nltk_reader, files[0])


if __name__ == "__main__":
    main()
