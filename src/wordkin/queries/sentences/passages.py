"""Sentences as flat arrays, from which one is cut out and marked up in constant time."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.strings import map_distinct
from wordkin.counting.words import Words
from wordkin.queries.sentences.uses import Use, checksums

# A quotation shows at most so many tokens beyond the words that it marks.
_REACH = 25
_IDEAL_LENGTH = 18


class Quote(NamedTuple):
    """A sentence that shows a `use`, from the document named `source`.

    `parts` are stretches of its text, each with its role: "word", "context" or "".
    """

    use: Use
    source: str
    parts: list[tuple[str, str]]

    @property
    def text(self) -> str:
        """The sentence as plain text."""
        return "".join(text for text, _ in self.parts)

    def to_dict(self) -> dict[str, Any]:
        """Give the quote as the JSON API does.

        Returns:
            The fields of its use, with `text`, `source` and `parts`.

        Example:
            >>> quote, *_ = wk.Quoter(build).evidence(thesaurus.explain("car", "van"))
            >>> quote.to_dict()["word"]
            'car'
        """
        return {**self.use._asdict(), "text": self.text, "source": self.source, "parts": self.parts}


@dataclass(frozen=True, eq=False)
class Passages:
    """The text of some sentences, as UTF-8 with a tab after each token.

    `checksums` has one for each token's word, or 0 if the token was joined to another. Row i of
    `sentences` has where sentence i ends in `checksums` and in `text`, and its place in `sources`.
    """

    text: Array
    checksums: Array
    sentences: Array
    sources: pl.Series

    @classmethod
    def of(cls, words: Words) -> "Passages":
        table = words.shard.table
        forms = map_distinct(table["form"], lambda form: form.str.replace_all("\t", " "))
        spelled = table.select(
            pl.coalesce("surface", forms.cast(pl.String))
            + pl.when("space").then(pl.lit(" \t")).otherwise(pl.lit("\t"))
        ).to_series()
        text = np.frombuffer(spelled.str.join("").cast(pl.Binary).item(), np.uint8)
        last = np.flatnonzero(np.diff(words.sentence, append=-1))
        ends = spelled.str.len_bytes().to_numpy().cumsum(dtype=np.int64)[last]
        sentences = np.column_stack([last + 1, ends, table["document"].to_numpy()[last]])
        by_word = np.append(checksums(words.vocabulary["word"]), 0).astype(np.uint16)
        return cls(text, by_word[words.word], sentences, words.shard.documents["name"])

    def example_scores(self) -> Array:
        """Rate each sentence as an example, from 1 to 255.

        The best are of middling length, and free of the digits and brackets of lists and tables.
        """
        tokens, ends = (np.append(0, self.sentences[:, column]) for column in (0, 1))
        clutter = np.isin(np.arange(256), list(b'0123456789()[]{}|=*";:/'))[self.text]
        faults = abs(np.diff(tokens) - _IDEAL_LENGTH)
        faults += 2 * np.add.reduceat(clutter, ends[:-1], dtype=np.int64)
        return np.clip(255 - faults, 1, None).astype(np.uint8)

    def quote(self, use: Use, token: int, distance: int) -> Quote | None:
        """Cut out a token's sentence, and mark it and the context token `distance` further on.

        Returns None if that token is another word, as two contexts may share a key.
        """
        if distance and self.checksums[token + distance] != checksums([use.context])[0] & 0xFFFF:
            return None
        # NumPy's search would first copy the whole column, which is strided.
        number = bisect_right(self.sentences[:, 0], token)
        first, start, _ = self.sentences[number - 1].tolist() if number else (0, 0, 0)
        end, stop, source = self.sentences[number].tolist()
        tokens = self.text[start:stop].tobytes().decode().split("\t")[:-1]
        words, own = self.checksums[first:end], token - first
        context = _tokens_of(use.context, own + distance, tokens, words) if distance else []
        word = _tokens_of(use.word, own, tokens, words)
        roles = dict.fromkeys(context, "context") | dict.fromkeys(word, "word")
        return Quote(use, self.sources[source], _parts(tokens, roles))


def _tokens_of(word: str, head: int, tokens: list[str], words: Array) -> list[int]:
    """Find the tokens of a word such as "pick up": its head, and the nearest joined to it.

    `words` has the checksum of each token's word. A term's head has its own, and not the term's.
    """
    parts, joined = word.lower().split(" "), np.flatnonzero(words == 0).tolist()
    members = [at for at in joined if tokens[at].lower().strip() in parts]
    if len(parts) > 1 and words[head] != checksums([word])[0] & 0xFFFF:
        return _term_at(word, head, tokens) or [head]
    return [head, *sorted(members, key=lambda at: abs(at - head))[: len(parts) - 1]]


def _term_at(word: str, head: int, tokens: list[str]) -> list[int]:
    """Find the run of tokens around a head that spells a phrase most nearly, in any inflection."""
    from rapidfuzz import fuzz

    reach = len(word.split()) + 2
    spans = [
        range(start, end)
        for start in range(max(head - reach, 0), head + 1)
        for end in range(head + 1, min(head + reach + 1, len(tokens)) + 1)
    ]
    texts = {span: "".join(tokens[span.start : span.stop]).strip().lower() for span in spans}
    alike = [span for span in spans if texts[span].count(" ") == word.count(" ")]
    return list(max(alike, key=lambda span: fuzz.ratio(texts[span], word.lower()), default=()))


def _parts(tokens: list[str], roles: dict[int, str]) -> list[tuple[str, str]]:
    start, end = max(min(roles) - _REACH, 0), max(roles) + _REACH + 1
    parts, plain = [], "… " if start else ""
    for at in sorted(roles):
        marked = tokens[at].rstrip(" ")
        parts += [(plain + "".join(tokens[start:at]), ""), (marked, roles[at])]
        start, plain = at + 1, tokens[at][len(marked) :]
    rest = (plain + "".join(tokens[start:end])).rstrip(" ")
    parts.append((rest + (" …" if end < len(tokens) else ""), ""))
    return [part for part in parts if part[0]]
