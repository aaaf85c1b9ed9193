"""A scikit-learn transformer from texts to vectors."""

from collections.abc import Iterable
from os import PathLike
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from wordkin.core.errors import InputError, OptionError
from wordkin.core.forks import check_not_forked
from wordkin.core.registry import Positive, converted
from wordkin.core.strings import normalized
from wordkin.exchange.exports.spaces import dense_matrices
from wordkin.exchange.imports.opening import open_thesaurus
from wordkin.pipeline.build import build
from wordkin.space.reduction import Svd
from wordkin.thesaurus.thesaurus import Thesaurus

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError:
    raise ImportError(
        "TextVectorizer needs the `sklearn` extra: pip install scikit-learn"
    ) from None

_LONGEST_TERM = 4  # words


class TextVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn each text into the weighted sum of its words' vectors, scaled to length 1.

    Rare words weigh more. Words are found in any form that the corpus had, and a text with no
    known word gets zeros. Each part of speech has columns of its own, as it has a space of its own.

    Args:
        thesaurus: A build folder, a file of vectors or a `Thesaurus`. Without one, `fit` learns
            the vectors from its own texts, with the last four options.
        dimensions: The most columns for each part of speech, unless its vectors are dense already.
        contexts: As in `build`. Wide contexts tell topics apart, and narrow ones kinds of word.
        weighting: As in `build`.
        min_count: Only words seen so often get a vector.
        lang: The texts' language.

    Example:
        >>> from sklearn.linear_model import LogisticRegression
        >>> from sklearn.pipeline import make_pipeline
        >>> model = make_pipeline(wk.TextVectorizer("my-thesaurus"), LogisticRegression())
        >>> model.fit(["a truck", "the broth"], ["travel", "food"]).predict(["Vans"]).tolist()
        ['travel']
    """

    def __init__(
        self,
        thesaurus: Thesaurus | str | PathLike[str] | None = None,
        *,
        dimensions: int = 100,
        contexts: str = "window(size=10)",
        weighting: str = "ppmi",
        min_count: int = 2,
        lang: str = "en",
    ) -> None:
        self.thesaurus = thesaurus
        self.dimensions = dimensions
        self.contexts = contexts
        self.weighting = weighting
        self.min_count = min_count
        self.lang = lang

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn or load the words' vectors. The fitted transformer needs no build folder.

        Args:
            X: The texts.
            y: Ignored.

        Returns:
            This transformer.

        Example:
            >>> "kettles" in wk.TextVectorizer("my-thesaurus").fit(["Any text."]).vocabulary_
            True
        """
        refusal = f"dimensions cannot be {self.dimensions!r}"
        svd = Svd(dimensions=converted(str(self.dimensions), Positive, refusal))
        thesaurus = self._thesaurus(_texts(X))
        if not thesaurus.space:
            raise OptionError(
                "This thesaurus has only lists of neighbors. Give a build or vectors."
            )
        parts = thesaurus.space.parts
        matrices = map(_unit_rows, dense_matrices(parts.values(), svd))
        self.vectors_ = dict(zip(parts, matrices, strict=True))
        counts = thesaurus.words["count"].to_numpy() + 1.0
        self.weights_ = np.log(1 + counts.sum() / counts)
        self.vocabulary_ = _vocabulary(thesaurus)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> NDArray[np.float32]:
        """Fit, and transform the same texts, which are read only once.

        Args:
            X: The texts.
            y: Ignored.

        Returns:
            A row for each text.

        Example:
            >>> wk.TextVectorizer("my-thesaurus", dimensions=2).fit_transform(["Soup."]).shape
            (1, 6)
        """
        texts = _texts(X)
        return self.fit(texts).transform(texts)

    def transform(self, X: Iterable[str]) -> NDArray[np.float32]:
        """Turn texts into vectors.

        Args:
            X: The texts.

        Returns:
            A row for each text.

        Example:
            >>> vectorizer = wk.TextVectorizer("my-thesaurus").fit(["Any text."])
            >>> car, van, soup = vectorizer.transform(["Cars.", "A van.", "Soup."])
            >>> bool(car @ van > car @ soup)
            True
        """
        check_is_fitted(self)
        texts = _texts(X)
        found = _phrases(texts).with_columns(
            row=pl.col("phrase").replace_strict(self.vocabulary_, default=None)
        )
        text, row = found.drop_nulls("row").select("text", "row").to_numpy().T
        counts = sparse.csr_array(
            (np.ones(len(row)), (text, row)), (len(texts), len(self.weights_))
        )
        # A word counts for less each time that a text repeats it.
        counts.data = (1 + np.log(counts.data)) * self.weights_[counts.indices]
        blocks, start = [], 0
        for vectors in self.vectors_.values():
            blocks.append(counts[:, start : start + len(vectors)].astype(np.float32) @ vectors)
            start += len(vectors)
        return _unit_rows(np.hstack(blocks))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Name the columns by their part of speech and number.

        Args:
            input_features: Ignored, as texts have no columns.

        Returns:
            A name for each column.

        Example:
            >>> wk.TextVectorizer("my-thesaurus").fit(["Any text."]).get_feature_names_out()[0]
            'adj0'
        """
        check_is_fitted(self)
        widths = {tag.lower(): vectors.shape[1] for tag, vectors in self.vectors_.items()}
        return np.array([f"{tag}{n}" for tag in widths for n in range(widths[tag])], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _thesaurus(self, texts: pl.Series) -> Thesaurus:
        if isinstance(self.thesaurus, Thesaurus):
            return self.thesaurus
        if self.thesaurus is not None:
            return open_thesaurus(self.thesaurus)
        return build(
            texts=texts.to_list(),
            lang=self.lang,
            recipe="plain",
            contexts=self.contexts,
            weighting=self.weighting,
            min_count=self.min_count,
            k=1,
        )


def _texts(texts: Iterable[str]) -> pl.Series:
    check_not_forked()
    is_list = isinstance(texts, Iterable) and not isinstance(texts, str)
    listed = list(texts) if is_list and getattr(texts, "ndim", 1) == 1 else [None]
    if not all(isinstance(text, str) for text in listed):
        raise InputError("Give a list or one column of texts, each of them a string.")
    return pl.Series(list(map(str, listed)), dtype=pl.String)


def _tokens(texts: pl.Series) -> pl.Series:
    """Split texts and entries alike, so that they match whatever a tokenizer made of marks."""
    return normalized(texts).str.to_lowercase().str.extract_all(r"\w+")


def _phrases(texts: pl.Series) -> pl.DataFrame:
    """List every run of words that may be an entry, with the number of its text."""
    tokens = _tokens(texts).to_frame("phrase").with_row_index("text").explode("phrase")
    following = [pl.col("phrase").shift(-n) for n in range(_LONGEST_TERM)]
    return pl.concat(
        tokens.with_columns(pl.concat_str(following[: n + 1], separator=" ")).filter(
            pl.col("text") == pl.col("text").shift(-n)
        )
        for n in range(_LONGEST_TERM)
    )


def _vocabulary(thesaurus: Thesaurus) -> dict[str, int]:
    """Map each spelling to the row of its commonest entry."""
    entries = thesaurus.words.with_row_index("row")
    spellings = [entries.select("row", form="word", count=pl.lit(0, pl.Int64))]
    if thesaurus.corpus_words:
        forms = thesaurus.corpus_words.forms.collect().join(entries, on=["word", "pos"])
        spellings.append(forms.select("row", "form", pl.col("count").cast(pl.Int64)))
    table = pl.concat(spellings).sort("count", "row", descending=[False, True])
    return dict(zip(_tokens(table["form"]).list.join(" "), table["row"], strict=True))


def _unit_rows(matrix: NDArray[np.floating]) -> NDArray[np.float32]:
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    unit: NDArray[np.float32] = (matrix / np.where(lengths, lengths, 1)).astype(np.float32)
    return unit
