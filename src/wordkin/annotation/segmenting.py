"""Finding the words of scripts that put no spaces between them, with a library for each."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple

import numpy as np
import polars as pl

from wordkin.annotation.language import Language, all_function_words
from wordkin.annotation.repair import repair_text
from wordkin.annotation.scanner import GLUED, Pieces, scan
from wordkin.annotation.sentences import sentence_numbers
from wordkin.annotation.tokenizer import standard_spellings
from wordkin.core.arrays import Array
from wordkin.core.strings import from_codes
from wordkin.core.tokens import NONE, UPOS

HAN = "々〆\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
HIRAGANA, KATAKANA = "\u3041-\u309f", "\u30a1-\u30fa\u30fc-\u30ff"
# The letters and marks of these, without their digits and punctuation.
ALPHABETS = {
    "th": "\u0e01-\u0e3a\u0e40-\u0e4e",
    "lo": "\u0e81-\u0ecd\u0edc-\u0edf",
    "my": "\u1000-\u103f\u1050-\u108f",
    "km": "\u1780-\u17d3\u17d7",
}
_ALPHABET = "".join(ALPHABETS.values())
_WIDE = HAN + HIRAGANA + KATAKANA
SCRIPT = _WIDE + _ALPHABET
# Runs that are longer than most words.
CLAUSE = re.compile(f"[{HAN}{HIRAGANA}]{{5,}}|[{_ALPHABET}]{{16,}}")
_SPACED = re.compile(f"[{SCRIPT}] (?=[{SCRIPT}])")
# Libraries limit their input, and no clause is so long.
_RUNS = re.compile(f"([{SCRIPT}]{{1,2000}})")
# A full line of Chinese or Japanese may end within a word, and a heading is short.
_WRAPPED = re.compile(
    rf"\n(?<=[^\n]{{20}}\n)(?:(?<=[{_WIDE}，、；]\n)[ \t]*(?=\S)|[ \t]*(?=[{_WIDE}]))"
)
# These scripts have no capitals to confirm a sentence's end. Thai and Lao end one with a space.
_THAI = ALPHABETS["th"] + ALPHABETS["lo"]
_SENTENCE_END = re.compile(
    rf"(?:[。｡！？။។]|[.!?](?<=[{SCRIPT}].)(?=\s*[{_WIDE}]))[。！？”’」』）》]*"
    rf"| (?<=[{_THAI}]{{20}} )(?=[{_THAI}]{{12}})"
)
# Repairing text would do the same to them, far more slowly.
_NARROW = {point: point - 0xFEE0 for point in range(0xFF01, 0xFF5F)}

# Each library's tags, by their longest listed start.
_JIEBA_TAGS = {
    "NOUN": "n s t vn an i j l x", "PROPN": "nr ns nt", "VERB": "v", "ADJ": "a b z",
    "ADV": "d ad vd", "PRON": "r", "NUM": "m q", "ADP": "p f", "CCONJ": "c", "PART": "u y k h",
    "X": "zg",
}  # fmt: skip
_SUDACHI_TAGS = {
    "NOUN": "名詞", "PROPN": "名詞固有名詞", "NUM": "名詞数詞", "PRON": "代名詞", "DET": "連体詞",
    "VERB": "動詞", "AUX": "助動詞 動詞非自立可能 形容詞非自立可能 形状詞助動詞語幹", "ADV": "副詞",
    "ADJ": "形容詞 形状詞", "ADP": "助詞", "CCONJ": "接続詞", "PART": "接頭辞 接尾辞",
}  # fmt: skip

# Gives a clause's words, each as its form, its lemma and its UPOS.
Cut = Callable[[str], list[tuple[str, str, str]]]


def _upos_of(table: dict[str, str]) -> Callable[[str], str]:
    starts = {start: upos for upos, listed in table.items() for start in listed.split()}
    return cache(
        lambda tag: starts.get(max(filter(tag.startswith, starts), key=len, default=""), "X")
    )


def _jieba() -> Cut:
    import rjieba

    upos = _upos_of(_JIEBA_TAGS)
    return lambda clause: [(word, word, upos(tag)) for word, tag in rjieba.tag(clause)]


def _sudachi() -> Cut:
    from sudachipy import Dictionary

    words, upos = Dictionary(dict="small").tokenizer().tokenize, _upos_of(_SUDACHI_TAGS)
    return lambda clause: [
        (word.surface(), word.dictionary_form(), upos("".join(word.part_of_speech()[:2])))
        for word in words(clause)
    ]


def _icu() -> Cut:
    from icu4py.breakers import WordBreaker

    # ICU takes its dictionary from the script, whatever the locale.
    return lambda clause: [(word, word, NONE) for word in WordBreaker(clause, "und")]


class Segmenter(NamedTuple):
    """A library that finds words, the packages that it needs, and the extra that installs them."""

    extra: str
    packages: tuple[str, ...]
    load: Callable[[], Cut]
    finds: str
    tags: bool = True

    def versions(self) -> list[str]:
        """Give the packages' versions, or none unless all are installed."""
        try:
            return [version(package) for package in self.packages]
        except PackageNotFoundError:
            return []

    def how_to_install(self) -> str:
        return f"the `{self.extra}` extra: pip install {' '.join(self.packages)}"


