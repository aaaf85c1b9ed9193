"""Columns of other taggers' parts of speech, mapped to UPOS with the help of their words."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.foreign_tags import universal_tag
from wordkin.core.tokens import NONE, TAGS, UPOS, among
from wordkin.corpus.columns import Column

# JoBimText's parsers use Penn's tags, often cut to two letters, or for German those of STTS.
_JOBIM_TAGS = {"NNP": "PROPN", "NP": "PROPN", "NE": "PROPN", "PROPN": "PROPN", "NUM": "NUM"}
_JOBIM_TAGS |= {"N": "NOUN", "V": "VERB", "J": "ADJ", "ADJ": "ADJ", "RB": "ADV", "ADV": "ADV"}

_PRONOUNS = (
    "i me you he him she her it we us they them one 's 'em ya u thee thou ye mine yours his hers "
    "ours theirs myself yourself himself herself itself oneself ourselves yourselves themselves"
)
_MODALS = "can ca could may might must shall sha should will wo would 'll 'd ought need dare"
_SUBORDINATORS = "that because if whether although though while whilst unless whereas so"
_BE = "be am is are was were been being 'm 's 're ai"
_HAVE_AND_DO = "have has had having 've 'd do does did"

# The endings of Sketch Engine's lempos, as in house-n.
LEMPOS = {
    "n": "NOUN", "v": "VERB", "j": "ADJ", "a": "ADV", "r": "ADV", "i": "ADP", "p": "ADP",
    "c": "CCONJ", "d": "PRON", "m": "NUM", "x": "X",
}  # fmt: skip


def unknown_tags(tag: Column) -> NDArray[np.bool_]:
    return tag.each(lambda s: pl.Series([universal_tag(t) is None for t in s], dtype=pl.Boolean))


def universal_tags(tag: Column, form: Column, sentence: NDArray[np.uint32]) -> pl.Series:
    """Map each word's tag to UPOS, with X for an unknown tag."""
    tag = tag.compact()
    names = pl.Series([universal_tag(name) or "X" for name in tag.strings], dtype=UPOS)
    upos = names.to_physical().to_numpy().take(tag.codes)
    lowered = form.mapped(lambda s: s.str.to_lowercase().str.replace("’", "'", literal=True))

    def tagged(pattern: str) -> NDArray[np.intp]:
        return np.flatnonzero(tag.each(lambda s: s.str.contains(f"^(?:{pattern})")))

    def spelled(rows: NDArray[np.intp], words: str) -> NDArray[np.intp]:
        return np.compress(lowered[rows].each(lambda s: s.is_in(words.split())), rows)

    def before_verb(rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        found, searching = np.zeros(len(rows), np.bool_), np.ones(len(rows), np.bool_)
        for step in (1, 2, 3):
            ahead = np.minimum(rows + step, len(upos) - 1)
            searching &= (sentence[ahead] == sentence[rows]) & (ahead == rows + step)
            found |= searching & among(TAGS, "VERB", "AUX")[upos[ahead]]
            searching &= among(TAGS, "ADV", "PRON")[upos[ahead]] | negation[ahead]
        return found

    negation = lowered.each(lambda s: s.is_in(["not", "n't"]))
    verbs = tagged("V[BDH]")
    upos[spelled(tagged("PRP$"), _PRONOUNS)] = TAGS.index("PRON")
    upos[spelled(tagged("PRF$"), "sich mich mir dich dir uns euch einander")] = TAGS.index("PRON")
    upos[spelled(tagged("MD$"), _MODALS)] = TAGS.index("AUX")
    upos[spelled(tagged("IN$"), _SUBORDINATORS)] = TAGS.index("SCONJ")
    upos[spelled(tagged("RB$"), "not n't")] = TAGS.index("PART")
    upos[spelled(verbs, _BE)] = TAGS.index("AUX")
    helpers, tos = spelled(verbs, _HAVE_AND_DO), tagged("TO$")
    upos[helpers[before_verb(helpers)]] = TAGS.index("AUX")
    upos[tos[~before_verb(tos)]] = TAGS.index("ADP")
    return pl.Series("upos", TAGS, dtype=UPOS).gather(upos)


def split_jobim_tag(text: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """Split words such as ``mouse#NN`` into the word and its UPOS. Other words are untagged."""
    parts = text.str.extract_groups(r"^(.+)#([A-Z$]+)$").struct
    tag = parts[1].str.extract(f"^({'|'.join(_JOBIM_TAGS)})")
    pos = tag.replace_strict(_JOBIM_TAGS, default="X")
    return pl.coalesce(parts[0], text), pl.when(parts[1].is_null()).then(pl.lit(NONE)).otherwise(
        pos
    )
