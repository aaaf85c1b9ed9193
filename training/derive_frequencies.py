"""Write the table of general word frequencies by which `wordkin terms` ranks its list.

    pip install wordfreq==3.1.1
    python training/derive_frequencies.py

wordfreq's data is under CC BY-SA 4.0. The credit goes into the file's own metadata, so that it
stays with any copy.
"""

from pathlib import Path

import polars as pl
import regex
import wordfreq

TARGET = Path(__file__).parents[1] / "src/wordkin/terminology/data/frequencies.parquet"
LANGUAGES = ("de", "en", "es", "fr", "it", "nl", "pt", "ru")
WORDS = 20_000
# Without tags, little else tells a language's function words from its terms. Fewer words do that.
OTHERS = """ar bg ca cs da el fa fi he hi hu id is ja lt lv mk ms nb pl ro sk sl sv tr uk zh hr
tl"""
OTHER_WORDS, THEIR_CODES = 3_000, {"hr": "sh", "tl": "fil"}
LETTERS = regex.compile(r"[\p{L}\p{M}]+")
CREDIT = (
    "From wordfreq 3.1.1 by Robyn Speer, CC BY-SA 4.0. It draws on Google Books Ngrams, the Leeds "
    "Internet Corpus, Wikipedia, ParaCrawl, OpenSubtitles, and the freely available SUBTLEX lists "
    "of Marc Brysbaert and others. Only the commonest words are kept, with rounded frequencies."
)

if __name__ == "__main__":
    rows = [
        (lang, word, round(10 * wordfreq.zipf_frequency(word, lang)))
        for lang in LANGUAGES
        for word in sorted(filter(str.isalpha, wordfreq.top_n_list(lang, WORDS)))
    ]
    for lang in OTHERS.split():
        code = THEIR_CODES.get(lang, lang)
        shares = wordfreq.get_frequency_dict(code)
        for word in sorted(filter(LETTERS.fullmatch, wordfreq.top_n_list(code, OTHER_WORDS))):
            zipf = wordfreq.freq_to_zipf(shares[word])
            rows.append(
                (lang, regex.sub("σ$", "ς", word), round(10 * zipf))
            )  # it folds that letter
    # A Zipf value is the logarithm, in base 10, of a word's uses in a billion.
    schema = {"lang": pl.String, "word": pl.String, "zipf_tenths": pl.UInt8}
    TARGET.parent.mkdir(exist_ok=True)
    table = pl.DataFrame(rows, schema, orient="row")
    table.write_parquet(TARGET, compression_level=19, metadata={"credit": CREDIT})
