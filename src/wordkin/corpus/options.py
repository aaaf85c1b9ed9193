"""The options of reading a corpus."""

from typing import Annotated, Any, TypedDict

from wordkin.core.options import Help


def _all_of(conditions: list[str]) -> str:
    return " and ".join(f"({condition})" for condition in conditions)


Where = Annotated[
    str | None, Help('Keep documents by metadata, as in "year < 1900".', "EXPR", join=_all_of)
]


class FileOptions(TypedDict, total=False):
    """How texts become tokens. These cannot change a corpus that is already read."""

    texts: Annotated[Any, Help("The texts themselves, in place of inputs.", python_only=True)]
    format: Annotated[str | None, Help("The input's format, if its name does not say.")]
    encoding: Annotated[str | None, Help("The files' encoding. By default, it is detected.")]
    column: Annotated[str | None, Help("A table's column of text, by heading or number.")]
    layout: Annotated[
        str | None, Help("The columns of a vertical file or triples, such as word,tag,lemma.")
    ]
    lang: Annotated[
        str | None, Help("The text's language, such as es, German or en-mixed. The default is en.")
    ]
    parser: Annotated[str | None, Help("What tags and parses raw text. The default is rules.")]
    skip_bad: Annotated[bool, Help("Skip and count faulty sentences, rows and files.")]
    shard_bytes: Annotated[
        int | None, Help("The text in a shard. Less saves memory.", python_only=True)
    ]


class DocumentOptions(TypedDict, total=False):
    """Which documents to keep."""

    name_pattern: Annotated[
        str | None, Help('Metadata in the files\' names, as in "ENG{year}*_{author}".', "PATTERN")
    ]
    metadata: Annotated[Any, Help("A table of metadata, with a row for each file.", "FILE")]
    metadata_key: Annotated[
        str | None, Help("The column of --metadata that names the documents.", "COLUMN")
    ]
    where: Where
    drop_duplicates: Annotated[bool, Help("Keep one copy of repeated documents and paragraphs.")]


class ReadingOptions(FileOptions, DocumentOptions, total=False):
    """The options of `read_corpus`, and of every function and verb that reads a corpus."""
