"""Other parsers' documents as token tables, and the running of those parsers: spaCy and Stanza."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from wordkin.annotation.dictionary import guess_lemmas, has_dictionary
from wordkin.annotation.foreign_tags import universal_tag
from wordkin.annotation.language import Language, language
from wordkin.annotation.schemes import to_universal, unknown_labels
from wordkin.annotation.tiger import from_tiger, is_tiger
from wordkin.annotation.tokenizer import standard_spellings
from wordkin.core.errors import OptionError
from wordkin.core.files import files_in, fingerprint
from wordkin.core.strings import encode, map_distinct, normalize
from wordkin.core.tokens import COLUMNS, NONE, TAGS, UPOS

# A passage ends at a blank line, or where a line ends with its sentence.
_PASSAGE_END = re.compile(r'\n\s*\n|(?<=[.!?"”])\s*\n')
_BOUNDED = re.compile(r".{1,20000}\Z|.{1,20000}[.!?] |.{1,20000} |.{1,20000}")
_SCHEMA: dict[str, Any] = {
    **dict.fromkeys(("form", "lemma", "upos", "relation", "surface"), pl.String),
    **{"head": pl.Int32, "opens": pl.Boolean, "space": pl.Boolean, "document": pl.UInt32},
}


def scheme_problem(labels: Mapping[str, int]) -> str:
    """Say why trees with these counts of spaCy's labels cannot be used, if they cannot."""
    unknown = "" if is_tiger(labels) else unknown_labels({k: n for k, n in labels.items() if k})
    return unknown and f"their labels ({unknown}) are in an unknown scheme"


def from_spacy(
    docs: Iterable[Any],
    documents: Sequence[int] | None = None,
    *,
    trees: bool = True,
    lemmas_of: Language | None = None,
) -> pl.DataFrame:
    """The token table of spaCy ``Doc``s, which are numbered from 0 unless `documents` says.

    A missing lemma is the form, or else is taken from the dictionary of the language `lemmas_of`.
    """
    attributes = ["ORTH", "LEMMA", "POS", "DEP", "TAG", "HEAD", "SENT_START", "SPACY"]
    arrays = [np.empty((0, len(attributes)), np.uint64)]
    strings: dict[int, str] = {}
    for doc in docs:
        arrays.append(doc.to_array(attributes))
        arrays[-1][:1, 6] = 1
        strings |= {key: doc.vocab.strings[key] for key in np.unique(arrays[-1][:, :5]).tolist()}
    rows, sizes = np.concatenate(arrays), [len(array) for array in arrays[1:]]
    words = {
        name: pl.Series(rows[:, i]).replace_strict(strings, return_dtype=pl.String).cast(pl.String)
        for i, name in enumerate(("form", "lemma", "upos", "relation", "tag"))
    }
    numbers = np.array(range(len(sizes)) if documents is None else documents, np.uint32)
    table = pl.DataFrame(words).with_columns(
        surface=pl.lit(None, pl.String),
        head=rows[:, 5].astype(np.int32),
        opens=rows[:, 6] == 1,
        space=rows[:, 7] == 1,
        document=np.repeat(numbers, sizes),
    )
    if not trees:
        table = table.with_columns(head=pl.lit(0, pl.Int32), relation=pl.lit(""))
    table = _without_blanks(_filled(table, lemmas_of))
    return _token_table(from_tiger(table) if is_tiger(table["relation"].unique()) else table)


def from_stanza(docs: Iterable[Any], documents: Sequence[int] | None = None) -> pl.DataFrame:
    """The token table of Stanza ``Document``s, numbered as in `from_spacy`."""
    rows = []
    for number, doc in enumerate(docs):
        document = number if documents is None else documents[number]
        for token in (token for sentence in doc.sentences for token in sentence.tokens):
            for i, word in enumerate(token.words):
                surface = None if len(token.words) == 1 else "" if i else token.text
                space = i == len(token.words) - 1 and token.spaces_after != ""
                head = word.head - word.id if word.head else 0
                labels = (word.text, word.lemma, word.upos, word.deprel)
                rows.append((*labels, surface, head, word.id == 1, space, document))
    return _token_table(pl.DataFrame(rows, _SCHEMA, orient="row"))


def _filled(words: pl.DataFrame, lemmas_of: Language | None) -> pl.DataFrame:
    """Make up for a pipeline that has only its treebank's own tags, or no lemmatiser."""
    upos, lemma = pl.col("upos"), pl.col("lemma")
    tags = {tag: universal_tag(tag) or NONE for tag in words.filter(upos="")["tag"].unique()}
    words = words.with_columns(
        pl.when(upos != "").then(upos).otherwise(pl.col("tag").replace(tags))
    )
    lacking = (lemma == "") & (upos != "PROPN")
    if (
        lemmas_of
        and has_dictionary(lemmas_of.code)
        and len(forms := words.filter(lacking)["form"].unique())
    ):
        found = pl.col("form").replace(forms, guess_lemmas(forms, lemmas_of))
        words = words.with_columns(lemma=pl.when(lacking).then(found).otherwise(lemma))
    return words.drop("tag")


def _without_blanks(words: pl.DataFrame) -> pl.DataFrame:
    """Drop spaCy's whitespace tokens. Their dependents hang from the root, or become it."""
    kept = words["form"].str.contains(r"\S").to_numpy()
    if kept.all():
        return words
    row, place = np.arange(len(kept)), np.cumsum(kept)
    above = row + words["head"].to_numpy()
    loose, sentence = pl.col("loose"), pl.col("sentence")
    claim = (pl.col("head") == 0).cast(pl.Int8) * 2 - loose
    to_root = (claim.arg_max().cast(pl.Int64) - pl.int_range(pl.len())).over(sentence)
    return (
        words.with_columns(
            sentence=pl.col("opens").cum_sum(),
            loose=pl.Series(~kept[above]) & (words["relation"] != ""),
            head=np.where(kept[above], place[above] - place, 0),
            space=words["space"].to_numpy() | np.append(~kept[1:], False),
        )
        .filter(kept)
        .with_columns(
            opens=sentence.is_first_distinct(),
            head=pl.when(loose).then(to_root).otherwise("head").cast(pl.Int32),
            relation=pl.when(loose).then(pl.lit("dep")).otherwise("relation"),
        )
    )


