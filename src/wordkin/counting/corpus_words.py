"""Every spelling that a corpus has, with the entry that it leads to or the reason for none."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wordkin.core.strings import folded

# Why a token has no entry, however frequent it is.
FUNCTION_WORD = "taken for a function word, a number or a mark"
JOINED = "within a longer name or phrasal verb"

_WORD = ["word", "pos"]
_FORMS = pl.Schema({"form": pl.String, "word": pl.String, "pos": pl.String, "count": pl.Int64})
_REMOVED = pl.Schema({"word": pl.String, "pos": pl.String, "count": pl.Int64, "reason": pl.String})
_IS_PHRASE = pl.col("word").str.contains(" ", literal=True)
_COLUMNS = ("form", "word", "pos", "reason", "count")


@dataclass(frozen=True, eq=False)
class CorpusWords:
    """Tables that are read only when a look-up needs them.

    `forms` has form (lower case), word, pos and count, for the entries' inflected forms.
    `removed` has word, pos, count and reason, for the words that have no entry.

    `spellings` and `others` have every form: its key (the folded form), word, pos, count and reason
    (null for an entry). The first has the keys that lead to an entry, and the second has the far
    more numerous rest. Unless they are `complete`, they lack some of the corpus's forms, and their
    counts serve only for ranking.
    """

    forms: pl.LazyFrame
    removed: pl.LazyFrame
    spellings: pl.LazyFrame
    others: pl.LazyFrame
    complete: bool

    @classmethod
    def of(
        cls,
        entries: pl.DataFrame,
        forms: pl.LazyFrame | None = None,
        removed: pl.LazyFrame | None = None,
        tokens: pl.LazyFrame | None = None,
    ) -> "CorpusWords":
        """Gather the spellings of some entries from as much as is known of their corpus.

        `tokens` are the whole corpus's `Words.spellings`, which builds of 0.1.0 lack.
        """
        forms = pl.LazyFrame(schema=_FORMS) if forms is None else forms
        listed = _plain(entries.lazy().select(*_WORD, "count"))
        removed = pl.LazyFrame(schema=_REMOVED) if removed is None else _plain(removed)
        table = _lemmas_and_forms(pl.concat([listed, removed], how="diagonal"), _plain(forms))
        if tokens is not None:
            seen = _with_reasons(_plain(tokens), listed, removed).cache()
            unseen = table.join(seen, _COLUMNS[:4], "anti", nulls_equal=True, maintain_order="left")
            # Only a phrase can have been written without being a token.
            table = pl.concat([seen, unseen.with_columns(pl.col("count") * _IS_PHRASE)])
        table, key = table.with_columns(key=folded(pl.col("form"))), pl.col("key")
        leads = key.is_in(key.filter(pl.col("reason").is_null()).implode())
        table = table.with_columns(leads=leads).cache()
        spellings, others = (table.filter(leads=value).drop("leads") for value in (True, False))
        return cls(forms, removed, spellings, others, complete=tokens is not None)

    def for_sharing(self, least: int) -> "CorpusWords":
        """Keep only the entries, and those of their forms that are seen at least so often."""
        word, count = pl.col("word"), pl.col("count")
        # A phrase's form without a count is its lemmas, which come from the entry.
        own = (pl.col("form") == word.str.to_lowercase()) | ((count == 0) & _IS_PHRASE)
        safe = own | (count >= least)
        listed = self.spellings.filter(pl.col("reason").is_null(), safe)
        forms, removed = self.forms.filter(safe), self.removed.clear()
        return CorpusWords(forms, removed, listed, listed.clear(), complete=False)

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the rows themselves, as their files may be gone when they are next read."""
        return {
            name: value.collect().lazy() if isinstance(value, pl.LazyFrame) else value
            for name, value in vars(self).items()
        }


def _plain(table: pl.LazyFrame) -> pl.LazyFrame:
    return table.cast({"pos": pl.String, "count": pl.Int64})


def _lemmas_and_forms(words: pl.LazyFrame, forms: pl.LazyFrame) -> pl.LazyFrame:
    """Count each word's spellings. Uses in none of its other forms are those of its lemma."""
    inflected = forms.group_by(_WORD).agg(inflected=pl.col("count").sum())
    lemmas = words.join(inflected, _WORD, "left", maintain_order="left").with_columns(
        form=pl.col("word").str.to_lowercase(),
        count=(pl.col("count") - pl.col("inflected").fill_null(0)).clip(0),
    )
    return pl.concat([lemmas, forms], how="diagonal").select(_COLUMNS)


def _with_reasons(
    tokens: pl.LazyFrame, entries: pl.LazyFrame, removed: pl.LazyFrame
) -> pl.LazyFrame:
    verbs = entries.filter(pos="VERB").select("word", verb=True)
    table = tokens.join(verbs, "word", "left", maintain_order="left")
    table = table.join(removed, _WORD, "left", suffix="_removed", maintain_order="left")
    # "Is" leads to "be" whether it is an auxiliary or not; the modal "will" is another word.
    inflected = pl.col("form") != pl.col("word").str.to_lowercase()
    is_verb = (pl.col("pos") == "AUX") & pl.col("verb").is_not_null() & inflected
    return table.with_columns(
        pos=pl.when(is_verb).then(pl.lit("VERB")).otherwise("pos"),
        reason=pl.when(~is_verb).then(pl.coalesce("reason", "reason_removed")),
    ).select(_COLUMNS)
