"""Our parser beside spaCy, against treebanks: parsing_accuracy.py TREEBANKS [LANG...]

TREEBANKS is a folder of files such as es_gsd-test.conllu.xz. `wordkin.training.accuracy` defines
the figures. A language without a built-in model is first trained on its *-train files. Where the
grammar is learnt, the same tagger is also measured with the English and the Spanish grammar. A
spaCy pipeline that is not installed is left out.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import heading, row

import wordkin as wk
from wordkin.annotation.language import FOLDER, has_model, language
from wordkin.annotation.parsers import PARSERS, rules
from wordkin.corpus.notes import Notes
from wordkin.training.accuracy import accuracy
from wordkin.training.treebank import open_treebanks, read_words, with_plain_lemmas

PEERS = {"en": "en_core_web_sm", "ru": "ru_core_news_lg"}
WRITTEN = ("en", "es", "fr", "gl", "pt")  # the languages whose grammars are not learnt


def parsers(lang: str, treebanks: Path):
    with TemporaryDirectory() as scratch:
        model = "" if has_model(lang) else f"{scratch}/model.npz"
        if model:
            wk.train(sorted(treebanks.glob(f"{lang}_*-train.conllu.xz")), model, lang=lang)
        yield "`rules`", rules(lang, model=model)
        for name in () if lang in WRITTEN else ("en.rules", "es.rules"):
            yield f"`rules(grammar={name})`", rules(lang, model=model, grammar=str(FOLDER / name))
    peer = f"spacy(model={PEERS.get(lang, f'{lang}_core_news_md')})"
    try:
        yield f"`{peer}`", PARSERS.parse(peer)(lang)
    except wk.OptionError:
        return


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebanks", type=Path)
    arguments.add_argument("langs", nargs="*")
    options = arguments.parse_args()
    heading("Treebank", "Parser", "UPOS", "Lemmas", "Word F1", "Triple precision", "Triple recall")
    for path in sorted(options.treebanks.glob("*-test.conllu.xz")):
        lang = path.name.split("_")[0]
        if lang in (options.langs or [lang]):
            gold = read_words(open_treebanks([str(path)]), Notes(), language(lang))
            for name, parser in parsers(lang, options.treebanks):
                figures = accuracy(parser, with_plain_lemmas(gold)).values()
                row(path.name.split("-")[0], name, *(f"{figure:.1f}" for figure in figures))


if __name__ == "__main__":
    main()
