"""TIGER's labels, which spaCy's German pipelines use, in the terms of `schemes`.

TIGER names a word's function, and leaves to its part of speech what Universal Dependencies puts in
the label. An auxiliary heads its verb there, and "und" the conjunct that follows it.
"""

from collections.abc import Iterable

import polars as pl

_RENAMED = {
    "sb": "nsubj", "sp": "nsubj", "oa": "obj", "oa2": "obj", "og": "obj", "da": "iobj",
    "ag": "nmod", "pd": "attr", "sbp": "agent", "oc": "ccomp", "re": "ccomp", "rc": "acl:relcl",
    "cd": "cc", "ju": "cc", "cj": "conj", "cp": "mark", "pm": "mark", "cm": "case", "ac": "case",
    "cc": "obl", "ams": "obl", "svp": "compound:prt", "ng": "advmod", "app": "appos",
    "par": "parataxis", "rs": "parataxis", "pnc": "flat", "uc": "flat", "nmc": "nummod",
    "adc": "fixed", "avc": "fixed", "ep": "expl", "ph": "expl", "dm": "discourse", "vo": "vocative",
}  # fmt: skip
# By the dependent's part of speech: inside a noun phrase, and as any other modifier.
_KERNEL = {"DET": "det", "PRON": "det", "ADJ": "amod", "VERB": "amod", "NUM": "nummod"}
_KERNEL |= {"ADV": "advmod"}
_MODIFIER = {"ADP": "prep", "VERB": "advcl", "AUX": "advcl", "NOUN": "obl", "PROPN": "obl"}


def is_tiger(labels: Iterable[str]) -> bool:
    return not {"nk", "sb"}.isdisjoint(labels)


def from_tiger(words: pl.DataFrame) -> pl.DataFrame:
    """Relabel a table whose columns are plain strings, and whose heads are offsets."""
    label, tag, row = pl.col("relation"), pl.col("upos"), pl.int_range(pl.len())
    head = row + pl.col("head")

    def governs(dependent: pl.Expr) -> pl.Expr:
        return row.is_in(head.filter(dependent).implode())

    under_auxiliary = (label == "oc") & (tag.gather(head) == "AUX")
    # After "werden", an infinitive is spelled as its lemma, and a participle is not.
    participle = pl.col("form").str.to_lowercase() != pl.col("lemma")
    passive = governs(under_auxiliary & participle) & (pl.col("lemma") == "werden")
    words = words.with_columns(passive=passive)
    for _ in range(2):  # as in "soll gebaut worden sein"
        words = words.with_columns(pl.col("passive") | governs(under_auxiliary & pl.col("passive")))
    after_conjunction = (label == "cj") & (label.gather(head) == "cd")
    main_verb = (tag == "AUX") & governs(label == "oa") & ~governs(label == "oc")  # "haben"
    return words.with_columns(
        relation=pl.when(under_auxiliary)
        .then(pl.lit("auxcomp"))
        .when(label == "sb", pl.col("passive").gather(head))
        .then(pl.lit("nsubj:pass"))
        .when(label == "nk", tag.gather(head) == "ADP")
        .then(pl.lit("pobj"))
        .when(label == "nk")
        .then(tag.replace_strict(_KERNEL, default="appos"))
        .when(label.is_in(["mo", "mnr", "op", "pg", "cvc"]))
        .then(tag.replace_strict(_MODIFIER, default="advmod"))
        .otherwise(label.replace(_RENAMED)),
        head=pl.col("head") + pl.col("head").gather(head) * after_conjunction,
        upos=pl.when(main_verb).then(pl.lit("VERB")).otherwise(tag),
    ).drop("passive")
