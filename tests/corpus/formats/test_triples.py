import pytest
from corpus.samples import counts, notes, write

import wordkin as wk


def read(folder, text, name="a.tsv", **options):
    found = counts(write(folder, name, text), format="triples", **options)
    return {(word, relation, context): n for (word, _, relation, context), n in found.items()}


@pytest.mark.parametrize(
    "text",
    [
        "a\tr\tx\t2\nb\tr\ty\t1\na\tr\tx\t1\n",
        "word\trelation\tcontext\tcount\na\tr\tx\t3\nword\trelation\tcontext\tcount\nb\tr\ty\t1",
        "Count\tContext\tWord\tRelation\tNote\n3\tx\ta\tr\tseen\n1\ty\tb\tr\t\n",
        "verb\tlink\tnoun\tfreq\na\tr\tx\t3\nb\tr\ty\t1\n",
        "a\tr\tx\na\tr\tx\nb\tr\ty\na\tr\tx\n",
        "      3 a\tr\tx\n      1 b\tr\ty\n",
        "      3 a r x\n      1 b r y\n",
        "3\ta\tr\tx\n1\tb\tr\ty\n",
        'Counts,,,\r\nword,relation,context,count\r\n"a","r","x",3.0\r\nb,r,y,1\r\n,,,\r\n',
        "sep=;\n;a;r;x;3,0\n;b;r;y;1\n",
        "a  r x 3e0 \n\nb r y 1\n",
    ],
)
def test_the_same_triples_however_they_are_written(tmp_path, text):
    expected = {("a", "r", "x"): 3, ("b", "r", "y"): 1}
    assert read(tmp_path, text) == read(tmp_path, text, "a.csv", shard_bytes=5) == expected


@pytest.mark.parametrize(
    ("text", "word", "context"),
    [
        ("drive car 2\n", "drive", "car"),  # minimantics and DISSECT
        ("drive#VB\tcar#NN#dobj\t2\n", "drive", "car#NN#dobj"),  # JoBimText
        ("drive dobj_car\ndrive dobj_car\n", "drive", "dobj_car"),  # word2vecf
        ("      2 1984 1985\n", "1984", "1985"),
    ],
)
def test_pairs(tmp_path, text, word, context):
    assert read(tmp_path, text) == {(word, "_", context): 2}


def test_odd_words_are_words(tmp_path):
    words = ["#", "<", "<3", '"', '""', "_", "null", "nan", "NA", "pick up", "a,b", "word"]
    expected = {(word, "r", word): 50000 for word in words}
    assert read(tmp_path, "".join(f"{w}\tr\t{w}\t50000\n" for w in words)) == expected
    quoted = ('"' + word.replace('"', '""') + '"' for word in words)
    assert read(tmp_path, "".join(f'{w},r,{w},"50,000"\n' for w in quoted)) == expected


@pytest.mark.parametrize("count", ["-1", "many", "1.5", "1.000", "nan", "inf", "", "9" * 30])
@pytest.mark.parametrize("line", [1, 3])
def test_a_bad_count_is_located_or_skipped(tmp_path, count, line):
    rows = ["a\tr\tx\t1"] * 2
    rows.insert(line - 1, f"b\tr\ty\t{count}")
    path = write(tmp_path, "a.triples", "\n".join(rows))
    with pytest.raises(wk.InputError, match=f"a.triples, line {line}: the count '{count}' is not"):
        counts(path)
    assert notes(path, skip_bad=True) == {"bad rows skipped": 1}


def test_other_columns_need_a_layout(tmp_path):
    text = "a\tx\tdoc1\t0:3\t4:5\n"
    with pytest.raises(wk.InputError, match="--layout"):
        read(tmp_path, text)
    assert read(tmp_path, text, layout="word,context,_,_,_") == {("a", "_", "x"): 1}


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
@pytest.mark.parametrize("row", ["a\tr\tx\t2\n", "drive car 2\n", "drive dobj_car\n"])
def test_counts_are_never_read_as_prose(tmp_path, name, row):
    with pytest.raises(wk.InputError, match=r"--format.* triples"):
        wk.read_corpus(write(tmp_path, name, row * 5))


@pytest.mark.parametrize("mark", "\t,; ")
def test_the_first_line_of_a_broken_word_is_no_title(tmp_path, mark):
    rows = '"ice\ncream"|r|x|3\nb|r|y|1\nc|r|y|1\nd|r|y|1\n'.replace("|", mark)
    with pytest.raises(wk.InputError, match="line 1: "):
        read(tmp_path, rows)


def test_the_summary_has_the_detected_settings(tmp_path):
    path = write(tmp_path, "a.triples", "Counts\n\na;x;3\nb;y;1\n")
    (chosen,) = wk.read_corpus(path).summary().choices["format"].values()
    assert all(part in chosen for part in ("word,context,count", "semicolon", "skip=2"))
