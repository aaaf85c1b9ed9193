"""The main evidence for a pair's kind, in words. It quotes no text, so that it can be shared."""

import polars as pl

from wordkin.relations.survey import UNLISTED

# The patterns that show each kind, most telling first.
SHOWN_BY = {
    "synonym": ("alias", "alternative", "bracket"),
    "opposite": ("contrast", "alternative", "conjunction"),
    "broader": ("example", "definition", "naming"),
    "sibling": ("list", "conjunction", "alternative"),
}
_SAYS = {
    "example": "given as an example",
    "definition": "defined so",
    "naming": "named so",
    "alias": "given as another name",
    "contrast": "contrasted",
    "alternative": "given as alternatives",
    "conjunction": "coordinated",
    "list": "listed together",
    "bracket": "glossed in brackets",
}
FACTS = (
    *_SAYS,
    *("has_head", "negated", "opposed", "place", "other_place", "overlap", "pretrained"),
    *("sections_share", "shared_sentences", "sentences_lift"),
)
_NEAR, _MUCH, _OFTEN, _SELDOM = 10, 0.25, 5, 3


def reasons() -> pl.Expr:
    """Word the reasons of a table that has `FACTS` and kind, with each narrower word first."""

    def of(*kinds: str) -> pl.Expr:
        return pl.col("kind").is_in(kinds)

    def said(when: pl.Expr, text: str, *numbers: pl.Expr) -> pl.Expr:
        whole = (number.round().cast(pl.Int32) for number in numbers)
        return pl.when(when).then(pl.format(text, *whole) if numbers else pl.lit(text))

    fact = {name: pl.col(name) for name in FACTS}
    places = pl.col("place", "other_place")
    nearer, farther = pl.min_horizontal(places), pl.max_horizontal(places)
    shared, lift = fact["shared_sentences"], fact["sentences_lift"]
    parts = [
        said(fact["has_head"] > 0, "a term and its head"),
        said(of("opposite") & (fact["negated"] > 0), "differ by a negative prefix"),
        said(of("opposite") & (fact["opposed"] > 0), "have opposite affixes"),
    ]
    for name, text in _SAYS.items():
        shows = of(*(kind for kind, names in SHOWN_BY.items() if name in names))
        few = fact[name].replace_strict({1: f"{text} once", 2: f"{text} twice"}, default=None)
        parts.append(
            pl.coalesce(
                said(shows & (fact[name] > 2), text + " {} times", fact[name]),
                pl.when(shows).then(few),
            )
        )
    general = of("broader") & (fact["has_head"] == 0)
    parts += [
        pl.coalesce(
            said(farther == 1, "each is the other's first neighbor"),
            said(farther <= _NEAR, "each is among the other's first {} neighbors", farther),
            said(nearer < UNLISTED, "one is the other's neighbor no. {}", nearer),
        ),
        said(
            of("synonym", "sibling") & (fact["overlap"] > _MUCH),
            "their neighbors are {}% the same",
            100 * fact["overlap"],
        ),
        said(
            general & (fact["sections_share"] > _MUCH),
            "the broader is in {}% of the narrower's sections",
            100 * fact["sections_share"],
        ),
        said(
            of("opposite", "sibling") & (lift > _OFTEN),
            "in one sentence {} times as often as by chance",
            lift,
        ),
        said(of("synonym") & (shared == 0), "never in one sentence"),
        said(of("synonym") & (shared > 0) & (lift < _SELDOM), "seldom in one sentence"),
        said(
            of("synonym") & (fact["pretrained"] > 0),
            "pretrained vectors {}% alike",
            100 * fact["pretrained"],
        ),
    ]
    return pl.concat_str(parts, separator="; ", ignore_nulls=True)
