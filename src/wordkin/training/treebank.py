"""Reads treebanks for training: every word with its lemma, its tree and its fine tag."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wordkin.annotation.language import Language
from wordkin.annotation.tagger import FINE_TAGS
from wordkin.annotation.tokenizer import standard_spellings
from wordkin.core.errors import InputError
from wordkin.core.strings import encode
from wordkin.core.tokens import NONE, UPOS
from wordkin.corpus.file_set import FileSet
from wordkin.corpus.formats.conllu import Conllu
from wordkin.corpus.notes import Notes

# Where some treebanks show a compound's parts in its lemma, as in "staat_hervorming".
_BOUNDARY = r"\w[_#+=|]\p{L}"


def open_treebanks(paths: Sequence[str], skip_bad: bool = False) -> FileSet:
    return FileSet(paths, {"format": "conllu", "skip_bad": skip_bad})


def read_words(
    files: FileSet, notes: Notes, language: Language, skip_bad: bool = False
) -> pl.DataFrame:
    """Read a token table of plain strings, with xpos and feats. A missing lemma is `NONE`."""
    parts = []
    for piece in (piece for file in files.split(notes) for piece in file.pieces):
        table, _, more = Conllu().words([piece], skip_bad, "LEMMA", "XPOS", "FEATS")
        notes.update(more)
        form, lemma, xpos, feats = (
            table[name].cast(pl.String) for name in ("form", "LEMMA", "XPOS", "FEATS")
        )
        parts.append(
            table.drop("LEMMA", "XPOS", "FEATS").with_columns(
                form=language.spelled(standard_spellings(form)),
                lemma=language.spelled(standard_spellings(lemma.replace("", NONE))),
                surface=standard_spellings(table["surface"]),
                xpos=xpos,
                feats=feats,
            )
        )
    if not parts:
        raise InputError("These treebanks have no sentences.")
    return joined(parts)


def joined(parts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Put tables end to end, and number their sentences anew."""
    words = pl.concat(part.with_columns(part=i) for i, part in enumerate(parts))
    sentence = pl.struct("part", "sentence").rle_id().cast(pl.UInt32)
    return words.with_columns(sentence=sentence).drop("part")


def coded(words: pl.DataFrame) -> pl.DataFrame:
    """Code the strings as a token table does. A missing lemma is the form in lower case."""
    lemma = words["lemma"].zip_with(words["lemma"] != NONE, words["form"].str.to_lowercase())
    return words.with_columns(form=encode(words["form"]), lemma=encode(lemma))


def with_plain_lemmas(words: pl.DataFrame) -> pl.DataFrame:
    """Spell lemmas as words: without marks inside, or a particle that is a word of its own."""
    form, lemma = words["form"], words["lemma"]
    rows = (lemma.str.contains(_BOUNDARY) & ~form.str.contains("[_#+=|]")).arg_true()
    plain = pl.Series(map(_unmarked, form[rows], lemma[rows]), dtype=pl.String)
    lemma = lemma.clone().scatter(rows, plain)

    particles = words.with_row_index().filter(relation="compound:prt")
    verbs = particles["index"] + particles["head"]
    particle, whole = particles["form"].str.to_lowercase(), lemma.gather(verbs)
    lower = form.gather(verbs).str.to_lowercase()
    apart = (lower.str.strip_prefix(particle) == lower) & (whole != particle)
    verb = whole.str.strip_prefix(particle).zip_with(apart, whole)
    return words.with_columns(lemma=lemma.scatter(verbs, verb))


def _unmarked(form: str, lemma: str) -> str:
    """Join a compound's parts as its form does: "staat_hervorming" is "staatshervorming"."""
    *firsts, last = lemma.translate(str.maketrans("#+=|", "____")).split("_")
    lower, start = form.lower(), "".join(firsts)
    # The last part begins where most of it is found, after the others and any linking letters.
    for size in range(len(last), 0, -1):
        at = lower.find(last[:size].lower(), max(len(start) - 2, 1), len(start) + size + 4)
        if at > 0 and lower[0] == start[:1].lower() and lower[len(start) : at] != "ge":
            return start[0] + lower[1:at] + last
    return start + last


