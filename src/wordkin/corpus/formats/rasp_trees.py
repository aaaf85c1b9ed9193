"""From a graph of RASP's grammatical relations to a tree with spaCy's labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.strings import codes, distinct, from_codes
from wordkin.core.tokens import TAGS, among
from wordkin.corpus.columns import Column
from wordkin.corpus.missing_annotation import single_rooted

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_MODIFIERS = ("ncmod", "xmod", "cmod", "pmod", "mod", "arg_mod")
_DEEPEST_COORDINATION = 8


@dataclass(frozen=True)
class GrammaticalRelations:
    """The ends of each relation are rows of the token table, or -1 for an ellipsis.

    `detail` is its subtype, or a subject's underlying role. `introducer` is a word such as "that".
    """

    kind: Column
    detail: Column
    introducer: Array
    head: Array
    dependent: Array

    def of_kind(self, *kinds: str) -> Array:
        return self.kind.each(lambda s: s.is_in(kinds))


def tree_of(relations: GrammaticalRelations, table: pl.DataFrame) -> tuple[Array, pl.Series]:
    """Make a tree of the relations: each word's head, as a row, and its label."""
    rows = np.arange(table.height)
    whole = (relations.head >= 0) & (relations.dependent >= 0)
    conjunct = relations.of_kind("conj") & whole
    standing_for = _first_conjuncts(relations.head[conjunct], relations.dependent[conjunct], rows)
    heads, dependents = standing_for[relations.head], standing_for[relations.dependent]
    passive = np.zeros(len(rows), np.bool_)
    passive[heads[relations.of_kind("passive") & (relations.head >= 0)]] = True
    names, labels = _labels(relations, heads, dependents, passive, table)
    # In "the clerk who left", each of clerk and leave governs the other. The pronoun stands in.
    clause = whole & (labels == names.index("relcl"))
    noun, introducer = np.full(len(rows), -1), np.full(len(rows), -1)
    noun[dependents[clause]] = heads[clause]
    introducer[dependents[clause]] = relations.introducer[clause]
    backward = whole & (noun[heads] == dependents)
    dependents = np.where(backward, introducer[heads], dependents)
    edges = np.flatnonzero(whole & (dependents >= 0) & (heads != dependents))
    # Of several heads, a word keeps the one that coordinates it, or else the nearest.
    edges = edges[np.lexsort((abs(heads - dependents)[edges], ~conjunct[edges]))]
    edges = edges[np.unique(dependents[edges], return_index=True)[1]]
    head, label = standing_for.copy(), np.where(standing_for != rows, names.index("cc"), 0)
    head[dependents[edges]], label[dependents[edges]] = heads[edges], labels[edges]
    head, loose = single_rooted(_without_cycles(head), table["sentence"].to_numpy())
    label[loose] = names.index("dep")
    label[head == rows] = len(names)
    return head, from_codes(label, pl.Series([*names, "root"]))


def _first_conjuncts(conjunctions: Array, conjuncts: Array, rows: Array) -> Array:
    """Replace each conjunction, which heads its conjuncts in RASP, by the first of them."""
    first = np.full(len(rows), len(rows))
    np.minimum.at(first, conjunctions, conjuncts)
    standing_for = np.where(first < len(rows), first, rows)
    for _ in range(_DEEPEST_COORDINATION.bit_length()):
        standing_for = standing_for[standing_for]
    return standing_for


def _labels(
    relations: GrammaticalRelations,
    heads: Array,
    dependents: Array,
    passive: Array,
    table: pl.DataFrame,
) -> tuple[list[str], Array]:
    """Label each relation by the first rule that fits, and return the labels' names too."""
    kind, tags = relations.of_kind, codes(table["upos"])

    def head_is(*names: str) -> Any:
        return among(TAGS, *names).take(tags[heads])

    def dependent_is(*names: str) -> Any:
        return among(TAGS, *names).take(tags[dependents])

    def detail(name: str) -> Array:
        return relations.detail.each(lambda s: s == name)

    by = (distinct(table["lemma"]) == "by").to_numpy()[codes(table["lemma"])[dependents]]
    has_second_object = np.zeros(table.height, np.bool_)
    has_second_object[heads[kind("obj2") & (relations.head >= 0)]] = True
    modifier, nominal = kind(*_MODIFIERS), head_is(*_NOMINAL)
    prepositional = dependent_is("ADP") & (modifier | kind("iobj", "pcomp", "xcomp", "ccomp"))
    rules = {
        "conj": kind("conj"),
        "prt": detail("prt"),
        "poss": detail("poss") | kind("det") & dependent_is("PRON"),
        "nsubjpass": kind("ncsubj") & (passive[heads] | detail("obj") & ~head_is("AUX")),
        "nsubj": kind("ncsubj"),
        "csubj": kind("xsubj", "csubj"),
        "pobj": kind("dobj", "obj") & head_is("ADP"),
        "iobj": kind("dobj") & has_second_object[heads],
        "dobj": kind("dobj", "obj", "obj2"),
        "agent": prepositional & by & passive[heads],
        "prep": prepositional,
        "pcomp": kind("xcomp", "ccomp") & head_is("ADP"),
        "attr": kind("xcomp") & dependent_is(*_NOMINAL),
        "acomp": kind("xcomp") & dependent_is("ADJ"),
        "xcomp": kind("xcomp"),
        "ccomp": kind("ccomp"),
        "relcl": kind("cmod", "xmod") & nominal,
        "advcl": kind("cmod", "xmod"),
        "amod": modifier & nominal & dependent_is("ADJ", "VERB"),
        "nummod": modifier & nominal & dependent_is("NUM"),
        "compound": modifier & nominal & dependent_is("NOUN", "PROPN") & (dependents < heads),
        "appos": modifier & nominal & dependent_is("NOUN", "PROPN"),
        "npadvmod": modifier & dependent_is(*_NOMINAL),
        "advmod": modifier & dependent_is("ADV", "PART", "ADJ"),
        "det": kind("det"),
        "aux": kind("aux"),
    }
    labels = np.select(list(rules.values()), range(1, len(rules) + 1), 0)
    return ["dep", *rules, "cc"], labels


def _without_cycles(head: Array) -> Array:
    """Break each cycle by detaching its words whose heads come later."""
    ancestor = head
    for _ in range(len(head).bit_length()):
        ancestor, before = ancestor[ancestor], ancestor
        if np.array_equal(ancestor, before):
            break
    cycling = np.unique(ancestor)
    cut = cycling[head[cycling] > cycling]
    head = head.copy()
    head[cut] = cut
    return head
