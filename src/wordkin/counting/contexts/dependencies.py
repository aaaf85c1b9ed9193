"""Contexts from syntax. A link such as (drive, object, car) gives "drive" the context
(object, car), and "car" the context (object-of, drive).
"""

import numpy as np

from wordkin.core.arrays import Array
from wordkin.counting.contexts.base import CONTEXTS, Context, Cooccurrences
from wordkin.counting.links import COORDINATION, PREPOSITION, Links, find_links
from wordkin.counting.words import Words


@CONTEXTS.register("syntax")
class Syntax(Context):
    """Each dependency, seen from both of its ends; coordination too."""

    needs_trees = True

    def chosen(self, words: Words, links: Links) -> Links:
        return links

    def entries(self, words: Words) -> Array:
        return words.content

    def cooccurrences(self, words: Words) -> Cooccurrences:
        links = self.chosen(words, find_links(words))
        rows = np.concatenate([links.head, links.dependent])
        others = np.concatenate([links.dependent, links.head])
        relation = np.concatenate([links.kind, links.kind + len(links.kinds)])
        inverses = [kind if kind == COORDINATION else f"{kind}-of" for kind in links.kinds]
        found = np.flatnonzero(self.entries(words).take(rows))
        rows, relation, others = rows.take(found), relation.take(found), others.take(found)
        names = links.kinds + inverses
        return Cooccurrences(rows, relation, words.word.take(others), names, other_tokens=others)


@CONTEXTS.register("cocompositional")
class Cocompositional(Syntax):
    """Subjects, objects, adjective and noun modifiers, and prepositional links (Gamallo's SYN)."""

    def chosen(self, words: Words, links: Links) -> Links:
        from_noun_or_verb = words.tagged("NOUN", "PROPN", "VERB")[links.head]
        direct = links.of_kind("subject", "object", "adjective", "noun-modifier")
        return links[direct | (links.of_kind(PREPOSITION) & from_noun_or_verb)]


@CONTEXTS.register("verb-noun")
class VerbNoun(Syntax):
    """For a verb, each noun that depends on it, with the relation (Padró et al.)."""

    def chosen(self, words: Words, links: Links) -> Links:
        to_noun = words.tagged("NOUN", "PROPN")[links.dependent] & ~links.of_kind(COORDINATION)
        return links[words.tagged("VERB")[links.head] & to_noun]

    def entries(self, words: Words) -> Array:
        return words.tagged("VERB")
