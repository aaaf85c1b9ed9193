import pytest
from corpus.samples import column, sentences, write

import wordkin as wk


def test_a_page_gives_its_running_text(tmp_path):
    page = """<!DOCTYPE html><html><head><title>Pets</title><meta name="date" content="2001-05-01">
    <style>p {}</style><body><nav>Home</nav><header>Site</header><h1>On dogs</h1>
    <p>Dogs <b>b</b>ark &amp; bite<!-- no --><script>if (a<b) x</script>
    <p>Caf&eacute;s<br>open<ul><li>One<li>Two</ul><p hidden>No</p><footer>Legal</footer>"""
    corpus = wk.read_corpus(write(tmp_path, "a.html", page), parser="none")
    assert " ".join(column(corpus)) == "On dogs Dogs bark & bite Cafés open One Two"
    assert sentences(corpus)[:2] == ["On dogs", "Dogs bark & bite"]
    assert corpus.documents().select("title", "year").rows() == [("Pets", "2001")]


def test_tei_gives_each_text_without_its_apparatus(tmp_path):
    def tei(year, body):
        return f"""<TEI><teiHeader><titleStmt><title>A <hi>tale</hi></title><title>No</title>
        <author>Ann</author></titleStmt><publicationStmt><date>1700</date></publicationStmt>
        <sourceDesc><date when="2019"/><date>c. {year}</date></sourceDesc></teiHeader>
        <text><body>{body}</body></text></TEI>"""

    first = """<p>A <choice><sic>dgo</sic><corr>dog</corr></choice><note>No.</note> bar-
      <lb break="no"/>ked<lb/>today</p>"""
    texts = tei(1850, first) + tei(1950, "<s><w>Cats</w><w>sleep</w></s>")
    text = f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">{texts}</teiCorpus>'
    corpus = wk.read_corpus(write(tmp_path, "a.xml", text), parser="none")
    assert sentences(corpus) == ["A dog barked today", "Cats sleep"]
    assert corpus.documents().select("title", "author", "year").rows() == [
        ("A tale", "Ann", "1850"),
        ("A tale", "Ann", "1950"),
    ]


def test_a_declared_encoding_is_used(tmp_path):
    text = '<?xml version="1.0" encoding="ISO-8859-2"?>\n<TEI><p>Łódź</p></TEI>'
    assert column(write(tmp_path, "a.xml", text.encode("iso-8859-2")), parser="none") == ["Łódź"]


def test_other_xml_is_read_only_on_request(tmp_path):
    path = write(tmp_path, "a.xml", "<news><p>Dogs bark</p></news>")
    with pytest.raises(wk.InputError, match="--format tei"):
        wk.read_corpus(path)
    assert column(path, format="tei") == ["Dogs", "bark"]


def test_entities_and_depth_are_bounded_and_no_other_file_is_read(tmp_path):
    other = write(tmp_path, "other.ent", "secret")
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for text in (
        f'<!DOCTYPE TEI [<!ENTITY e0 "laugh ">{nested}]><TEI>&e9;</TEI>',
        f'<!DOCTYPE TEI [<!ENTITY e SYSTEM "{other.as_uri()}">]><TEI>&e;</TEI>',
        f"<TEI>{'<hi>' * 300}deep{'</hi>' * 300}</TEI>",
        "<TEI><p>Cut short",
    ):
        with pytest.raises(wk.InputError, match=r"a\.tei"):
            column(write(tmp_path, "a.tei", text), parser="none")
    own = '<!DOCTYPE TEI [<!ENTITY e "dogs">]><TEI>&e;</TEI>'
    assert column(write(tmp_path, "a.xml", own), parser="none") == ["dogs"]


def test_an_article_keeps_its_headline_and_loses_its_note_marks(tmp_path):
    page = """<body><header>Site</header><div id="cookie-notice">Accept all</div><article><header>
    <h1>Bees</h1></header><p>Hives<sup>12</sup> held honey<sup><a href="#n">[a]</a></sup> in the
    19<sup>th</sup> century</p><pre><code>f(x)</code></pre><p role="navigation">Up</p></article>"""
    assert sentences(write(tmp_path, "a.html", page), parser="none") == [
        "Bees",
        "Hives held honey in the 19th century",
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a car-<lb/>\n  penter", "a carpenter"),
        ("a car¬<lb/>\n<pb/><fw>7</fw><lb/>penter", "a carpenter"),
        ("a car<g ref='char:EOLhyphen'>∣</g>penter", "a carpenter"),
        ("a car<choice>\n <sic>q</sic>\n <corr>p</corr>\n</choice>enter", "a carpenter"),
        ("a car<subst> <del>q</del> <add>p</add> </subst>enter", "a carpenter"),
        ("a <choice><unclear>cart</unclear><unclear>card</unclear></choice>", "a cart"),
        ("a car<gap extent='1 letter'><desc>•</desc></gap>enter came", "a … came"),
        ("a cart<gap unit='word'/>came", "a cart came"),
        ("a cart<note>No<lb break='no'/></note> came", "a cart came"),
    ],
)
def test_tei_keeps_words_whole(tmp_path, body, expected):
    path = write(tmp_path, "a.tei", f"<TEI><text><p>{body}</p></text></TEI>")
    assert " ".join(column(path)) == expected


def test_html_in_a_cell_gives_its_text(tmp_path):
    cells = ["Good tea<br /><br />Bad <span style='x'>cup</span>s", "Is a <b or c> d", "</p>"]
    corpus = wk.read_corpus(write(tmp_path, "a.csv", "\n".join(["text", *cells])), parser="none")
    assert sentences(corpus) == ["Good tea", "Bad cups", "Is a < b or c > d"]
    assert corpus.summary().notes == {"cells read as HTML": 2}
