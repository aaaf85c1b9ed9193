"""Gold standards for the kinds of pairs: a wordnet, or a person's own review."""

import zlib
from pathlib import Path

import polars as pl
from scipy import sparse

from wordkin.core.errors import InputError, OptionError
from wordkin.evaluation.gold.task import GOLDS, KindGold
from wordkin.exchange.wordnet.files import read_wordnet
from wordkin.exchange.wordnet.wordnet import HYPERNYM, LETTERS, WordNet
from wordkin.review.decisions import ACCEPT, ONE_WAY, Decision
from wordkin.review.review import Review
from wordkin.thesaurus.filters import word_key, word_keys
from wordkin.thesaurus.matching import Links
from wordkin.thesaurus.relations import CONVERSES, EQUIVALENTS
from wordkin.thesaurus.thesaurus import Thesaurus

EQUIVALENT = "equivalent"
# The kinds that are scored together. A `narrower` pair is turned round first.
GROUPS = dict.fromkeys(EQUIVALENTS, EQUIVALENT) | {
    kind: kind for kind in ("opposite", "broader", "sibling")
}
# A broader word may be so many links above the narrower.
_STEPS_UP = 4


@GOLDS.register("kinds")
def kinds(*, file: str = "", held_out: bool | None = None) -> KindGold:
    """The kinds of pairs, against WordNet 3.0 or a wordnet file.

    `held_out` keeps the words that the model never learnt from, and is the default for WordNet 3.0.
    """
    net, halved = read_wordnet(file), not file if held_out is None else held_out

    def judge(_: Thesaurus, pairs: pl.DataFrame) -> pl.Series:
        verdicts = pl.repeat(None, pairs.height, dtype=pl.Boolean, eager=True)
        pairs = pairs.with_row_index().filter(pl.col("pos") == pl.col("other_pos"))
        for (pos,), part in pairs.filter(pl.col("pos").is_in(list(LETTERS))).group_by("pos"):
            words = pl.concat([part["word"], part["other"]]).unique()
            if halved:
                words = words.filter(pl.Series([zlib.crc32(w.encode()) % 2 == 1 for w in words]))
            senses = net.senses_of(words, str(pos))
            rows = pl.DataFrame({"word": words}).with_row_index("a").filter(senses.sum(axis=1) > 0)
            part = part.join(rows, "word").join(rows.select(other="word", b="a"), "other")
            for (group,), some in part.group_by("group"):
                own, others = _reached(net, senses, str(group))
                shared = own[some["a"].to_numpy()].multiply(others[some["b"].to_numpy()])
                verdicts.scatter(some["index"], pl.Series(shared.sum(axis=1) > 0))
        return verdicts

    note = f"A pair is judged if the wordnet has both words{', and both are held out' * halved}."
    return KindGold(judge, (100, 500), f"{note} Wordnets lack many true pairs.")


def _reached(net: WordNet, senses: Links, group: str) -> tuple[Links, Links]:
    """Find the synsets that words reach as a pair's first side and as its second.

    The pair is of the group if the two sides reach one synset.
    """
    if group == EQUIVALENT:
        return senses, senses
    if group == "opposite":
        opposed = net.linked(pl.col("relation") == "antonym")
        return sparse.csr_array(senses @ (opposed + opposed.T)), senses
    up = net.linked(pl.col("relation") == HYPERNYM)
    above = sparse.csr_array(senses @ up)
    if group == "sibling":
        return above, above
    for _ in range(_STEPS_UP - 1):
        above = sparse.csr_array(above + above @ up)
    return above, senses


@GOLDS.register("review")
def review(*, file: str = "") -> KindGold:
    """The kinds of pairs, against the decisions in the build's review or in a review file."""
    if file and not Path(file).exists():
        raise InputError(f"The review file {file} does not exist.")

    def judge(thesaurus: Thesaurus, pairs: pl.DataFrame) -> pl.Series:
        path = file or thesaurus.origin.review
        if not (decisions := Review(path).decisions() if path else []):
            raise OptionError("The review has no decisions yet. To name another: review(FILE).")
        verdicts = {
            "\t".join(key): right for row in decisions for key, right in _verdicts(row).items()
        }
        key = word_keys(pairs["word"]) + "\t" + word_keys(pairs["other"]) + "\t" + pairs["group"]
        return key.replace_strict(verdicts, default=None, return_dtype=pl.Boolean)

    return KindGold(judge, (), "A pair is judged if the review decides it.")


def _verdicts(row: Decision) -> dict[tuple[str, str, str], bool]:
    """Judge each word, other and group that a decision bears on.

    A pair that is not accepted is no equivalent, nor of the kind that its row shows. It may be of
    another: opposites are rejected from synonym files.
    """
    there = word_key(row.word), word_key(row.neighbor)
    ways = [there, there[::-1]]
    group = GROUPS.get(row.kind, "broader" if row.kind in CONVERSES else EQUIVALENT)
    said = {"broader": ways[:1], "narrower": ways[1:]}.get(row.kind, ways)
    own = {(*way, group): row.decision == ACCEPT for way in said}
    wrong = set(GROUPS.values()) if row.decision == ACCEPT else {EQUIVALENT}
    verdicts = {(*way, each): False for way in ways for each in wrong}
    # A search for a word finds its narrower ones, so one-way is no verdict against that kind.
    return verdicts if row.decision == ONE_WAY else verdicts | own
