"""How well a parser agrees with a treebank."""

from collections import Counter

import numpy as np
import polars as pl

from wordkin.annotation.correction.table import apply_corrections, learn_corrections
from wordkin.annotation.correction.usage import Usage
from wordkin.annotation.language import Language
from wordkin.annotation.parsers import Parser
from wordkin.core.coded_tokens import Tokens
from wordkin.core.tokens import COLUMNS, DICTIONARY, NONE
from wordkin.corpus.shard import Shard
from wordkin.counting.links import find_links
from wordkin.counting.words import Words
from wordkin.training.treebank import coded

Multiset = Counter[tuple[object, ...]]


def accuracy(parser: Parser, words: pl.DataFrame) -> dict[str, float | None]:
    """Score a parser in percent. What the treebank does not annotate has no score.

    Tags and lemmas are judged on the treebank's own words, and lemmas in lower case. Words and
    triples are judged from each sentence's raw text. A triple is a link between two content words,
    as counting finds it, with their lemmas.
    """
    # Some treebanks give every mark the lemma "[PUNCT]".
    lemma = pl.when(upos="PUNCT").then("form").otherwise("lemma")
    lemma = pl.when(lemma=NONE).then("lemma").otherwise(lemma)
    number = pl.col("sentence").rle_id()
    words = words.with_columns(lemma=lemma, sentence=number, document=number)
    language = parser.language
    space = pl.when("space").then(pl.lit(" ")).otherwise(pl.lit(""))
    text = (pl.coalesce("surface", "form") + space).str.join("").str.strip_chars()
    sentences = words.group_by("sentence", maintain_order=True).agg("form", text=text)
    given = _corrected(
        parser.annotate_tokens(sentences["form"].to_list(), range(len(sentences))), language
    )
    raw = _corrected(parser.annotate(sentences["text"].to_list()), language)
    gold = coded(words).select(COLUMNS)
    precision, recall = _overlap(_words(raw), _words(gold))
    triples = _overlap(_triples(raw, language), _triples(gold, language))
    figures = {
        "upos": (given["upos"] == gold["upos"]).filter(gold["upos"] != NONE).mean(),
        "lemmas": (_lower(given["lemma"]) == _lower(gold["lemma"]))
        .filter(words["lemma"] != NONE)
        .mean(),
        "word_f1": precision and recall and 2 * precision * recall / (precision + recall),
        "triple_precision": triples[0],
        "triple_recall": triples[1],
    }
    return {name: 100 * v if isinstance(v, float) else None for name, v in figures.items()}


def _corrected(table: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Correct the built-in tagger as a build of this text alone would."""
    if DICTIONARY not in table.columns:
        return table
    tokens = Tokens.of(table)
    corrections = learn_corrections(Usage.sum([Usage.of(tokens)]), language)
    return apply_corrections(tokens, corrections).table


def _lower(strings: pl.Series) -> pl.Series:
    return strings.cast(pl.String).str.to_lowercase()


def _words(table: pl.DataFrame) -> Multiset:
    forms = _lower(table["form"]).str.replace_all("[“”]", '"')
    return Counter(zip(table["document"], forms, strict=True))


def _triples(table: pl.DataFrame, language: Language) -> Multiset:
    words = Words.of(Shard(table, pl.DataFrame(), language=language))
    links = find_links(words)
    links = links[words.content[links.head] & words.content[links.dependent]]
    lemmas = _lower(words.vocabulary["word"])
    ends = [lemmas.gather(words.word[rows]) for rows in (links.head, links.dependent)]
    kinds = np.array(links.kinds)[links.kind]
    return Counter(zip(table["document"].gather(links.head), kinds, *ends, strict=True))


def _overlap(found: Multiset, gold: Multiset) -> tuple[float | None, float | None]:
    """Give the precision and the recall."""
    shared = (found & gold).total()
    return (shared / max(found.total(), 1), shared / gold.total()) if gold else (None, None)