def _token_table(words: pl.DataFrame) -> pl.DataFrame:
    """Bring columns as in `_SCHEMA` to the table's contract. What a parser left out is blank."""
    form, lemma, upos, relation = map(pl.col, ("form", "lemma", "upos", "relation"))
    lemma = pl.when(lemma.str.contains(r"\S")).then(lemma).otherwise(form)
    parsed = relation.is_not_null() & (relation != "")
    words = words.with_columns(
        lemma=pl.when(upos == "PROPN").then(lemma).otherwise(lemma.str.to_lowercase()),
        upos=upos.replace_strict(TAGS, TAGS, default=NONE).cast(UPOS),
        relation=pl.when(parsed & (pl.col("head") == 0))
        .then(pl.lit("root"))
        .when(parsed)
        .then(relation)
        .otherwise(pl.lit(NONE)),
        sentence=(pl.col("opens").cum_sum() - 1).cast(pl.UInt32),
    )
    coded = [map_distinct(encode(words[name]), standard_spellings) for name in ("form", "lemma")]
    return to_universal(words.with_columns(*coded, encode(words["relation"]))).select(COLUMNS)


def passages(documents: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Texts short enough for a neural parser, each on one line, with their documents' numbers."""
    for number, document in enumerate(documents):
        for passage in _PASSAGE_END.split(normalize(document)):
            for text in _BOUNDED.findall(" ".join(passage.split())):
                yield text.strip(), number


def _installed_version(package: str) -> str:
    if not find_spec(package):
        raise OptionError(f"This parser needs the `{package}` extra: pip install {package}")
    return version(package)


class Spacy:
    """A spaCy pipeline, by its package's name or its folder."""

    def __init__(self, model: str) -> None:
        self.model = model
        library = _installed_version("spacy")
        try:
            self.fingerprint = fingerprint(library, model, version(model))
        except (PackageNotFoundError, ValueError):
            if not (Path(model) / "config.cfg").is_file():
                raise OptionError(
                    f"spaCy has no pipeline {model!r} here: python -m spacy download {model}"
                ) from None
            self.fingerprint = fingerprint(library, *map(Path.read_bytes, files_in(Path(model))))
            folder = Path(model)
        else:
            folder = Path(getattr(find_spec(model.replace("-", "_")), "origin", None) or "").parent
        # Judged by all the labels that it can give, so that every shard is treated alike.
        file = folder / "meta.json"
        meta = json.loads(file.read_bytes()) if file.is_file() else {}
        self.lang: str = meta.get("lang", "xx")
        parsers = (labels for labels in meta.get("labels", {}).values() if "ROOT" in labels)
        self.why_no_trees = scheme_problem(Counter(next(parsers, ())))

    def parse(self, texts: Sequence[str | Sequence[str]], documents: Sequence[int]) -> pl.DataFrame:
        """Parse passages, or sentences that are already split into words."""
        from spacy.tokens import Doc

        pipeline = _spacy_pipeline(self.model)

        def sentence(words: Sequence[str]) -> Doc:
            return Doc(pipeline.vocab, list(words), sent_starts=[not i for i in range(len(words))])

        inputs = (text if isinstance(text, str) else sentence(text) for text in texts)
        docs = pipeline.pipe(inputs, batch_size=64)
        return from_spacy(
            docs, documents, trees=not self.why_no_trees, lemmas_of=language(pipeline.lang)
        )


@cache
def _spacy_pipeline(model: str) -> Any:
    import spacy

    try:
        pipeline = spacy.load(model, exclude=["ner"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise OptionError(f"spaCy cannot load the pipeline {model!r}: {error}") from None
    assigned = (pipeline.get_pipe_meta(name).assigns for name in pipeline.pipe_names)
    if not any("token.is_sent_start" in attributes for attributes in assigned):
        pipeline.add_pipe("sentencizer")
    return pipeline


class Stanza:
    """Stanza's default pipeline for a language."""

    why_no_trees = ""  # its labels are always those of Universal Dependencies

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.fingerprint = fingerprint(_installed_version("stanza"), lang)

    def parse(self, texts: Sequence[str | Sequence[str]], documents: Sequence[int]) -> pl.DataFrame:
        """As for `Spacy`."""
        from stanza import Document

        if not texts:
            return from_stanza([])
        raw = isinstance(texts[0], str)

        def sentence(words: Sequence[str]) -> Any:
            fields = [{"id": i, "text": word} for i, word in enumerate(words, 1)]
            return Document([fields], text=" ".join(words))

        inputs = [Document([], text=text) if raw else sentence(text) for text in texts]
        return from_stanza(_stanza_pipeline(self.lang, not raw)(inputs), documents)


@cache
def _stanza_pipeline(lang: str, tokenized: bool) -> Any:
    import stanza

    try:
        return stanza.Pipeline(
            lang,
            processors="tokenize,pos,lemma,depparse",
            tokenize_pretokenized=tokenized,
            download_method=None,
            verbose=False,
        )
    except Exception as error:  # its errors share no narrower base
        raise OptionError(
            f"Stanza cannot load its models for {lang!r} ({error}). "
            f"""Fetch them with: python -c "import stanza; stanza.download('{lang}')\""""
        ) from None
