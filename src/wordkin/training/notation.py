"""Writes learnt conditions in the language of grammars."""

from collections.abc import Sequence

from wordkin.annotation.grammar import KEPT
from wordkin.annotation.tagger import FINE_TAGS
from wordkin.training.conditions import AFTER, BEFORE, BETWEEN, LEFT, RIGHT, UNLINKED, Condition

CLASSES = {
    "Noun": "NOUN PROPN",
    "Verb": "VERB AUX",
    "Nominal": "NOUN PROPN PRON NUM",
    "Predicate": "VERB [AUX]",
    "Tensed": "VERB.Fin AUX.Fin [AUX.Fin]",
    "Nominative": "NOUN.Nom PROPN.Nom PRON.Nom",
    "Accusative": "NOUN.Acc PROPN.Acc PRON.Acc",
    "Genitive": "NOUN.Gen PROPN.Gen",
    "Dative": "NOUN.Dat PROPN.Dat PRON.Dat",
}
DEFINITIONS = [f"{name:<10} = {members}" for name, members in CLASSES.items()]


def write_rule(
    conditions: Sequence[Condition], names: Sequence[str], relation: str, side: int, comma: bool
) -> str:
    """Write a rule whose head is on one `side` of its dependent, and perhaps beyond a comma."""

    def features(slot: int, holds: bool) -> list[list[str]]:
        own = (c.features for c in conditions if (c.slot, c.holds) == (slot, holds))
        return [[names[feature] for feature in each] for each in own]

    def unwanted(slot: int) -> list[str]:
        return [name for each in features(slot, False) for name in each]

    before, left, right, after = (
        _term(features(slot, True), unwanted(slot)) for slot in (BEFORE, LEFT, RIGHT, AFTER)
    )
    between = [*[f"{KEPT}*", '","'] * comma, _gap(unwanted(BETWEEN), unwanted(UNLINKED))]
    inner = [left, *filter(None, between[::side]), right]
    first = 1 + bool(before)
    dependent, head = (first, first + len(inner) - 1)[::side]
    return f"{' '.join([before, *inner, after]).strip():<59} -> {relation}({head},{dependent})"


def names_of(symbol: str) -> list[str]:
    """List what a rule may call a tag, a word or the edge."""
    if symbol not in FINE_TAGS:
        return [symbol]
    return ["ANY", *with_classes([symbol, symbol.split(".")[0]])]


def with_classes(names: list[str]) -> list[str]:
    return [*names, *(name for name in CLASSES if set(names) & set(CLASSES[name].split()))]


def _term(wanted: list[list[str]], unwanted: list[str]) -> str:
    """Write a term that has one name of each of the `wanted` lists, and none of the `unwanted`."""
    unwanted = list(dict.fromkeys(unwanted))
    if not wanted:
        return f"!{'|'.join(unwanted)}" if unwanted else ""

    def tags(names: list[str]) -> set[str]:
        """Give the tags that the names stand for, or nothing if they ask for more than a tag."""
        if any("[" in CLASSES.get(name, "") for name in names):
            return set()
        return {tag for tag in FINE_TAGS if set(names) & set(names_of(tag))}

    # "Noun+NOUN" is "NOUN", "(ADJ|ADV)-ADJ" is "ADV", and "ANY+obj" is "obj".
    needed = [
        [name for name in names if name not in unwanted]
        for i, names in enumerate(wanted)
        if not any(set() < tags(later) <= tags(names) for later in wanted[i + 1 :])
    ]
    needed = [names for names in needed if names != ["ANY"]] or [["ANY"]]
    for names in filter(tags, needed):
        unwanted = [name for name in unwanted if not tags([name]) or tags([name]) & tags(names)]
    alone = len(needed) == 1 and not unwanted

    def choice(names: list[str]) -> str:
        if names[0].startswith("["):
            return f"[{'|'.join(name[1:-1] for name in names)}]"
        return "|".join(names) if alone or len(names) == 1 else f"({'|'.join(names)})"

    return "-".join(["+".join(map(choice, needed)), *unwanted])


def _gap(never: list[str], unless_kept: list[str]) -> str:
    """Write the term for the words between two others, from what they may not be."""
    choices = [["ANY", *never, *unless_kept]]
    if unless_kept:
        choices.append([KEPT, *never])
    possible = ["-".join(names) for names in choices if not {"ANY", names[0]} & set(names[1:])]
    return "|".join(possible) + "*" * bool(possible)
