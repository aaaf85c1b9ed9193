"""Saying why a spelling has no entry, with no count that could be false.

Most functions take a form's uses: its rows in `CorpusWords.spellings` or `others`.
"""

from collections import Counter

import polars as pl

from wordkin.core.strings import fold
from wordkin.counting.corpus_words import FUNCTION_WORD, JOINED

_USES_SHOWN = 3


def why_missing(uses: pl.DataFrame, form: str, *, complete: bool) -> str:
    """Explain in a sentence or two why the uses of a typed form have no entry."""
    groups = _grouped(uses, form)
    if " " in form:
        # A phrase is counted only where it was joined: as a term, a phrasal verb or a name.
        if groups and (uses["pos"] != "PROPN").any():
            return f"It is {groups[0][0][1]}."
        as_name = f"As a name it is {groups[0][0][1]}. " if groups and not form.islower() else ""
        return f"{as_name}A phrase gets one through the build's --terms."
    if not complete:
        for tag, reason in uses.sort("count").drop_nulls().select("pos", "reason").tail(1).rows():
            return f"As {tag} it is {reason}."
        return "This build has no record of it." if uses.is_empty() else ""
    if uses.is_empty():
        return "Not in the corpus." if form.isalnum() else "Not in the corpus as one word."
    if not groups:
        return ""
    (use, reason), count = groups[0]
    if not (total := int(uses["count"].sum())):
        return f"It is {reason}."
    if count == total:
        return f"Seen {_times(total)}{use if 'form of' in use else ''}, {reason}."
    shown = (f"{_times(n)}{use}, {reason}" for (use, reason), n in groups[:_USES_SHOWN] if n)
    return f"Seen {_times(total)}: {'; '.join(shown)}."


def main_use(uses: pl.DataFrame, form: str) -> str:
    """Say so if most uses of a form that has an entry are not that entry's, or else nothing."""
    total = int(uses["count"].sum())
    for (use, reason), count in _grouped(uses, form)[:1]:
        if 2 * count > total and " " not in form:
            return f"{form!r} is seen {_times(total)}: {_times(count)}{use}, {reason}."
    return ""


def abbreviations_of(pairs: pl.DataFrame, sides: list[str]) -> tuple[str, list[str]]:
    """Say what some sides of relations abbreviate or are abbreviated as, and list those entries."""
    pairs = pairs.filter(kind="abbreviation").sort("count", descending=True, maintain_order=True)
    sentences, entries = [], []
    for side, other, entry, verb in (
        ("word", "other", "other_entry", "stands for"),
        ("other", "word", "entry", "is abbreviated as"),
    ):
        found = pairs.filter(pl.col(side).is_in(sides)).head(_USES_SHOWN)
        if not found.is_empty():
            sentences.append(f"It {verb} {' or '.join(map(repr, dict.fromkeys(found[other])))}.")
            entries += found[entry].drop_nulls().to_list()
    return " ".join(sentences), list(dict.fromkeys(entries))


def _grouped(uses: pl.DataFrame, form: str) -> list[tuple[tuple[str, str], int]]:
    """Count the uses without an entry by what they are and why, commonest first."""
    counts = Counter[tuple[str, str]]()
    for word, tag, reason, count in uses.select("word", "pos", "reason", "count").rows():
        use = f" as {tag}" if fold(word) == fold(form) else f" as a form of {word!r}"
        if reason:
            counts["" if reason in (FUNCTION_WORD, JOINED) else use, reason] += count
    return counts.most_common()


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
