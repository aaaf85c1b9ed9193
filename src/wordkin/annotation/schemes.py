"""Other parsers' dependency labels, mapped to ours as they are read.

Ours are Universal Dependencies. spaCy's English models differ in shape as well as in names: there
a preposition heads its object, "be" heads its predicate, and conjuncts form a chain.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import InputError
from wordkin.core.strings import codes, distinct
from wordkin.core.tokens import RELATION, RELATIONS, TAGS, among

# Labels that say how to reshape a tree, and what each becomes if that leaves it standing.
_RESHAPED = {
    "prep": "dep", "agent": "dep", "dative": "iobj", "pobj": "obl", "pcomp": "advcl",
    "attr": "xcomp", "acomp": "xcomp", "npadvmod": "obl", "auxcomp": "xcomp",
}  # fmt: skip
_RENAMED = {
    "dobj": "obj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "auxpass": "aux:pass",
    "relcl": "acl:relcl", "rcmod": "acl:relcl", "poss": "nmod:poss", "det:poss": "nmod:poss",
    "prt": "compound:prt", "neg": "advmod", "npmod": "obl", "oprd": "xcomp",
    "quantmod": "advmod", "predet": "det", "preconj": "cc", "intj": "discourse", "meta": "dep",
    "nn": "compound", "nounmod": "nmod", "num": "nummod", "name": "flat", "mwe": "fixed",
    "nmod:agent": "obl:agent", "foreign": "flat", "remnant": "orphan", "subtok": "goeswith",
}  # fmt: skip
_LABELS = (*RELATIONS, *_RESHAPED)
_CODE = {label: code for code, label in enumerate(_LABELS)}
_UNKNOWN = len(_LABELS)
_MOST_UNKNOWN = 0.2

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]


def unknown_labels(labels: Mapping[str, int]) -> str:
    """List the commonest labels that are in neither scheme, if their counts make them many."""
    unknown = Counter({label: n for label, n in labels.items() if _code(label) == _UNKNOWN})
    many = unknown.total() > _MOST_UNKNOWN * sum(labels.values())
    return ", ".join(label for label, _ in unknown.most_common(5)) if many else ""


def check_scheme(labels: Mapping[str, int]) -> None:
    """Refuse labels, given with their counts, of which many are in neither scheme."""
    if commonest := unknown_labels(labels):
        raise InputError(
            f"the dependency labels ({commonest}) are in an unknown scheme. "
            "wordkin reads Universal Dependencies, and spaCy's labels for English."
        )


def to_universal(table: pl.DataFrame, notes: Counter[str] | None = None) -> pl.DataFrame:
    """Give a token table, whose relations are coded strings in either scheme, our trees.

    A sentence's tree depends on no other sentence. A reader that has checked each file's scheme
    passes `notes`, to count unknown labels; otherwise the table is one parser's, and checked here.
    """
    relations = table["relation"]
    if notes is None:
        check_scheme(dict(relations.value_counts().iter_rows()))
    label = np.array([_code(name) for name in distinct(relations)], np.uint8).take(codes(relations))
    head, tag = table["head"].to_numpy().astype(np.int32), codes(table["upos"])
    unknown = np.flatnonzero(label == _UNKNOWN)
    label[unknown] = _CODE["dep"]
    if notes is not None:
        notes["unknown dependency labels read as dep"] += len(unknown)
    if (label >= len(RELATIONS)).any():
        _Tree(head, tag, label).reshape(table["sentence"].to_numpy())
    _flatten_coordination(head, label)
    label[(label == _CODE["aux"]) & (tag == TAGS.index("PART"))] = _CODE["mark"]  # "to go"
    return table.with_columns(head=head, relation=pl.Series(label).cat.to(RELATION))


def _code(name: str) -> int:
    label = name.lower().strip()
    choices = (_RENAMED.get(label, label), label.split(":")[0])
    return next((_CODE[choice] for choice in choices if choice in _CODE), _UNKNOWN)


def _flatten_coordination(head: NDArray[np.int32], label: NDArray[np.uint8]) -> None:
    """Hang a chain of conjuncts from the first. Heads are offsets, and are changed in place."""
    conjunct = (label == _CODE["conj"]) & (head != 0)
    chained = np.flatnonzero(conjunct)
    while len(chained := chained[conjunct[chained + head[chained]]]):
        head[chained] += head[chained + head[chained]]


class _Tree:
    """Reshapes spaCy's trees in place, touching only the rows concerned.

    A demoted word's dependents move only at the end. Until then, `shift` leads from that word to
    the one that has taken its place.
    """

    def __init__(self, offsets: NDArray[np.int32], tag: NDArray[Any], label: NDArray[Any]) -> None:
        self.offsets, self.tag, self.label = offsets, tag, label
        self.shift = np.zeros(len(offsets), np.int32)
        self.demoted = np.empty(0, np.intp)

    def reshape(self, sentence: NDArray[Any]) -> None:
        theirs = np.zeros(sentence[-1] + 1, np.bool_)
        theirs[sentence[np.flatnonzero(self.label >= len(RELATIONS))]] = True
        while len(self._promote(np.flatnonzero(self._labelled("auxcomp")), "aux")):
            pass  # auxiliaries may head one another
        self._demote_prepositions()
        self._demote_copulas(lambda rows: theirs[sentence[rows]])
        heads = np.arange(len(self.offsets))
        heads += self.offsets
        self.offsets += self.shift.take(heads)
        left = np.flatnonzero(self.label >= len(RELATIONS))
        final = np.array([_CODE[_RESHAPED.get(label, label)] for label in _LABELS], np.uint8)
        self.label[left] = final[self.label[left]]

    def _labelled(self, *labels: str) -> Mask:
        mask: Mask = reduce(or_, (self.label == _CODE[label] for label in labels))
        return mask

    def _heads(self, rows: Rows) -> Rows:
        """Find the rows' heads. A root is its own."""
        heads: Rows = rows + self.offsets[rows]
        heads += self.shift[heads]
        return heads

    def _mask(self, rows: Rows) -> Mask:
        mask = np.zeros(len(self.label), np.bool_)
        mask[rows] = True
        return mask

    def _demote_prepositions(self) -> None:
        clause = self._labelled("pcomp")
        filled = self._mask(self._promote(np.flatnonzero(self._labelled("pobj")), "case"))
        # In "out of the house" and "after leaving", what hangs from a preposition is no `pobj`.
        unfilled = self._labelled("prep", "agent") & ~filled
        inner = np.flatnonzero(self._labelled("prep", "pcomp") & (filled | clause))
        inner = inner[unfilled[self._heads(inner)]]
        verbal = self._mask(inner[~filled[inner]])
        filled[self._promote(inner, "case")] = True
        rows = np.flatnonzero(filled & self._labelled("prep", "agent", "dative"))
        nominal = among(TAGS, "NOUN", "PROPN", "PRON", "NUM").take(self.tag[self._heads(rows)])
        self.label[rows] = np.select(
            [self.label[rows] == _CODE["agent"], verbal[rows] & nominal, verbal[rows], nominal],
            [_CODE["obl:agent"], _CODE["acl"], _CODE["advcl"], _CODE["nmod"]],
            _CODE["obl"],
        )
        cases = np.flatnonzero(self._labelled("case"))
        self.label[cases[verbal[self._heads(cases)]]] = _CODE["mark"]

    def _demote_copulas(self, in_their_sentence: Callable[[Rows], Mask]) -> None:
        existential = self._mask(self._heads(np.flatnonzero(self._labelled("expl"))))
        copula = (self.tag == TAGS.index("AUX")) & ~existential

        def under(heads: Mask, *labels: str) -> Rows:
            rows = np.flatnonzero(self._labelled(*labels))
            return rows[heads[self._heads(rows)]]

        self.label[under(existential, "attr")] = _CODE["nsubj"]
        self._promote(under(copula, "attr", "acomp"), "cop")
        # Ours may have `obl` under "be" as well, and there it is meant to stay.
        rows = under(copula, "obl", "npadvmod")
        self._promote(rows[in_their_sentence(rows) & (self._heads(rows) < rows)], "cop")

    def _promote(self, candidates: Rows, demoted_label: str) -> Rows:
        """Put each head's first candidate in its head's place. Returns the promoted words."""
        heads = self._heads(candidates)
        free = ~self._mask(candidates)[heads]
        parents, first = np.unique(heads[free], return_index=True)
        children = candidates[free][first]
        self.offsets[children] = parents + self.offsets[parents] - children
        self.offsets[parents] = self.shift[parents] = children - parents
        self.shift[self.demoted] += self.shift[self.demoted + self.shift[self.demoted]]
        self.demoted = np.append(self.demoted, parents)
        self.label[children] = self.label[parents]
        self.label[parents] = _CODE[demoted_label]
        return children
