"""The sentences that each word is in, from which the passages that two words share are counted."""

import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, run_edges, sorted_distinct
from wordkin.core.executor import Executor
from wordkin.core.files import load_arrays, save_arrays
from wordkin.core.store import Store, part_name
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.counting.passes import map_words
from wordkin.counting.words import Words
from wordkin.terminology.terms import Terms

# A document is cut into sections of so many sentences, which are the bits of one number.
SECTION = 64
# Of a larger corpus only a sample of the sections is read, which bounds the memory.
MOST_TOKENS = 50_000_000
_BYTES_PER_TOKEN = 4


def find_occurrences(
    corpus: Corpus,
    tokens: int,
    terms: Terms,
    executor: Executor,
    words: pl.DataFrame,
    held: int = 0,
    store: Store | None = None,
) -> sparse.csr_array:
    """Make a matrix of `words` by the sections of a corpus of so many `tokens`.

    Bit i of a value is set if the word is in that section's sentence i. The sections do not depend
    on shards or on the order of files, though their numbers do. `held` is the memory in use.
    """
    task = partial(_sentences, words.select("word", "pos").with_row_index("row"))
    held += _BYTES_PER_TOKEN * min(tokens, MOST_TOKENS)
    shards = map_words(task, corpus, terms, executor, "Finding passages", store, held)
    pieces, numbers = zip(*_by_section(shards, tokens), strict=True)
    stacked, sections = sparse.vstack(pieces, "csr"), np.concatenate(numbers)
    del pieces
    # A section that two shards share has other bits in each, so adding them unites them.
    starts = run_edges(sections)
    cells = stacked.data, stacked.indices, stacked.indptr[starts]
    found = sparse.csc_array(cells, (words.height, len(starts) - 1)).tocsr()
    found.sum_duplicates()
    return found


def stored_occurrences(
    corpus: Corpus,
    tokens: int,
    terms: Terms,
    store: Store,
    executor: Executor,
    words: pl.DataFrame,
    held: int,
) -> sparse.csr_array:
    """Do as `find_occurrences`, but only once in a build, as ranking and relating both need it."""

    def save(folder: Path) -> None:
        found = find_occurrences(corpus, tokens, terms, executor, words, held, store)
        save_arrays(
            folder,
            bits=found.data,
            sections=found.indices,
            offsets=found.indptr,
            shape=np.array(found.shape),
        )

    keys = [source.key for source in shard_sources(corpus)]
    rows = words.select("word", "pos").hash_rows().to_numpy().tobytes()
    folder = store.get_or_create(
        part_name("passages", keys, terms.key, rows), save, intermediate=True
    )
    *cells, shape = load_arrays(folder, "bits", "sections", "offsets", "shape")
    return sparse.csr_array(tuple(cells), tuple(shape))


def _sentences(wanted: pl.DataFrame, words: Words) -> tuple[sparse.csr_array, pl.DataFrame]:
    """Give a shard's sentences by words, and its documents' names and numbers of sentences."""
    shard, sentences = words.shard, words.shard.tokens.sentence_documents
    found = words.vocabulary.join(wanted, ["word", "pos"], "left", maintain_order="left")
    row_of = np.append(found["row"].cast(pl.Int32).fill_null(-1).to_numpy(), -1)
    rows = row_of[np.append(words.word, words.terms.word)]
    sentence = np.append(words.sentence, words.sentence[words.terms.head])
    used = np.flatnonzero(rows >= 0)
    cells = np.ones(len(used), np.bool_), (sentence[used].astype(np.int32), rows[used])
    sizes = np.bincount(sentences, None, shard.documents.height)
    documents = shard.documents.select("name", sentences=pl.Series(sizes)).filter(sizes > 0)
    return sparse.csr_array(cells, (len(sentences), wanted.height)), documents


def _by_section(
    shards: Iterable[tuple[sparse.csr_array, pl.DataFrame]], tokens: int
) -> Iterator[tuple[sparse.csr_array, Array]]:
    """Yield each shard's sections by words, and their numbers. A document may span shards."""
    last_name, last_place, last_section = None, -1, -1
    for matrix, documents in shards:
        names, sizes = documents["name"], documents["sentences"].to_numpy()
        if names.is_empty():
            continue
        document = np.repeat(np.arange(len(sizes)), sizes)
        place = np.arange(len(document)) - (np.cumsum(sizes) - sizes)[document]
        place[: sizes[0]] += last_place + 1 if names[0] == last_name else 0
        section = last_section + np.cumsum(place % SECTION == 0)
        last_name, last_place, last_section = names[-1], place[-1], section[-1]
        kept = np.arange(len(place))
        if tokens > MOST_TOKENS:
            digests = np.fromiter(map(zlib.crc32, names.cast(pl.Binary).to_list()), np.int64)
            # Steps of the golden ratio spread a long document's sections evenly.
            lots = (digests[document] + place // SECTION * 0x9E3779B9) % 2**32
            kept = np.flatnonzero(lots < 2**32 * MOST_TOKENS / tokens)
        sections = sorted_distinct(section[kept])
        bits = np.uint64(1) << (place[kept] % SECTION).astype(np.uint64)
        places = np.array([np.searchsorted(sections, section[kept]), kept], np.int32)
        yield sparse.csr_array((bits, places), (len(sections), len(place))) @ matrix, sections
