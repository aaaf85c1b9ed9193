"""Which of a thesaurus's pairs to export or to review."""

import logging
import math
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.strings import normalize
from wordkin.core.tables import word_list
from wordkin.core.tokens import content_tags
from wordkin.counting.options import WordList
from wordkin.thesaurus.marks import marks, pair_id
from wordkin.thesaurus.relations import KINDS, MARKED, NO_RELATIONS, form_key, kinds_named, turned
from wordkin.thesaurus.thesaurus import Thesaurus


def word_key(word: str) -> str:
    """Make a key that ignores letter case, as builds and spreadsheets change that."""
    return " ".join(normalize(word).lower().split())


def word_keys(words: pl.Series) -> pl.Series:
    """Apply `word_key` to a column. Most words are plain ASCII, and need only lower case."""
    at = (~words.str.contains(r"^[!-~]+( [!-~]+)*$")).arg_true()
    odd = words.gather(at)
    keys = {word: word_key(word) for word in odd.unique()}
    return words.str.to_lowercase().scatter(at, odd.replace(keys))


def find_words(
    thesaurus: Thesaurus, typed: list[str], pos: str | Collection[str] | None = None
) -> tuple[list[str], list[str]]:
    """Find the words that typed ones may mean, as in a look-up, and those that mean none.

    Each is an entry, or else a side of a relation, such as a rare abbreviation.
    """
    rows, missing = thesaurus.resolver.find_all(typed, pos)
    words = thesaurus.words["word"].gather(rows).to_list()
    if missing and thesaurus.relation_table:
        asked = pl.col("key").is_in([form_key(word) for word in missing])
        sides = thesaurus.relation_table.forms.filter(asked).collect()
        words, keys = words + sides["word"].to_list(), set(sides["key"])
        missing = [word for word in missing if form_key(word) not in keys]
    return words, missing


def entry_words(
    thesaurus: Thesaurus, typed: WordList, pos: str | Collection[str] | None = None
) -> list[str]:
    """Apply `find_words` to a user's list, and log the words that mean none."""
    words, missing = find_words(thesaurus, word_list(typed), pos)
    if missing:
        message = "No entry for %d of the listed words: %s"
        logging.getLogger("wordkin").info(message, len(missing), ", ".join(map(repr, missing)))
    return words


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Each condition is judged on the thesaurus's own lists, whatever the others remove.

    `k` keeps each word's first neighbors, and `mutual` those that have the word among their own
    first `k`. `words` and `pos` choose the entries, whose neighbors may be any word. `kind` is what
    the neighbor is to the word, and a pair without one has a confidence of 0.
    """

    k: int | None = None
    mutual: bool = False
    min_score: float | None = None
    max_score: float | None = None
    words: Collection[str] | None = None
    pos: str | Collection[str] | None = None
    kind: str | Collection[str] | None = None
    min_confidence: float | None = None

    def __post_init__(self) -> None:
        if self.k is not None and self.k < 1:
            raise OptionError(f"k must be at least 1, not {self.k}.")
        if math.isnan(self.min_score or 0) or math.isnan(self.max_score or 0):
            raise OptionError("A limit on the score must be a number.")
        if not 0 <= (self.min_confidence or 0) <= 1:
            raise OptionError(f"A confidence is from 0 to 1, not {self.min_confidence}.")
        kinds_named(self.kind or ())

    @property
    def kinds(self) -> list[str]:
        """The kinds that pass."""
        return kinds_named(self.kind or KINDS)

    def entries(self, words: pl.DataFrame) -> pl.Series:
        """Mark the entries that pass `words` and `pos`.

        Args:
            words: A frame with the columns word and pos.

        Returns:
            A truth value for each row.

        Example:
            >>> wk.Filter(words=["car", "van"]).entries(thesaurus.words).sum()
            2
        """
        kept = pl.repeat(True, words.height, eager=True)
        if self.words is not None:
            kept &= word_keys(words["word"]).is_in([word_key(word) for word in self.words])
        if self.pos is not None:
            kept &= words["pos"].cast(pl.String).is_in(content_tags(self.pos))
        return kept

    def pairs(self, thesaurus: Thesaurus) -> pl.DataFrame:
        """List the pairs that pass.

        Args:
            thesaurus: The thesaurus whose lists are filtered.

        Returns:
            The columns row and neighbor_row (places in `thesaurus.words`), rank and score.

        Example:
            >>> wk.Filter(k=2, words=["car"]).pairs(thesaurus)["rank"].to_list()
            [1, 2]
        """
        if thesaurus.is_distance and self.min_score is not None and self.max_score is None:
            raise OptionError("These scores are distances: the best are lowest. Use --max-score.")
        rows = None
        if self.words is not None or self.pos is not None:
            rows = self.entries(thesaurus.words).arg_true().to_numpy()
        pairs = thesaurus.lists.pairs(rows, self.k)
        if self.mutual:
            theirs = thesaurus.lists.pairs(pairs["neighbor_row"].unique().to_numpy(), self.k)
            back = theirs.select(pair_id("neighbor_row", "row")).to_series()
            pairs = pairs.filter(pair_id("row", "neighbor_row").is_in(back.implode()))
        # Limits are rounded as scores are, so that one copied from an export keeps its pair.
        if self.min_score is not None:
            pairs = pairs.filter(pl.col("score") >= pl.lit(self.min_score, pl.Float32))
        if self.max_score is not None:
            pairs = pairs.filter(pl.col("score") <= pl.lit(self.max_score, pl.Float32))
        if self.kind or self.min_confidence:
            if not thesaurus.relation_table:
                raise OptionError(NO_RELATIONS)
            least = MARKED if self.min_confidence is None else self.min_confidence
            marked = marks(thesaurus.relation_table, thesaurus.words, least)
            marked = marked.filter(pl.col("kind").is_in(self.kinds))
            pairs = pairs.join(marked, ["row", "neighbor_row"], "semi", maintain_order="left")
        return pairs


def chosen_relations(thesaurus: Thesaurus, wanted: Filter) -> pl.DataFrame:
    """List the relations that pass a filter from either side, turned to start from that side.

    They need not be in any list of neighbors, so `k`, `mutual` and the scores do not count.
    An abbreviation keeps its short form first.
    """

    def passes(pairs: pl.DataFrame) -> pl.Series:
        sides = pairs.select(word=pl.coalesce("entry", "word"), pos="pos")
        return wanted.entries(sides) & pairs["kind"].is_in(wanted.kinds)

    pairs = thesaurus.relations().to_frame()
    back = turned(pairs.drop("reasons", "sentence", "document"), pl.lit(True))
    pairs = pairs.with_columns(forward=passes(pairs), backward=passes(back))
    is_sure = pl.col("confidence") >= (wanted.min_confidence or 0)
    pairs = pairs.filter(is_sure, pl.col("forward") | pl.col("backward"))
    turn = ~pl.col("forward") & (pl.col("kind") != "abbreviation")
    return turned(pairs, turn).drop("forward", "backward")


def entry_spelling(side: str, entry: str) -> pl.Expr:
    """Spell a side of a relation as its entry does, unless that just adds letters or capitals."""
    differs = pl.col(entry).str.to_lowercase() != pl.col(side).str.to_lowercase()
    differs &= ~pl.col(entry).str.starts_with(pl.col(side))
    return pl.when(differs).then(entry).otherwise(side).alias(side)