def with_hyphenated_whole(words: pl.DataFrame) -> pl.DataFrame:
    """Join the words that a treebank splits at a hyphen, as our tokenizer does not."""
    form, glued = words["form"], ~words["space"]
    wordlike = form.str.contains(r"^\w")
    hyphen = (form == "-") & glued & (glued & wordlike).shift(1) & wordlike.shift(-1)
    hyphen = (hyphen & (words["sentence"].shift(1) == words["sentence"].shift(-1))).fill_null(False)
    group = np.cumsum(~(hyphen | hyphen.shift(1, fill_value=False)).to_numpy()) - 1
    above = group[np.arange(len(group)) + words["head"].to_numpy()]
    words = words.with_columns(group=group, head=(above - group).astype(np.int32))
    several = pl.Series(np.bincount(group)[group] > 1)
    # The part whose head lies outside the word speaks for it.
    speaker = ((pl.col("head") != 0).cast(pl.Int8) + (pl.col("upos") != "PUNCT")).arg_max()
    upos, relation = pl.col("upos"), pl.col("relation")
    nouns_only = upos.is_in(["NOUN", "PUNCT"]).all()
    attributive = relation.is_in(["amod", "compound"]).get(speaker) & ~nouns_only
    modifies = attributive & (upos.get(speaker) != "PROPN")
    whole = (
        words.filter(several)
        .group_by("group")
        .agg(
            pl.exclude("form", "space").get(speaker),
            pl.col("form").str.join(""),
            pl.col("space").last(),
            modifies=modifies,
        )
        .with_columns(
            upos=pl.when("modifies").then(pl.lit("ADJ", UPOS)).otherwise("upos"), lemma=pl.lit(NONE)
        )
    )
    parts = [words.filter(~several), whole.select(words.columns)]
    return pl.concat(parts).sort("group").drop("group")


def with_flat_names(words: pl.DataFrame) -> pl.DataFrame:
    """Hang all the words of a name from its first, where a treebank makes some of them compounds.

    Counting joins a name either way, and a rule could not tell which way a name is annotated.
    """
    rows, name = np.arange(words.height), (words["upos"] == "PROPN").to_numpy()
    head, relation = rows + words["head"].to_numpy(), words["relation"]
    run = np.cumsum(~(name & np.roll(name, 1)))
    part = name & relation.is_in(["flat", "compound"]).to_numpy() & (run[head] == run)
    owner = np.where(part, head, rows)
    for _ in range(3):
        owner = owner[owner]
    first = rows.copy()
    np.minimum.at(first, owner, rows)
    first = first[owner]
    head = np.where(first == rows, first[head[owner]], first)
    relation = relation.gather(owner).scatter(np.flatnonzero(first != rows), "flat")
    return words.with_columns(head=(head - rows).astype(np.int32), relation=relation)


def with_fine_tags(words: pl.DataFrame, width: int) -> pl.DataFrame:
    """Add `tag`, one of the first `width` of `FINE_TAGS`, from the features and the trees."""
    row = pl.int_range(pl.len())

    def above(value: pl.Expr) -> pl.Expr:
        return value.gather(row + pl.col("head"))

    def has(feature: str) -> pl.Expr:
        return pl.col("feats").str.contains(feature)

    upos, relation, head = pl.col("upos"), pl.col("relation"), pl.col("head")
    heads = words.select(row + head).to_series()
    clause = upos.is_in(["VERB", "AUX"]) | row.is_in(
        heads.filter(words["relation"] == "cop").implode()
    )
    # Parsers differ on which conjunct a conjunction hangs from, so look at the one that follows.
    conjunct = pl.when(relation == "conj").then(row).backward_fill().fill_null(0)
    previous = row - 1 - (upos.shift(1) == "PUNCT").fill_null(False).cast(pl.Int64)
    ends_conjunct = (relation == "conj").gather(previous.clip(0))
    ends_conjunct |= previous == (row + head).gather(conjunct)
    subtypes = {
        "VERB.Mod": (relation == "amod") & (head > 0),
        "VERB.Ger": has("VerbForm=Ger") | (has("VerbForm=Part") & has("Tense=Pres")),
        "VERB.Part": has("VerbForm=Part"),
        "VERB.Inf": has("VerbForm=Inf"),
        "VERB.Fin": pl.lit(True),
        "AUX.Fin": ~has("VerbForm=(Ger|Part|Inf)"),
        "ADP.Prt": relation == "compound:prt",
        "ADP.Noun": (relation == "case") & (above(relation) == "nmod"),
        "PRON.Poss": has("Poss=Yes"),
        "PRON.Rel": has("PronType=[^|]*Rel"),
        "CCONJ.Clause": clause.gather(conjunct),
        "CCONJ.Near": ends_conjunct,
        "ADV.Mod": (head == 1) & above(upos).is_in(["ADJ", "ADV", "NUM"]),
        "PART.Poss": relation == "case",
        "ADJ.Mod": relation == "amod",
    }
    for name in FINE_TAGS:
        if (case := name.partition(".")[2]) in ("Nom", "Acc", "Gen", "Dat", "Ins"):
            subtypes[name] = has(f"Case={case}")
    before_noun = (head > 0) & relation.is_in(["compound", "nmod", "nmod:poss"])
    subtypes |= {"NOUN.Mod": before_noun, "PROPN.Mod": before_noun}
    choices = [
        pl.when((upos == name.split(".")[0]) & holds).then(FINE_TAGS.index(name))
        for name, holds in subtypes.items()
        if name in FINE_TAGS[:width]
    ]
    return words.with_columns(tag=pl.coalesce(*choices, upos.to_physical()).cast(pl.UInt8))
