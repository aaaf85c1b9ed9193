import pytest
import treebank

import wordkin as wk


@pytest.fixture(scope="session")
def parsed(tmp_path_factory):
    """A build of the random treebank, whose documents run over several shards each."""
    root = tmp_path_factory.mktemp("treebank")
    texts = treebank.write(root / "texts")
    corpus = wk.read_corpus(texts, metadata=root / "years.csv", shard_bytes=6000)
    options = {"contexts": "syntax", "rerank": "none", "min_count": 20}
    wk.build(corpus, root / "build", terms=["circuit breaker"], **options)
    build = wk.open_build(root / "build")
    assert len(build.manifest.corpus.shards) > len(treebank.YEARS)
    return build
