"""The built-in parser beside spaCy, against treebanks: parsing_accuracy.py TREEBANKS

TREEBANKS is a folder of files such as es_gsd-test.conllu.xz. Tags and lemmas are judged on the
treebank's own words; lemmas in lower case. Words and triples are judged from each sentence's raw
text, by the overlap of their multisets. A triple is a link between two content words, as counting
finds it. A spaCy pipeline that is not installed is left out.
"""

import argparse
import lzma
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

from wordkin.annotation.correction.table import apply_corrections, learn_corrections
from wordkin.annotation.correction.usage import Usage
from wordkin.annotation.language import language
from wordkin.annotation.parsers import PARSERS, Parser
from wordkin.core.coded_tokens import Tokens
from wordkin.core.errors import OptionError
from wordkin.core.tokens import DICTIONARY
from wordkin.corpus.corpus import read_corpus, shard_sources
from wordkin.corpus.shard import Shard
from wordkin.counting.links import find_links
from wordkin.counting.words import Words

PEERS = {"en": "en_core_web_sm"} | {lang: f"{lang}_core_news_md" for lang in ("es", "fr", "pt")}


def lower(table: pl.DataFrame, column: str) -> pl.Series:
    return table[column].cast(pl.String).str.to_lowercase()


def words(table: pl.DataFrame) -> Counter[tuple[object, ...]]:
    forms = lower(table, "form").str.replace_all("[“”]", '"')
    return Counter(zip(table["document"], forms, strict=True))


def triples(table: pl.DataFrame) -> Counter[tuple[object, ...]]:
    numbered = Words.of(Shard(table, pl.DataFrame()))
    links = find_links(numbered)
    links = links[numbered.content[links.head] & numbered.content[links.dependent]]
    lemmas = lower(numbered.vocabulary, "word")
    ends = [lemmas.gather(numbered.word[rows]) for rows in (links.head, links.dependent)]
    kinds = np.array(links.kinds)[links.kind]
    return Counter(zip(table["document"].gather(links.head), kinds, *ends, strict=True))


def precision_recall(found: Counter, gold: Counter) -> tuple[float, float]:
    shared = (found & gold).total()
    return shared / found.total(), shared / gold.total()


def corrected(table: pl.DataFrame) -> pl.DataFrame:
    """Correct the built-in tagger as a build of this text alone would."""
    if DICTIONARY not in table.columns:
        return table
    tokens = Tokens.of(table)
    return apply_corrections(
        tokens, learn_corrections(Usage.sum([Usage.of(tokens)]), language(tokens.dictionary))
    ).table


def judge(parser: Parser, gold: pl.DataFrame, texts: list[str]) -> list[float]:
    forms = gold.group_by("sentence", maintain_order=True).agg(pl.col("form").cast(pl.String))
    given = corrected(parser.annotate_tokens(forms["form"].to_list(), range(len(forms))))
    raw = corrected(parser.annotate(texts))
    precision, recall = precision_recall(words(raw), words(gold))
    return [
        (given["upos"] == gold["upos"]).to_numpy().mean(),
        (lower(given, "lemma") == lower(gold, "lemma")).to_numpy().mean(),
        2 * precision * recall / (precision + recall),
        *precision_recall(triples(raw), triples(gold)),
    ]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebanks", type=Path)
    print("| Treebank | Parser | UPOS | Lemmas | Word F1 | Triple precision | Triple recall |")
    print("|---" * 7 + "|")
    for path in sorted(arguments.parse_args().treebanks.glob("*-test.conllu.xz")):
        lang = path.name.split("_")[0]
        (source,) = shard_sources(read_corpus(path, lang=lang, shard_bytes=1 << 30))
        gold = source.load().table.with_columns(document="sentence")
        lines = lzma.decompress(path.read_bytes()).decode().split("\n")
        texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
        for name in ("rules", f"spacy(model={PEERS.get(lang, 'none')})"):
            try:
                parser = PARSERS.parse(name)(lang)
            except OptionError:
                continue
            figures = " | ".join(f"{100 * figure:.1f}" for figure in judge(parser, gold, texts))
            print(f"| {path.name.split('-')[0]} | `{name}` | {figures} |")


if __name__ == "__main__":
    main()
