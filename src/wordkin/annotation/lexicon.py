"""The words that a tagger was trained on, and the tags that they had."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.dictionary import dictionary, look_up
from wordkin.core.tokens import TAGS

_NAMING = [TAGS.index("PROPN"), TAGS.index("NOUN")]


@dataclass(frozen=True)
class Lexicon:
    """Spellings with their case, and a row of facts for each. Row 0 is for unknown words.

    A lexicon from a small treebank leans on the dictionary of the language `helped_by`.
    """

    words: pl.Series
    tags: NDArray[np.int32]  # a bit for each of `TAGS` that the word often has
    usual: NDArray[np.uint8]  # the most frequent of them
    sure: NDArray[np.uint8]  # the tag that the word has in every context, or 0
    names: NDArray[np.bool_] | None = None  # whether it outnumbers its lower-case spelling
    helped_by: str = ""
    capitals: bool = False  # whether every noun has a capital, as in German

    @classmethod
    def empty(cls) -> "Lexicon":
        nothing = np.zeros(1, np.uint8)
        return cls(pl.Series([""]), np.zeros(1, np.int32), nothing, nothing)

    def rows(self, spellings: pl.Series) -> NDArray[np.uint32]:
        listed = self.words.to_frame("word").with_row_index()
        found = spellings.to_frame("word").join(listed, "word", "left", maintain_order="left")
        return found["index"].fill_null(0).to_numpy()

    def knows(self, spellings: pl.Series) -> pl.Series:
        return pl.Series(self.rows(spellings) > 0)

    def is_whole(self, spelling: str, verb: str) -> bool:
        """Tell whether a word only looks like `verb` with a pronoun, as "muerte" does."""
        lemmas = dictionary(self.helped_by) if self.helped_by else {}
        lemma, verbs = lemmas.get(spelling.lower()), lemmas.get(verb.lower(), "")
        # The dictionary gives some verbs a reflexive lemma.
        return lemma is not None and lemma.removesuffix("se") != verbs.removesuffix("se")

    def untitled(self, spellings: pl.Series) -> pl.Series:
        """Spell a title's words as prose would: in lower case, unless they are surely names."""
        plain = spellings.str.contains(r"^\p{Lu}\p{Ll}*(['-]\p{L}\p{Ll}*)*$")
        names = self.usual == TAGS.index("PROPN") if self.names is None else self.names
        names = names & (self.sure > 0)
        common = plain & pl.Series(~names[self.rows(spellings)])
        lower = spellings.str.to_lowercase()
        if self.helped_by:  # few names are listed, so the dictionary tells them from other words
            is_word = look_up(lower, self.helped_by).str.contains(r"^\p{Ll}").fill_null(False)
            is_name = look_up(spellings, self.helped_by).eq_missing(spellings)
            common &= self.knows(lower) | (is_word & ~is_name)
        return lower.zip_with(common, spellings)

    def recased(self, spellings: pl.Series) -> pl.Series:
        """Give words in capitals their usual case ("THE", "LONDON"), but not acronyms ("US")."""
        at = spellings.str.contains(r"^\p{Lu}[\p{Lu}'-]+$").arg_true()
        capitals = spellings.gather(at)
        lower, title = capitals.str.to_lowercase(), capitals.str.to_titlecase()
        as_is, as_lower, as_title = self.rows(pl.concat([capitals, lower, title])).reshape(3, -1)
        short = capitals.str.len_chars().to_numpy() <= 4
        acronym = short & np.isin(self.usual[as_is], _NAMING)
        usual = title.zip_with(pl.Series(as_title > 0), capitals)
        usual = lower.zip_with(pl.Series(as_lower > 0), usual)
        return spellings.clone().scatter(at, capitals.zip_with(pl.Series(acronym), usual))
