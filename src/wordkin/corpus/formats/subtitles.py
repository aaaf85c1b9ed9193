"""Subtitles, in SubRip or WebVTT: the cues' words, run together so that sentences cross cues."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from wordkin.core.strings import normalize
from wordkin.corpus.converters.prose import PARAGRAPH
from wordkin.corpus.formats.base import FORMATS
from wordkin.corpus.formats.converted import LONGEST_TEXT, whole_text
from wordkin.corpus.formats.text import Record, Records
from wordkin.corpus.input_file import InputFile, NotCorpus

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[,.:]\d+)?"
SUBTITLES = re.compile(rf"WEBVTT\b|\s*\d+ *\n\s*{_TIME} *--> *{_TIME}")
# With the cue's number, or its name if a blank line precedes that.
_TIMING = re.compile(rf"(?m)(?:^ *\d+ *\n+|(?<=\n\n).+\n)?^ *{_TIME} *--> *{_TIME}.*\n")
_COMMENT = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*")
# Tags, positions and sounds, which have brackets, or else parentheses with capitals or a full line.
_NOT_SPOKEN = re.compile(
    r"(?m)<rt>[^<]*|</?\w[^<>\n]*>|\{[^{}\n]*\}|\[[^\[\]]*\]|\([^a-z()]*\)|^[- ]*\([^()]*\) *$|[♪♫]"
)
_NEW_SPEAKER = re.compile(r"(?:[-–—]+|>>+) *(?:[A-Z][A-Z .'\d]+: *)?|[A-Z][A-Z .'\d]+: *")
_CARRIED_OVER = re.compile(r"(?:\.\.\.|…) (?:\.\.\.|…) ?")
_PAUSE = 3  # seconds of silence that end a sentence, for captions without punctuation


@FORMATS.register("subtitles")
class Subtitles(Records):
    """SubRip or WebVTT: what is said, without times, sounds or speakers' names."""

    suffixes = (".srt", ".vtt")

    def records(self, file: InputFile) -> Iterator[Record]:
        text = whole_text(file, LONGEST_TEXT)
        head, *cues = _TIMING.split(_COMMENT.sub("", text))
        if not cues and text.strip():
            raise NotCorpus(f"{file.name} has no cues. If it is prose, pass --format text.")
        spoken = (normalize(html.unescape(_NOT_SPOKEN.sub("", cue))) for cue in cues[6::7])
        shown = [list(filter(None, map(str.strip, cue.split("\n")))) for cue in spoken]
        # Rolling captions start with the line that the cue before them ended with.
        repeats = [
            False,
            *(bool(a and b) and a[-1].split() == b[0].split() for a, b in pairwise(shown)),
        ]
        rolling = 3 * sum(repeats) >= len(shown)
        parts, end = list[str](), 0
        for at, lines, repeat in zip(range(0, len(cues), 7), shown, repeats, strict=False):
            if _seconds(*cues[at : at + 3]) - end > _PAUSE:
                parts.append(PARAGRAPH)
            end = _seconds(*cues[at + 3 : at + 6])
            for line in lines[rolling and repeat :]:
                turn = _NEW_SPEAKER.match(line)
                parts.append(PARAGRAPH + line[turn.end() :] if turn else line)
        language = re.search(r"(?m)^Language: *(\S+)", head)
        about = {"language": language[1]} if language else {}
        yield Record(file.name, _CARRIED_OVER.sub(" ", " ".join(parts)), about)


def _seconds(hours: str | None, minutes: str, seconds: str) -> int:
    return 3600 * int(hours or 0) + 60 * int(minutes) + int(seconds)
