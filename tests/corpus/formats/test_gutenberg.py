import pytest
from corpus.printed import epub
from corpus.samples import sentences, write

from wordkin.corpus.formats import gutenberg

BOOK = """The Project Gutenberg eBook of Soup

Title: Soup
Author: A. Cook

Release date: May 4, 1999 [eBook #12]

*** START OF THIS PROJECT GUTENBERG EBOOK SOUP, AND
HOW TO STIR IT ***

Produced by some volunteers

The cook _never_[1] stirred [Footnote 1: Or seldom.] the
soup.

[Illustration: A
pot]

End of Project Gutenberg's Soup

*** END OF THIS PROJECT GUTENBERG EBOOK SOUP ***

This licence is long.
"""
PAGE = "".join(f"<p>{paragraph}</p>\n" for paragraph in BOOK.split("\n\n"))
PROSE = ["The cook never stirred the soup .", "Or seldom ."]


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", BOOK), ("a.html", f"<html>{PAGE}"), ("a.epub", epub(PAGE))]
)
def test_only_the_book_is_read(tmp_path, name, content):
    assert sentences(write(tmp_path, name, content), parser="none") == PROSE


def test_books_end_to_end_keep_their_own_metadata(tmp_path, monkeypatch):
    monkeypatch.setattr(gutenberg, "_STRETCH", 100)
    path = write(tmp_path, "a.txt", BOOK + BOOK.replace("Cook", "Baker").replace("cook", "baker"))
    where = "author = 'A. Cook' and title = 'Soup' and id = 12"
    assert sentences(path, parser="none", where=where) == PROSE
    assert len(sentences(path, parser="none")) == 4
