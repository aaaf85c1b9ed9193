"""`wk.train`: treebanks to a model's file, and a report on how well it does."""

from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from wordkin.annotation.dictionary import has_dictionary
from wordkin.annotation.grammar import read_grammar
from wordkin.annotation.language import language, language_code
from wordkin.annotation.model import Header, ModelFile
from wordkin.annotation.parsers import Parser
from wordkin.core.errors import InputError, OptionError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.core.tokens import NONE
from wordkin.corpus.corpus import Paths
from wordkin.corpus.notes import Notes
from wordkin.corpus.objects import as_paths
from wordkin.exchange.guard import check_target
from wordkin.exchange.output import open_output
from wordkin.training.accuracy import accuracy
from wordkin.training.endings import lacks_lemmas
from wordkin.training.learn import learn
from wordkin.training.treebank import open_treebanks, read_words, with_plain_lemmas

FEWEST, SMALL, MOST = 500, 20_000, 5_000_000  # words
MOST_HELD_OUT = 20_000  # words; otherwise a tenth


@dataclass(frozen=True)
class Training:
    """What `train` made, and how well it does.

    Attributes:
        model: The model's file.
        lang: Its language's code.
        sentences: How many it has learnt from.
        words: How many words those have.
        held_out: The words on which a model of the other sentences was measured.
        accuracy: In percent: upos, lemmas, word_f1, triple_precision and triple_recall. What the
            treebank does not annotate is None.
        rules: How many rules its grammar has.
        grammar: Their text, which ``rules(grammar=FILE)`` reads.
        notes: What the treebank lacks, and what was skipped.
    """

    model: str
    lang: str
    sentences: int
    words: int
    held_out: int
    accuracy: dict[str, float | None]
    rules: int
    grammar: str
    notes: list[str]

    def __repr__(self) -> str:
        return f"<Training of {self.model} on {self.words:,} words, with {self.rules} rules>"

    def to_frame(self) -> pl.DataFrame:
        """Give the accuracy as a data frame.

        Returns:
            A row for each metric, with its value in percent.

        Example:
            >>> wk.train("treebank.conllu", "eo.npz", lang="eo").to_frame().row(0)
            ('upos', 100.0)
        """
        schema = {"metric": pl.String, "value": pl.Float64}
        return pl.DataFrame(list(self.accuracy.items()), schema, orient="row")

    def to_dict(self) -> dict[str, Any]:
        """Give the report as ``--json`` prints it.

        Returns:
            The attributes, by name.

        Example:
            >>> wk.train("treebank.conllu", "eo.npz", lang="eo").to_dict()["lang"]
            'eo'
        """
        return asdict(self)


@checked
def train(
    treebanks: Paths,
    output: str | PathLike[str],
    *,
    lang: str,
    write_grammar: str | PathLike[str] | None = None,
    grammar: str | PathLike[str] | None = None,
    skip_bad: bool = False,
    threads: int | Executor | None = None,
) -> Training:
    """Learn a language from treebanks: how its words are split, and its tags, lemmas and syntax.

    A first model is measured on sentences that it has not seen. The one that is written has learnt
    from them all. The same treebanks give the same file.

    Args:
        treebanks: Universal Dependencies files in CoNLL-U, or folders or archives of them.
        output: The model's file, for ``parser="rules(model=FILE)"``.
        lang: The language's code or name.
        write_grammar: A file for a copy of the model's rules, to read and edit.
        grammar: A file of your own rules, for the model to hold in place of learnt ones.
        skip_bad: Skip and count faulty sentences and files.
        threads: How many threads to use, or an `Executor`. Two are enough.

    Returns:
        The model's size and accuracy, and its rules.

    Example:
        >>> wk.train("treebank.conllu", "eo.npz", lang="Esperanto").lang
        'eo'
    """
    code, notes = language_code(lang), Notes()
    paths, objects = as_paths(treebanks)
    if objects is not None:
        raise OptionError("Give the treebanks as files of CoNLL-U.")
    files = open_treebanks(paths, skip_bad)
    target, copy = Path(output), None if write_grammar is None else Path(write_grammar)
    inputs = [name for file in files.files for name in (file.name, file.identity)]
    inputs += [str(grammar)] if grammar else []
    _check_outputs(target, copy, inputs)
    rules = "\n".join([*read_grammar(Path(grammar)).text, ""]) if grammar else None
    words = with_plain_lemmas(_usable(read_words(files, notes, language(code), skip_bad), notes))
    held_out = _held_out(words)

    def learn_from(some: pl.DataFrame) -> tuple[ModelFile, Header]:
        model, header = learn(some.with_columns(pl.col("sentence").rle_id()), code, rules)
        return ModelFile(model.packed(header), target), header

    parts = [words.filter(~held_out), words]
    (trial, _), (file, header) = Executor.of(threads).map(learn_from, parts, "Training")
    figures = accuracy(Parser(code, trial), words.filter(held_out))
    with open_output(target) as draft:
        draft.write_bytes(file.data)
        if copy:
            with open_output(copy) as text:
                text.write_bytes(header.rules.encode())
    return Training(
        model=str(output),
        lang=code,
        sentences=words["sentence"].n_unique(),
        words=words.height,
        held_out=int(held_out.sum()),
        accuracy=figures,
        rules=len(read_grammar(target, header.rules).rules),
        grammar=header.rules,
        notes=_remarks(words, code, header, notes),
    )


