"""A small wordnet of our own, in each format, and NLTK's reading of it as the reference."""

import itertools
import shutil

import polars as pl
import pytest
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from wordkin.core.errors import InputError, OptionError
from wordkin.exchange.imports.opening import wordnet_thesaurus
from wordkin.exchange.wordnet.files import read_wordnet

# Each synset's lemmas and parents. "puppy" has two parents, and the verbs have two tops.
NOUNS = [
    ("thing", []), ("animal beast", [0]), ("mammal", [1]), ("canine", [2]), ("dog hound", [3]),
    ("pet", [1]), ("puppy", [4, 5]), ("cat", [2]), ("tool", [0]), ("jack dog", [8]),
    ("Hot_dog", [0]), ("goldfish", [5]),
]  # fmt: skip
VERBS = [("move", []), ("run", [0]), ("jog", [1]), ("walk", [0]), ("think", []), ("muse run", [4])]
PARTS = {"noun": ("n", NOUNS), "verb": ("v", VERBS), "adj": ("a", []), "adv": ("r", [])}
WIDTH = 200  # an offset is a position in the file


def words_of(synsets, pos):
    lemmas = sorted({lemma.lower() for text, _ in synsets for lemma in text.split()})
    return pl.DataFrame({"word": lemmas, "pos": pos, "count": 1})


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dict")
    files = {"lexnames": "00 noun.all 1\n", "index.sense": ""}
    for name, (letter, synsets) in PARTS.items():
        data, senses = "  1 WordNet 3.0 Copyright".ljust(WIDTH - 1) + "\n", {}
        for at, (text, parents) in enumerate(synsets, 1):
            lemmas = "".join(f"{lemma} 0 " for lemma in text.split())
            links = "".join(f"@ {(p + 1) * WIDTH:08} {letter} 0000 " for p in parents)
            head = f"{at * WIDTH:08} 00 {letter} {len(text.split()):02x}"
            line = f"{head} {lemmas}{len(parents):03} {links}| x"
            data += line.ljust(WIDTH - 1) + "\n"
            for lemma in text.lower().split():
                senses.setdefault(lemma, []).append(f"{at * WIDTH:08}")
        index = "".join(
            f"{w} {letter} {len(s)} 0 {len(s)} 0 {' '.join(s)}\n" for w, s in senses.items()
        )
        files |= {f"data.{name}": data, f"index.{name}": index, f"{name}.exc": ""}
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.fixture
def nltk(database, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(database)])
    monkeypatch.setattr(WordNetCorpusReader, "map_wn", lambda *_: None)
    return WordNetCorpusReader(str(database), None)


@pytest.mark.filterwarnings("ignore:The multilingual")
@pytest.mark.parametrize("measure", ["lch", "wup", "path"])
@pytest.mark.parametrize(
    ("pos", "letter", "synsets"), [("NOUN", *PARTS["noun"]), ("VERB", *PARTS["verb"])]
)
def test_measures_equal_nltk(database, nltk, measure, pos, letter, synsets):
    words = words_of(synsets, pos)
    thesaurus = wordnet_thesaurus(words, measure, pos=pos, file=database)
    for word in words["word"]:
        expected = {}
        for other in words["word"]:
            senses = itertools.product(nltk.synsets(word, letter), nltk.synsets(other, letter))
            scores = [
                getattr(x, f"{measure}_similarity")(y, simulate_root=False) or 0
                for pair in senses
                for x, y in (pair, pair[::-1])
            ]
            assert thesaurus.score(word, other) == pytest.approx(max(scores))
            if other != word and max(scores):
                expected[other] = max(scores)
        listed = [neighbor.word for neighbor in thesaurus.similar(word, k=99)]
        assert listed == sorted(expected, key=lambda other: -round(expected[other], 6))


def test_a_root_joins_the_taxonomies_and_k_cuts_the_lists(database):
    thesaurus = wordnet_thesaurus(words_of(VERBS, "VERB"), "path", file=database, root=True, k=2)
    assert thesaurus.score("walk", "think") == 1 / 4
    assert len(thesaurus.similar("walk", k=9)) == 2


def test_adjectives_are_refused():
    with pytest.raises(OptionError, match="Only nouns and verbs"):
        wordnet_thesaurus(words_of(VERBS, "ADJ"), pos="ADJ")


