"""What simplemma's lists of forms and lemmas add to a small treebank."""

from collections import Counter

import polars as pl
from endings import Examples, edit

from wordkin.annotation.contractions import Splitter
from wordkin.annotation.language import language
from wordkin.annotation.lexicon import Lexicon
from wordkin.core.errors import OptionError
from wordkin.core.tokens import NONE

COMMON_CHANGE = 5  # distinct words of the treebank


def read_dictionary(lang: str) -> dict[str, str]:
    """Each lower-case form's lemma."""
    try:
        from simplemma.strategies import DefaultDictionaryFactory

        entries = DefaultDictionaryFactory().get_dictionary(lang).items()
    except ImportError:
        raise OptionError(
            "--dictionary needs the `training` extra: pip install simplemma"
        ) from None
    except ValueError:
        raise OptionError(f"simplemma has no dictionary for {lang!r}.") from None
    return {f: lemma for f, lemma in entries if (f + lemma).isalpha() and (f + lemma).islower()}


def dictionary_examples(dictionary: dict[str, str], known: Examples) -> Examples:
    """The lists have no tags, so a form counts for the tags whose inflections it resembles.

    Each form also gets its kind, as an addition under the tag ``_``.
    """

    def change(form: str, lemma: str) -> tuple[str, str]:
        cut, added = edit(form, lemma)
        return form[len(form) - cut :], added

    changes = Counter((tag, *change(form, lemma)) for (tag, form), lemma in known.items())
    verbs = Counter(lemma[-2:] for (tag, _), lemma in known.items() if tag == "VERB")
    infinitive_endings = {ending for ending in verbs if verbs[ending] > verbs.total() / 100}
    examples, lemmas = {}, set(dictionary.values())
    for form, lemma in dictionary.items():
        # The plural of a noun may have a lemma that ends like an infinitive.
        if lemma[-2:] in infinitive_endings and form not in (lemma, lemma + "s", lemma + "es"):
            examples["VERB", form] = lemma
            examples[NONE, form] = form + ("=both" if form in lemmas else "=verb")
            continue
        examples[NONE, form] = form + "=other"
        for tag in ("NOUN", "ADJ"):
            if form != lemma and changes[tag, *change(form, lemma)] >= COMMON_CHANGE:
                examples[tag, form] = lemma
                examples.setdefault((tag, lemma), lemma)
    return examples


def whole_words(dictionary: dict[str, str], lang: str) -> list[str]:
    """Words that only look like a verb with a pronoun, such as "muerte" and "advierte"."""
    forms = list(dictionary)
    splits = Splitter(language(lang)).split(pl.Series(forms, dtype=pl.String), Lexicon.empty())
    return sorted(
        forms[row]
        for row, words in splits.items()
        # The lists give some verbs a reflexive lemma.
        if dictionary.get(words[0].form, "?").removesuffix("se")
        != dictionary[forms[row]].removesuffix("se")
    )
