import pytest
from corpus.samples import sentences, write

import wordkin as wk

SUBRIP = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>The cook stirred...</i>

2
00:00:02,100 --> 00:00:04,000
...the soup [pot rattles]
for 10

3
00:00:04,100 --> 00:00:05,000
minutes.
- ANN: Is it hot?

4
00:00:05,100 --> 00:00:06,000
- Yes.

5
00:00:06,100 --> 00:00:07,000
- Yes.
"""
ROLLING = """WEBVTT
Language: en

NOTE made by
a machine

first
00:01.000 --> 00:02.000 align:start
<v Ann>the<00:01.200><c> cook</c> stirred

00:02.000 --> 00:02.010
the cook stirred

00:02.010 --> 00:04.000
the cook stirred
salt &amp; soup

00:14.000 --> 00:15.000
it was hot
"""


@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
def test_cues_join_into_sentences(tmp_path, name):
    assert sentences(write(tmp_path, name, SUBRIP.replace("\n", "\r\n")), parser="none") == [
        "The cook stirred the soup for 10 minutes .",
        "Is it hot ?",
        "Yes .",
        "Yes .",
    ]


def test_rolling_captions_count_once_and_a_pause_ends_a_sentence(tmp_path):
    found = sentences(write(tmp_path, "a.vtt", ROLLING), parser="none", where="language = 'en'")
    assert found == ["the cook stirred salt & soup", "it was hot"]


def test_a_file_without_cues_is_refused(tmp_path):
    with pytest.raises(wk.InputError, match=r"a\.srt has no cues"):
        sentences(write(tmp_path, "a.srt", "Only prose."))
