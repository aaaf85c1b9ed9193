"""Runs of tokens: finding them by a hash of their words, and spelling them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from wordkin.annotation.titles import MINOR, capitals_in_titles
from wordkin.core.arrays import Array
from wordkin.core.coded_tokens import Tokens
from wordkin.core.tokens import CONTENT_TAGS, NONE, TAGS, among

_MIXER = np.uint64(0x9E3779B97F4A7C15)
# Few hashes pass a table of the wanted ones' first bits, which is quicker than any search.
_FILTER_BITS = 19
_BLOCK = 1 << 15  # tokens whose hashes stay in the cache
_HEAD_RANK = 2 * among(TAGS, *CONTENT_TAGS) + 2 * among(TAGS, "NOUN", "PROPN", NONE)


class Spans(NamedTuple):
    """Runs of `length` tokens from the row `first`. `phrase` says which one each is."""

    phrase: Array
    first: Array
    length: Array

    @classmethod
    def concat(cls, parts: Sequence["Spans"]) -> "Spans":
        none = cls(*np.zeros((3, 0), np.int64))
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))

    def take(self, chosen: Array) -> "Spans":
        return Spans(*(column[chosen] for column in self))

    def by_length(self) -> Iterator[tuple[Array, Array]]:
        """Yield the numbers of the spans of each length, and their tokens, a span to a column."""
        for length in np.flatnonzero(np.bincount(self.length)):
            chosen = np.flatnonzero(self.length == length)
            yield chosen, self.first[chosen] + np.arange(length)[:, None]


def word_hashes(tokens: Tokens, column: str) -> Array:
    """Hash each token's lemma or form, in lower case."""
    return tokens.spread(tokens.types[column].str.to_lowercase().hash())


def extended(hashes: Array, words: Array) -> Array:
    """Hash phrases that are one word longer."""
    longer: Array = hashes * _MIXER + words
    return longer


def phrase_hashes(phrases: pl.Series) -> pl.DataFrame:
    """Give the `identities` of phrases in lower case, whose words are parted by spaces."""
    words = phrases.str.split(" ")
    lengths, flat = words.list.len().to_numpy().astype(np.int64), words.explode().hash().to_numpy()
    spans = Spans(lengths, np.cumsum(lengths) - lengths, lengths)
    parts = [
        identities(flat[members]).with_columns(row=rows) for rows, members in spans.by_length()
    ]
    none = identities(np.zeros((2, 0), np.uint64))
    return pl.concat(parts).sort("row").drop("row") if parts else none


def identities(words: Array) -> pl.DataFrame:
    """Give each column of words' hashes its `hash`, that of its `opening` two, and its `length`."""
    length = np.full(words.shape[1], len(words), np.uint16)
    return pl.DataFrame(
        {"hash": span_hashes(words), "opening": span_hashes(words[:2]), "length": length}
    )


def span_hashes(words: Array) -> Array:
    """Hash each column of words' hashes."""
    hashes = np.zeros(words.shape[1], np.uint64)
    for row in words:
        hashes = extended(hashes, row)
    return hashes