SEGMENTERS = {
    "jieba": Segmenter("chinese", ("rjieba",), _jieba, "words and tags"),
    "Sudachi": Segmenter(
        "japanese", ("sudachipy", "sudachidict-small"), _sudachi, "words, tags and lemmas"
    ),
    "ICU": Segmenter("thai", ("icu4py",), _icu, "words", tags=False),
}


def segment(documents: Sequence[str], language: Language) -> pl.DataFrame:
    """Give the columns of `tokenize`, lemma and upos. A segmented document keeps its words."""
    wanted = np.array([not _is_segmented(document) for document in documents], np.bool_)
    texts = [
        _SENTENCE_END.sub("\\g<0>\n\n", _WRAPPED.sub("", text) if joins else text)
        for text, joins in zip(documents, wanted, strict=True)
    ]
    pieces = scan(repair_text([text.translate(_NARROW) for text in texts]), language)
    library = SEGMENTERS[language.segmenter]
    pieces, words = _split(pieces, wanted, library.load())
    upos = pl.col("upos").fill_null(_foreign_tags() if library.tags else NONE)
    return pl.DataFrame(
        {
            "form": from_codes(pieces.number, pieces.spellings),
            "lemma": from_codes(pieces.number, language.lower(words["lemma"])),
            "upos": words.select(upos.cast(UPOS))["upos"].gather(pieces.number),
            "sentence": sentence_numbers(pieces, language),
            "document": pieces.document,
            "space": np.append(pieces.gap[1:] != GLUED, True)[: len(pieces.number)],
        }
    ).with_columns(surface=pl.lit(None, pl.String))


def _foreign_tags() -> pl.Expr:
    """Tag what is in another script. Its words are mostly the names of things."""
    form = pl.col("form")
    return (
        pl.when(form.str.to_lowercase().is_in(all_function_words()))
        .then(pl.lit("X"))
        .when(form.str.contains(r"\p{L}"))
        .then(pl.lit("NOUN"))
        .when(form.str.contains(r"\d"))
        .then(pl.lit("NUM"))
        .otherwise(pl.lit("PUNCT"))
    )


def _is_segmented(text: str) -> bool:
    """Tell whether spaces part a text's words, and not only its clauses."""
    return len(_SPACED.findall(text)) > sum(map(len, CLAUSE.findall(text)))


def _split(pieces: Pieces, wanted: Array, cut: Cut) -> tuple[Pieces, pl.DataFrame]:
    """Split the pieces of the `wanted` documents. Also gives each spelling's lemma and upos."""
    spellings = standard_spellings(pieces.spellings)
    # Each spelling has two numbers: it stays whole under the even one.
    used, number = np.unique(2 * pieces.number + wanted[pieces.document], return_inverse=True)
    rows, ends = list[tuple[str, str, str | None]](), []
    for spelling, splits in zip(spellings.gather(used // 2), used % 2, strict=True):
        # Every other part is a run of the script. The rest are such as "C++" and "3.14".
        parts = enumerate(_RUNS.split(spelling))
        found = [
            word
            for i, part in parts
            if part
            for word in (cut(part) if i % 2 else [(part, part, None)])
        ]
        # The head of a word that stays whole is its longest part.
        whole = not splits and len(found) > 1
        rows += (
            [(spelling, spelling, max(found, key=lambda word: len(word[0]))[2])] if whole else found
        )
        ends.append(len(rows))
    words = pl.DataFrame(rows, dict.fromkeys(("form", "lemma", "upos"), pl.String), orient="row")
    distinct = words.unique(maintain_order=True).with_row_index("number")
    code = words.join(distinct, words.columns, nulls_equal=True, maintain_order="left")[
        "number"
    ].to_numpy()
    starts = np.array([0, *ends])
    before = np.append(0, words["form"].str.len_bytes().cum_sum().to_numpy())

    counts = np.diff(starts)[number]
    piece = np.repeat(np.arange(len(number)), counts)
    step = np.arange(len(piece)) - (np.cumsum(counts) - counts)[piece]
    first = starts[number[piece]]
    split = Pieces(
        distinct["form"],
        code[first + step].astype(np.int32),
        np.where(step == 0, pieces.gap[piece], GLUED).astype(np.uint8),
        pieces.offset[piece] + before[first + step] - before[first],
        pieces.document[piece],
    )
    return split, distinct