def _check_outputs(model: Path, copy: Path | None, inputs: list[str]) -> None:
    if "-" in (str(model), str(copy)):
        raise OptionError("A model and its grammar are written to files. Name one in place of -.")
    check_target(model, inputs)
    if copy:
        check_target(copy, inputs)
        if copy.resolve() == model.resolve():
            raise OptionError(f"{copy} is the model's file. Write the grammar to another name.")
        if copy.is_file():  # it may have been edited
            raise OptionError(f"{copy} exists. Remove it, or write the grammar to another name.")


def _usable(words: pl.DataFrame, notes: Notes) -> pl.DataFrame:
    """Keep the sentences that are tagged throughout, and refuse too few words or too many."""
    tagged = words.filter((pl.col("upos") != NONE).all().over("sentence"))
    notes.count(
        "sentences without tags skipped",
        words["sentence"].n_unique() - tagged["sentence"].n_unique(),
    )
    if tagged.height < FEWEST or tagged["sentence"].n_unique() < 10:
        raise InputError(
            f"This treebank is too small: {tagged.height:,} of its words are in sentences with "
            f"parts of speech. Training needs {FEWEST} in ten sentences, and {SMALL:,} to do well."
        )
    if tagged.height > MOST:
        raise InputError(f"These treebanks have over {MOST:,} words. Train on fewer files.")
    return tagged.with_columns(pl.col("sentence").rle_id())


def _held_out(words: pl.DataFrame) -> pl.Series:
    """Mark runs of sentences throughout the treebank, since neighbors share their rare words."""
    every = max(10, words.height // MOST_HELD_OUT)
    run = max(1, words["sentence"].n_unique() // (every * 10))
    return words["sentence"] // run % every == every - 1


def _remarks(words: pl.DataFrame, lang: str, header: Header, notes: Notes) -> list[str]:
    remarks = [f"{count:,} {what}." for what, count in sorted(notes.counts.items())]
    remarks += [f"Skipped {name}: {reason}." for name, reason in sorted(notes.skipped.items())]
    if words.height < SMALL:
        remarks.append(
            f"This treebank is small: it has {words.height:,} words, and a model needs about "
            f"{SMALL:,} to do well. Add other treebanks of the language, if there are any."
        )
    if lacks_lemmas(words):
        lacking = (words["lemma"] == NONE).sum() / words.height
        source = "come from simplemma's dictionary" if has_dictionary(lang) else "be their forms"
        remarks.append(
            f"This treebank lacks lemmas: {lacking:.0%} of its words have none. "
            f"Most words' lemmas will {source}."
        )
    if not header.rules:
        remarks.append("This treebank has no trees, so the model has no rules of its own.")
    return remarks