def find_phrases(
    phrases: pl.DataFrame, sentence: Array, first: Array, inner: Array, last: Array
) -> Spans:
    """Find the rows of `identities` in a text, given the tokens' hashes for each place."""
    if phrases.is_empty():
        return Spans.concat([])
    order, shift = (
        np.argsort(phrases["hash"].to_numpy(), kind="stable"),
        np.uint64(64 - _FILTER_BITS),
    )
    wanted, lengths = phrases["hash"].to_numpy()[order], set(phrases["length"].unique())
    longest, is_wanted = np.zeros(1 << _FILTER_BITS, np.uint8), np.zeros(1 << _FILTER_BITS, bool)
    np.maximum.at(
        longest,
        phrases["opening"].to_numpy() >> shift,
        phrases["length"].to_numpy().clip(max=255).astype(np.uint8),
    )
    is_wanted[wanted >> shift] = True

    def passes(table: Array, hashes: Array) -> Array:
        return table.take((hashes >> shift).view(np.int64))

    def reaches(second: Array) -> Array:
        """Give the most words that a phrase may have which starts at each token."""
        edges = range(0, len(first) - 1, _BLOCK)
        pairs = ((first[:-1][at : at + _BLOCK], second[1:][at : at + _BLOCK]) for at in edges)
        return np.concatenate([longest[:0], *(passes(longest, extended(*pair)) for pair in pairs)])

    reach = reaches(inner) if last is inner else np.maximum(reaches(inner), reaches(last))
    starts = np.flatnonzero(reach)
    found, begun = [], first.take(starts)
    for length in range(2, max(lengths) + 1):
        going = (reach.take(starts) >= min(length, 255)) & (starts <= len(first) - length)
        starts, begun = starts[going], begun[going]
        ends = starts + (length - 1)
        hashes = extended(begun, last.take(ends))
        begun = hashes if last is inner else extended(begun, inner.take(ends))
        if length in lengths:
            at = np.flatnonzero(passes(is_wanted, hashes))
            place = np.searchsorted(wanted, hashes[at]).clip(max=len(order) - 1)
            hit = (wanted[place] == hashes[at]) & (sentence[starts[at]] == sentence[ends[at]])
            found.append(Spans(order[place[hit]], starts[at[hit]], np.full(hit.sum(), length)))
    return Spans.concat(found)


def tree_heads(tokens: Tokens, members: Array) -> tuple[Array, Array]:
    """Find the place of each span's head, and whether the tree joins all its words.

    The head is the last content word that depends on none of the others; a noun, if one is such.
    """
    head = members + tokens.head[members]
    outside = (head == members) | (head < members[0]) | (head > members[-1])
    rank = _HEAD_RANK[tokens.tag[members]]
    rank = rank + 3 * (outside & (rank > 0))
    return len(members) - 1 - rank[::-1].argmax(axis=0), outside.sum(axis=0) == 1


def in_running_text(tokens: Tokens, rows: Array) -> Array:
    """Mark the tokens whose case is their own: not a capital that a title or an opening demands.

    A sentence, a quotation or a list's item may open after anything but a comma or a common word.
    """
    forms, sentence, minor = tokens.types["form"], tokens.sentence, MINOR.take(tokens.tag)
    capital = forms.str.contains(r"^\p{Lu}").to_numpy()[tokens.type[rows]]
    before = np.maximum(rows - 1, 0)
    goes_on = forms.str.contains(r"^(\p{Ll}|,$)").to_numpy()[tokens.type[before]] | minor[before]
    goes_on &= (rows > 0) & (sentence[before] == sentence[rows])
    in_title = np.zeros(len(tokens), np.bool_)
    in_title[capitals_in_titles(forms, minor, tokens.type, sentence)] = True
    running: Array = ~capital | (goes_on & ~in_title[rows])
    return running


def spellings(tokens: Tokens, spans: Spans, running: Array) -> pl.DataFrame:
    """Spell each span: as the `key` of its lemmas, and as it is `written`.

    Unless a span is in `running` text, its words lose a first capital that their lemmas lack.
    """
    span = np.repeat(np.arange(len(spans.first)), spans.length)
    rows = (spans.first + spans.length - spans.length.cumsum())[span] + np.arange(len(span))
    types, numbers = np.unique(tokens.type[rows], return_inverse=True)
    form, lower = pl.coalesce("surface", "form"), pl.col("lemma").str.to_lowercase()
    is_common = (pl.col("lemma") == lower) & ~form.str.contains(r".\p{Lu}")
    lowered = pl.when(is_common).then(form.str.to_lowercase()).otherwise(form)
    words = tokens.types[types].select(key=lower, form=form, lowered=lowered)[numbers]
    written = words["form"].zip_with(pl.Series(running[span]), words["lowered"])
    gap = pl.Series(["", " "]).gather(tokens.space[rows].view(np.uint8))
    parts = words.select("key", written=written + gap, span=span)
    lists = parts.group_by("span", maintain_order=True).all()
    return lists.select(
        pl.col("key").list.join(" "), pl.col("written").list.join("").str.strip_chars_end()
    )
