"""Finding the words of scripts that put no spaces between them, with a library for each."""

import re
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple

import numpy as np
import polars as pl

from wordkin.annotation.language import Language
from wordkin.annotation.repair import repair_text
from wordkin.annotation.scanner import GLUED, Pieces, scan
from wordkin.annotation.sentences import sentence_numbers
from wordkin.annotation.tokenizer import standard_spellings
from wordkin.core.arrays import Array
from wordkin.core.strings import from_codes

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
_SCRIPT = HAN + HIRAGANA + KATAKANA + _ALPHABET
# Runs that are longer than most words.
CLAUSE = re.compile(f"[{HAN}{HIRAGANA}]{{5,}}|[{_ALPHABET}]{{16,}}")
_SPACED = re.compile(f"[{_SCRIPT}] (?=[{_SCRIPT}])")
# Libraries limit their input, and no clause is so long.
_RUNS = re.compile(f"([{_SCRIPT}]{{1,2000}})")
# A full line may end within a word, where a heading or a list's item is short.
_WRAPPED = re.compile(
    rf"\n(?<=[^\n]{{20}}\n)(?:(?<=[{_SCRIPT}，、；]\n)[ \t]*(?=\S)|[ \t]*(?=[{_SCRIPT}]))"
)
# These scripts have no capitals to confirm a sentence's end. Thai and Lao end one with a space.
_THAI = ALPHABETS["th"] + ALPHABETS["lo"]
_SENTENCE_END = re.compile(
    rf"(?:[。｡！？။។]|[.!?](?<=[{_SCRIPT}].)(?=\s*[{HAN}{HIRAGANA}{KATAKANA}]))[。！？”’」』）》]*"
    rf"| (?<=[{_THAI}]{{20}} )(?=[{_THAI}]{{12}})"
)
# Repairing text would do the same to them, far more slowly.
_NARROW = {point: point - 0xFEE0 for point in range(0xFF01, 0xFF5F)}

# Gives a clause's words, each as its form and its lemma.
Cut = Callable[[str], Iterable[tuple[str, str]]]


def _jieba() -> Cut:
    import rjieba

    return lambda clause: ((word, word) for word in rjieba.cut(clause))


def _sudachi() -> Cut:
    from sudachipy import Dictionary

    words = Dictionary(dict="small").tokenizer().tokenize
    return lambda clause: ((word.surface(), word.dictionary_form()) for word in words(clause))


def _icu() -> Cut:
    from icu4py.breakers import WordBreaker

    # ICU takes its dictionary from the script, whatever the locale.
    return lambda clause: ((word, word) for word in WordBreaker(clause, "und"))


class Segmenter(NamedTuple):
    """A library that finds words, the packages that it needs, and the extra that installs them."""

    extra: str
    packages: tuple[str, ...]
    load: Callable[[], Cut]
    finds: str = "words"

    def versions(self) -> list[str]:
        """Give the packages' versions, or none unless all are installed."""
        try:
            return [version(package) for package in self.packages]
        except PackageNotFoundError:
            return []

    def how_to_install(self) -> str:
        return f"the `{self.extra}` extra: pip install {' '.join(self.packages)}"


SEGMENTERS = {
    "jieba": Segmenter("chinese", ("rjieba",), _jieba),
    "Sudachi": Segmenter(
        "japanese", ("sudachipy", "sudachidict-small"), _sudachi, "words and lemmas"
    ),
    "ICU": Segmenter("thai", ("icu4py",), _icu),
}


def segment(documents: Sequence[str], language: Language) -> pl.DataFrame:
    """Give the columns of `tokenize`, and lemma. A document keeps any segmentation that it has."""
    wanted = np.array([not _is_segmented(document) for document in documents], np.bool_)
    texts = [
        _SENTENCE_END.sub("\\g<0>\n\n", _WRAPPED.sub("", text) if joins else text)
        for text, joins in zip(documents, wanted, strict=True)
    ]
    pieces = scan(repair_text([text.translate(_NARROW) for text in texts]), language)
    pieces, lemmas = _split(pieces, wanted, SEGMENTERS[language.segmenter].load())
    return pl.DataFrame(
        {
            "form": from_codes(pieces.number, pieces.spellings),
            "lemma": from_codes(pieces.number, language.lower(lemmas)),
            "sentence": sentence_numbers(pieces, language),
            "document": pieces.document,
            "space": np.append(pieces.gap[1:] != GLUED, True)[: len(pieces.number)],
        }
    ).with_columns(surface=pl.lit(None, pl.String))


def _is_segmented(text: str) -> bool:
    """Tell whether spaces part a text's words, and not only its clauses."""
    return len(_SPACED.findall(text)) > sum(map(len, CLAUSE.findall(text)))


def _split(pieces: Pieces, wanted: Array, cut: Cut) -> tuple[Pieces, pl.Series]:
    """Split the pieces of the `wanted` documents into words. Also gives each spelling's lemma."""
    spellings = standard_spellings(pieces.spellings)
    # Each spelling has two numbers: it stays whole under the even one.
    used, number = np.unique(2 * pieces.number + wanted[pieces.document], return_inverse=True)
    forms, lemmas, ends = list[str](), list[str](), np.zeros(len(used), np.int64)
    for row, (spelling, splits) in enumerate(
        zip(spellings.gather(used // 2), used % 2, strict=True)
    ):
        # Every other part is a run of the script. The rest are such as "C++" and "3.14".
        for place, part in enumerate(_RUNS.split(spelling) if splits else [spelling]):
            for form, lemma in cut(part) if place % 2 else [(part, part)]:
                if form:
                    forms.append(form)
                    lemmas.append(lemma)
        ends[row] = len(forms)
    words = pl.DataFrame({"form": forms, "lemma": lemmas}, {"form": pl.String, "lemma": pl.String})
    distinct = words.unique(maintain_order=True).with_row_index("number")
    code = words.join(distinct, ["form", "lemma"], maintain_order="left")["number"].to_numpy()
    starts = np.append(0, ends)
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
    return split, distinct["lemma"]