def test_the_shipped_verbs_have_the_usual_depth_and_survive_their_loop():
    words = pl.DataFrame(
        {"word": ["restrain", "inhibit", "buy", "purchase"], "pos": "VERB", "count": 1}
    )
    thesaurus = wordnet_thesaurus(words, "lch")
    assert thesaurus.score("buy", "purchase") == pytest.approx(3.258097)  # ln(2 · 13)
    assert thesaurus.score("restrain", "inhibit") > 0


def test_a_zip_and_wn_lmf_agree_with_the_folder(database, tmp_path):
    entries = "".join(
        f'<LexicalEntry id="e{at}{lemma}"><Lemma writtenForm="{lemma.replace("_", " ")}" '
        f'partOfSpeech="n"/><Sense id="s{at}{lemma}" synset="x{at}"/></LexicalEntry>'
        for at, (text, _) in enumerate(NOUNS)
        for lemma in text.split()
    )
    for at in range(len(NOUNS)):
        below = [child for child, (_, parents) in enumerate(NOUNS) if at in parents]
        links = "".join(f'<SynsetRelation relType="hyponym" target="x{child}"/>' for child in below)
        entries += f'<Synset id="x{at}" ili="" partOfSpeech="n">{links}</Synset>'
    lmf = tmp_path / "own.xml"
    text = f'<?xml version="1.0" encoding="UTF-8"?><LexicalResource><Lexicon>{entries}'
    lmf.write_text(f"{text}</Lexicon></LexicalResource>", encoding="utf-8")
    words = words_of(NOUNS, "NOUN")["word"]
    expected = read_wordnet(database).related(words, "NOUN").toarray()
    for file in (lmf, shutil.make_archive(tmp_path / "own", "zip", database)):
        assert (read_wordnet(file).related(words, "NOUN").toarray() == expected).all()


def test_a_multilingual_table_borrows_princetons_links(tmp_path):
    rows = "02084071-n\tpor:lemma\tcão\n02114100-n\tlemma\tlobo\n02958343-n\tlemma\tcarro\n"
    (tmp_path / "por.tab").write_text(f"# Own\tpor\n{rows}02958343-n\tpor:def\t0\tcão\n", "utf-8")
    related = read_wordnet(tmp_path / "por.tab").related(
        pl.Series(["cão", "lobo", "carro"]), "NOUN"
    )
    assert related.toarray()[0].tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("required", "dog", "entity"),
    [("omw-en", "de-02084071-n", "de-00001740-n"), ("oewn", "de-1", "de-02084071-n")],
)
def test_a_wordnet_that_requires_another_has_the_links_of_both(tmp_path, required, dog, entity):
    synsets = {"hund": (dog, "i46360"), "ding": (entity, "i35545"), "wuffi": ("de-own", "")}
    own = f'<SynsetRelation relType="hypernym" target="{dog}"/>'
    text = "".join(
        f'<LexicalEntry id="e{word}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
        f'<Sense id="s{word}" synset="{synset}"/></LexicalEntry>'
        f'<Synset id="{synset}" ili="{ili}" partOfSpeech="n">{"" if ili else own}</Synset>'
        for word, (synset, ili) in synsets.items()
    )
    text = f'<Lexicon><Requires id="{required}" version="1"/>{text}</Lexicon>'
    (tmp_path / "de.xml").write_text(f"<LexicalResource>{text}</LexicalResource>", "utf-8")
    net = read_wordnet(tmp_path / "de.xml")
    named = {lemma: synset for synset, lemma in net.senses.rows()}
    assert (named["hund"], named["ding"]) == ("02084071-n", "00001740-n")
    extra = set(net.links.rows()) ^ set(read_wordnet().links.rows())
    assert extra == {(named["wuffi"], named["hund"], "hypernym")}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("data.noun", "00000001 00 n 02 dog\n", "data.noun, line 1"),
        ("a.xml", "<LexicalResource>\n<Lexicon>\n</b>", "line 3: this is not well-formed"),
        ("a.xml", "<html/>", "no lemmas"),
        ("a.tab", "dog\tcat\n", "line 1: expected an Open Multilingual"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_wordnet(tmp_path if name == "data.noun" else tmp_path / name)
