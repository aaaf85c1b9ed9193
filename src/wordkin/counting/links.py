"""Trees to links: the dependencies that say something about the words at their ends.

A preposition goes into the relation, a passive subject is an object, a passive agent is a subject,
a relative pronoun stands for its noun, and a link to one conjunct holds for the others.
"""

from dataclasses import dataclass

import numpy as np

from wordkin.core.arrays import Array, sorted_distinct
from wordkin.core.tokens import RELATIONS
from wordkin.counting.words import Words

# Dependencies that are not listed here give no link.
_KIND_OF = {
    "nsubj": "subject", "obl:agent": "subject", "obj": "object", "nsubj:pass": "object",
    "iobj": "indirect-object", "amod": "adjective", "compound": "noun-modifier",
    "nmod": "noun-modifier", "flat": "noun-modifier", "nmod:poss": "possessor", "obl": "oblique",
    "advmod": "adverb", "appos": "apposition", "nummod": "number", "det": "determiner",
    "clf": "determiner", "aux": "auxiliary", "aux:pass": "auxiliary", "cop": "copula",
    "expl": "expletive", "mark": "marker", "xcomp": "complement", "ccomp": "clause",
    "csubj": "subject-clause", "csubj:pass": "clause", "advcl": "adverbial-clause",
    "acl": "modifying-clause", "acl:relcl": "modifying-clause", "parataxis": "clause",
    "vocative": "addressee",
}  # fmt: skip
COORDINATION = "and/or"
PREPOSITION = "prep-"
KINDS = (*dict.fromkeys(_KIND_OF.values()), COORDINATION)
_KIND = np.array([KINDS.index(_KIND_OF[r]) if r in _KIND_OF else -1 for r in RELATIONS], np.int32)

# In a long list, only so many conjuncts on each side are coordinated, to keep the work linear.
NEAREST_CONJUNCTS = 8


@dataclass(frozen=True, eq=False)
class Links:
    """Token rows at the two ends of each link, and its kind as an index into `kinds`."""

    head: Array
    dependent: Array
    kind: Array
    kinds: list[str]

    def of_kind(self, *names: str) -> Array:
        """Mask the links of some kinds. `PREPOSITION` stands for every preposition."""
        wanted = [(k if k in KINDS else PREPOSITION) in names for k in self.kinds]
        return np.array(wanted).take(self.kind)

    def __getitem__(self, mask: Array) -> "Links":
        return Links(self.head[mask], self.dependent[mask], self.kind[mask], self.kinds)


def find_links(words: Words) -> Links:
    rows = np.arange(len(words.word), dtype=np.int32)
    attached = (words.head != rows) & words.lexical & words.lexical.take(words.head)
    conjuncts = np.flatnonzero(attached & words.related("conj"))
    preposition = _prepositions(words, conjuncts)
    used = sorted_distinct(preposition[preposition >= 0])
    kinds = [*KINDS, *(PREPOSITION + words.vocabulary["word"].gather(used).str.to_lowercase())]
    governable = words.related("nmod", "obl")

    def kind_of(dependents: Array, role: Array) -> Array:
        """Give dependents the kind of link that the `role` tokens have, with their preposition."""
        kind = _KIND.take(words.relation.take(role))
        governed = np.flatnonzero(governable.take(role) & (preposition.take(dependents) >= 0))
        kind[governed] = len(KINDS) + np.searchsorted(used, preposition[dependents[governed]])
        return kind

    linked = attached & (_KIND.take(words.relation) >= 0)
    sharing = conjuncts[linked[words.head[conjuncts]]]
    own = np.flatnonzero(linked)
    dependent, role = np.concatenate([own, sharing]), np.concatenate([own, words.head[sharing]])
    head, kind = words.head.take(role), kind_of(dependent, role)
    links = Links(head, _antecedents(words, head, dependent), kind, kinds)
    parts = [
        links,
        _shared_by_heads(words, links, role, conjuncts),
        _coordination(words, conjuncts),
    ]
    return Links(
        np.concatenate([part.head for part in parts]),
        np.concatenate([part.dependent for part in parts]),
        np.concatenate([part.kind for part in parts]),
        kinds,
    )


def _prepositions(words: Words, conjuncts: Array) -> Array:
    """Find each token's preposition as a word, or -1. Of several ("out of"), the last counts."""
    case = words.related("case") & words.lexical
    fixed = words.related("fixed") & case.take(words.head) & words.tagged("ADP") & words.lexical
    rows = np.flatnonzero(case | fixed)
    governed = words.head[np.where(fixed[rows], words.head[rows], rows)]
    last = np.zeros(len(case), np.int64)
    np.maximum.at(last, governed, rows)
    preposition = np.full(len(case), -1, np.int32)
    preposition[governed] = words.word[last[governed]]
    bare = conjuncts[preposition[conjuncts] < 0]
    preposition[bare] = preposition[words.head[bare]]
    return preposition


def _antecedents(words: Words, head: Array, dependent: Array) -> Array:
    """Replace relative pronouns by their nouns: in "the clerk who left", "clerk" is the subject."""
    inside = np.flatnonzero(words.related("acl:relcl").take(head))
    pronouns, clauses = dependent[inside], head[inside]
    listed = words.shard.language.relative_pronouns.split()
    relative = words.vocabulary["word"].is_in(listed).to_numpy()[words.word[pronouns]]
    relative &= words.tagged("PRON")[pronouns] & (pronouns < clauses)
    relative &= words.lexical[words.head[clauses]] & (words.head[clauses] != clauses)
    dependent[inside[relative]] = words.head[clauses[relative]]
    return dependent


def _shared_by_heads(words: Words, links: Links, role: Array, conjuncts: Array) -> Links:
    """Find the links of a first conjunct that hold for a later one too.

    These are its subjects, unless the later one has its own ("she sang and danced"), and whatever
    follows the later one ("buy and sell shares").
    """
    subject = words.related("nsubj", "nsubj:pass")
    has_subject = np.zeros(len(subject), np.bool_)
    has_subject[words.head[subject]] = True
    firsts = words.head[conjuncts]
    is_first = np.zeros(len(subject), np.bool_)
    is_first[firsts] = True
    candidates = np.flatnonzero(is_first.take(links.head))
    candidates = candidates[np.argsort(links.head[candidates], kind="stable")]
    starts = np.searchsorted(links.head[candidates], firsts)
    sizes = np.searchsorted(links.head[candidates], firsts, side="right") - starts
    sizes = np.minimum(sizes, 4 * NEAREST_CONJUNCTS)
    later = np.repeat(conjuncts, sizes)
    link = candidates[np.arange(len(later)) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)]
    shared = np.where(subject[role[link]], ~has_subject[later], role[link] > later)
    link = link[shared]
    return Links(later[shared], links.dependent[link], links.kind[link], links.kinds)


def _coordination(words: Words, conjuncts: Array) -> Links:
    """Link every two conjuncts."""
    firsts = words.head[conjuncts].astype(np.int64)
    size = len(words.head)
    members = sorted_distinct(np.concatenate([firsts * size + firsts, firsts * size + conjuncts]))
    group, member = np.divmod(members, size)
    steps = range(1, NEAREST_CONJUNCTS + 1)
    found = [np.flatnonzero(group[:-step] == group[step:]) for step in steps]
    earlier = member[np.concatenate(found)]
    later = member[np.concatenate([rows + step for rows, step in zip(found, steps, strict=True)])]
    return Links(earlier, later, np.full(len(later), KINDS.index(COORDINATION), np.int32), [])
