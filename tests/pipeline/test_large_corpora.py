"""The steps that only a large corpus takes, here taken by a small one."""

from corpora import write_prose
from polars.testing import assert_frame_equal

import wordkin as wk
from wordkin.core import sums
from wordkin.counting import merge
from wordkin.relations import survey
from wordkin.similarity import reranking, term_lists, tiles, top_k
from wordkin.terminology import discovery

LIMITS = [
    (sums, "_WAITING", 0),
    (merge, "FAN_IN", 3),
    (merge, "RANGE_PAIRS", 1024),
    (discovery, "_FAN_IN", 2),
    (discovery, "_RANGE_CANDIDATES", 200),
    (tiles, "TILE", 32),
    (top_k, "_SORTED_AT_ONCE", 700),
    (term_lists, "_PAIRS_AT_ONCE", 1600),
    (reranking, "_PAIRS_PER_TASK", 2000),
    (survey, "_PAIRS_PER_TASK", 200),
]


def test_a_default_build_is_the_same_in_many_rounds_as_in_one(tmp_path, monkeypatch):
    texts = write_prose(tmp_path, files=6)
    for number, file in enumerate(sorted(texts.iterdir())):
        with file.open("a", encoding="utf-8") as text:
            text.write(
                f"\n\nWe like the wind farm (WF) in {'colour' if number % 2 else 'color'}." * 6
            )
    whole = wk.build(texts)
    for limit in LIMITS:
        monkeypatch.setattr(*limit)
    in_rounds = wk.build(texts, shard_bytes=8000)
    assert_frame_equal(in_rounds.to_frame(), whole.to_frame())
    pairs = [t.relations().to_frame().drop("sentence", "document") for t in (in_rounds, whole)]
    assert {"abbreviation", "variant"} < set(pairs[1]["kind"])
    assert_frame_equal(*pairs)
