import bz2
import json
from xml.sax.saxutils import escape

import pytest
from corpus.samples import sentences, write

import wordkin as wk

MILL = """{{Infobox|name=Mill}}
[[Datei:Mill|thumb|A [[wheel]] turns]]
A '''mill''' ({{IPA|mil}}) is a [[building]]<ref name=a/> that grinds [[cereal|grain]]s.<ref>''A
book</ref> It is {{convert|9|m|ft}} tall.<!-- Check. -->
== Parts ==
* a [http://example.org wheel]
* a stone
It turns.
{| class="wikitable"
| A cell
|}
[[Category:Mills]] [[de:Mühle]]
== References ==
* A book
"""


def page(title, *texts, more=""):
    revisions = "".join(
        f"<revision><id>9</id><timestamp>200{n}-01-02T03:04:05Z</timestamp>"
        f"<text>{escape(text)}</text></revision>"
        for n, text in enumerate(texts)
    )
    return f"<page><title>{title}</title><id>1</id>{more}{revisions}</page>"


DUMP = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><namespaces>'
    '<namespace key="6">Datei</namespace></namespaces></siteinfo>'
    + page("Mill", "An old revision.", MILL)
    + page("Mills", "#WEITERLEITUNG [[Mill]]", more='<redirect title="Mill"/>')
    + page("Talk:Mill", "I disagree.", more="<ns>1</ns>")
    + page("Boat", "A boat floats.", more="<ns>0</ns>")
    + "</mediawiki>"
)


@pytest.mark.parametrize("name", ["wiki.xml.bz2", "wiki.xml-p1p9.bz2"])
def test_a_dump_gives_the_prose_of_each_article(tmp_path, name):
    corpus = wk.read_corpus(write(tmp_path, name, bz2.compress(DUMP.encode())), parser="none")
    assert corpus.documents().select("title", "id", "year").rows() == [
        ("Boat", "1", "2000"),
        ("Mill", "1", "2001"),
    ]
    assert sentences(corpus.where("title = 'Mill'")) == [
        "A mill is a building that grinds grains .",
        "It is 9 m tall .",
        "Parts",
        "a wheel",
        "a stone",
        "It turns .",
    ]


def test_a_dump_that_is_cut_short_is_a_fault(tmp_path):
    with pytest.raises(wk.InputError, match=r"wiki\.xml, line"):
        sentences(write(tmp_path, "wiki.xml", DUMP[:-30]))


@pytest.mark.parametrize("as_json", [False, True])
def test_wikiextractor_gives_an_article_to_a_document(tmp_path, as_json):
    text = 'A &lt;a href="x"&gt;mill&lt;/a&gt; () grinds grain.\nSection::::Parts\nIt has a wheel.'
    articles = [
        {"id": str(n), "revid": "7", "url": f"http://a.b/wiki?curid={n}", "title": t, "text": text}
        for n, t in enumerate(["Mill", "R&amp;D"])
    ]
    element = '<doc id="{id}" url="{url}" title="{title}">\n{title}\n\n{text}\n</doc>\n'
    lines = (json.dumps(a) + "\n" if as_json else element.format(**a) for a in articles)
    write(tmp_path, "AA/wiki_00", "".join(lines))
    assert sentences(tmp_path, parser="none", where="title = 'R&D' and id = 1") == [
        "A mill grinds grain .",
        "Parts",
        "It has a wheel .",
    ]
