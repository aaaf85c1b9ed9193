"""Other parsers' dependency labels, mapped to ours at the door.

Ours are Universal Dependencies. spaCy's English models differ in shape as well as in names: there
a preposition heads its object, "be" heads its predicate, and conjuncts form a chain.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import InputError
from wordkin.core.strings import codes, distinct
from wordkin.core.tokens import RELATION, RELATIONS, TAGS, among

# Labels that say how to reshape a tree, and what each becomes if that leaves it standing.
_RESHAPED = {
    "prep": "dep", "agent": "dep", "dative": "iobj", "pobj": "obl", "pcomp": "advcl",
    "attr": "xcomp", "acomp": "xcomp",
}  # fmt: skip
_RENAMED = {
    "dobj": "obj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "auxpass": "aux:pass",
    "relcl": "acl:relcl", "rcmod": "acl:relcl", "poss": "nmod:poss", "det:poss": "nmod:poss",
    "prt": "compound:prt", "neg": "advmod", "npadvmod": "obl", "npmod": "obl", "oprd": "xcomp",
    "quantmod": "advmod", "predet": "det", "preconj": "cc", "intj": "discourse", "meta": "dep",
    "nn": "compound", "nounmod": "nmod", "num": "nummod", "name": "flat", "mwe": "fixed",
    "nmod:agent": "obl:agent", "foreign": "flat", "remnant": "orphan", "subtok": "goeswith",
}  # fmt: skip
_LABELS = (*RELATIONS, *_RESHAPED)
_CODE = {label: code for code, label in enumerate(_LABELS)}
_MOST_UNKNOWN = 0.2

Mask = NDArray[np.bool_]


def to_universal(table: pl.DataFrame) -> pl.DataFrame:
    """Give a token table, whose relations are coded strings in either scheme, our trees."""
    tree = _Tree(table)
    if among(_LABELS, *_RESHAPED)[tree.label].any():
        tree.demote_prepositions()
        tree.demote_copulas()
    tree.flatten_coordination()
    tree.label[tree.labelled("aux") & (tree.tag == TAGS.index("PART"))] = _CODE["mark"]  # "to go"
    final = pl.Series([_RESHAPED.get(label, label) for label in _LABELS], dtype=RELATION)
    offsets = (tree.head - tree.rows).astype(np.int32)
    return table.with_columns(head=offsets, relation=final.gather(tree.label))


def _label_codes(relations: pl.Series) -> NDArray[np.uint8]:
    def code(name: str) -> int:
        label = name.lower().strip()
        choices = (_RENAMED.get(label, label), label.split(":")[0])
        return next((_CODE[choice] for choice in choices if choice in _CODE), len(_LABELS))

    known = np.array([code(name) for name in distinct(relations)], np.uint8)
    labels: NDArray[np.uint8] = known[codes(relations)]
    foreign = labels == len(_LABELS)
    if foreign.sum() > _MOST_UNKNOWN * len(labels):
        commonest = relations.filter(foreign).value_counts(sort=True)[:5, 0]
        raise InputError(
            f"the dependency labels ({', '.join(commonest)}) are in an unknown scheme. "
            "wordkin reads Universal Dependencies, and spaCy's labels for English."
        )
    labels[foreign] = _CODE["dep"]
    return labels


class _Tree:
    """Heads as rows, with a root as its own head."""

    def __init__(self, table: pl.DataFrame) -> None:
        self.rows = np.arange(table.height)
        self.head = self.rows + table["head"].to_numpy()
        self.tag = codes(table["upos"])
        self.label = _label_codes(table["relation"])

    def labelled(self, *labels: str) -> Mask:
        return among(_LABELS, *labels).take(self.label)

    def demote_prepositions(self) -> None:
        clause = self.labelled("pcomp")
        filled = self._promote(self.labelled("pobj"), "case")
        # In "out of the house" and "after leaving", what hangs from a preposition is no `pobj`.
        unfilled = self.labelled("prep", "agent") & ~filled
        inner = self.labelled("prep", "pcomp") & unfilled[self.head] & (filled | clause)
        verbal = inner & ~filled
        filled |= self._promote(inner, "case")
        rows = np.flatnonzero(filled & self.labelled("prep", "agent", "dative"))
        nominal = among(TAGS, "NOUN", "PROPN", "PRON", "NUM")[self.tag[self.head[rows]]]
        self.label[rows] = np.select(
            [self.label[rows] == _CODE["agent"], verbal[rows] & nominal, verbal[rows], nominal],
            [_CODE["obl:agent"], _CODE["acl"], _CODE["advcl"], _CODE["nmod"]],
            _CODE["obl"],
        )
        self.label[self.labelled("case") & verbal[self.head]] = _CODE["mark"]

    def demote_copulas(self) -> None:
        existential = np.zeros(len(self.rows), np.bool_)
        existential[self.head[self.labelled("expl")]] = True
        self.label[self.labelled("attr") & existential[self.head]] = _CODE["nsubj"]
        copula = (self.tag == TAGS.index("AUX")) & ~existential
        self._promote(self.labelled("attr", "acomp") & copula[self.head], "cop")
        self._promote(self.labelled("obl") & copula[self.head] & (self.head < self.rows), "cop")

    def flatten_coordination(self) -> None:
        conjunct = self.labelled("conj") & (self.head != self.rows)
        chained = np.flatnonzero(conjunct)
        while len(chained := chained[conjunct[self.head[chained]]]):
            self.head[chained] = self.head[self.head[chained]]

    def _promote(self, candidates: Mask, demoted_label: str) -> Mask:
        """Put each head's first candidate in its head's place. Returns the promoted words."""
        children = np.flatnonzero(candidates & (self.head != self.rows))
        children = children[~candidates[self.head[children]]]
        parents, first = np.unique(self.head[children], return_index=True)
        children = children[first]
        standing_for = self.rows.copy()
        standing_for[parents] = children
        self.head[children] = self.head[parents]
        self.head = standing_for[self.head]
        self.head[parents] = children
        self.label[children] = self.label[parents]
        self.label[parents] = _CODE[demoted_label]
        promoted = np.zeros(len(self.rows), np.bool_)
        promoted[children] = True
        return promoted
