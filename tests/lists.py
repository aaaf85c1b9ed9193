"""Thesauri written out by hand."""

from dataclasses import replace

import msgspec
import numpy as np
import polars as pl

import wordkin as wk
from wordkin.core.store import Store
from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.relations import FORMS, RelationTable, form_key
from wordkin.thesaurus.thesaurus import Thesaurus


def thesaurus_of(lists, pos="NOUN", counts=None, is_distance=False):
    """From each word's neighbors: a string of words, best first, or a dict of their scores."""
    scored = {
        word: listed
        if isinstance(listed, dict)
        else {w: 1 / r for r, w in enumerate(listed.split(), 1)}
        for word, listed in lists.items()
    }
    counts = counts or {}
    words = list(dict.fromkeys([*scored, *(w for s in scored.values() for w in s), *counts]))
    rows = [scored.get(word, {}) for word in words]
    lists = Lists(
        pl.DataFrame({"word": words, "pos": pos, "count": [counts.get(w, 0) for w in words]}),
        np.cumsum([0, *map(len, rows)]),
        np.array([words.index(other) for row in rows for other in row], np.int32),
        np.array([score for row in rows for score in row.values()], np.float32),
        is_distance,
    )
    return Thesaurus(lists)


def joined(*thesauri):
    """Put together the thesauri of different parts of speech."""
    groups = [thesaurus.lists for thesaurus in thesauri]
    starts = np.cumsum([0, *map(len, groups)]).tolist()
    lists = Lists(
        pl.concat([group.words for group in groups]),
        np.cumsum(np.concatenate([[0], *(np.diff(group.offsets) for group in groups)])),
        np.concatenate([g.neighbors + row for g, row in zip(groups, starts, strict=False)]),
        np.concatenate([group.scores for group in groups]),
    )
    return Thesaurus(lists)


def with_relations(thesaurus, *rows, pos="NOUN"):
    """Give a thesaurus some relations, each as "word kind other confidence", with _ for a space."""
    entries, pairs = set(thesaurus.words["word"]), []
    for row in rows:
        word, kind, other, confidence = (cell.replace("_", " ") for cell in row.split())
        sides = {"word": word, "pos": pos, "other": other, "other_pos": pos}
        known = {"entry": word, "other_entry": other}
        about = {"kind": kind, "confidence": float(confidence), "count": 1, "reasons": "a reason"}
        about |= {"sentence": f"Both {word} and {other}.", "document": "one.txt"}
        pairs.append(sides | about | {key: w if w in entries else None for key, w in known.items()})
    sides = {pair[side] for pair in pairs for side in ("word", "other")} - entries
    forms = pl.DataFrame([(form_key(w), w, None) for w in sides], FORMS, orient="row")
    return replace(
        thesaurus, relation_table=RelationTable.of([pl.DataFrame(pairs)] * bool(pairs), [forms])
    )


def store_relations(folder, *rows):
    """Replace the relations of a build, so that a test does not depend on what the model finds."""
    build = wk.open_build(folder)
    Store(folder).put("relations-given", with_relations(build.thesaurus, *rows).relation_table.save)
    parts = build.manifest.parts | {"relations": "relations-given"}
    msgspec.structs.replace(build.manifest, parts=parts).write(folder)
    return folder


def lists_of(thesaurus):
    """Each (word, pos) that has neighbors, with their words in order."""
    lists = {}
    for word, pos, neighbor, *_ in thesaurus.to_frame().rows():
        lists.setdefault((word, pos), []).append(neighbor)
    return lists
