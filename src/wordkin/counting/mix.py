"""Several kinds of context at once, written as ``syntax + 0.5 * window(size=2)``."""

import re
from decimal import Decimal

from wordkin.core.errors import OptionError
from wordkin.core.registry import Variant
from wordkin.counting.contexts import CONTEXTS, Context

Mix = dict[Variant[Context], float]

_PLUS = re.compile(r"\+(?![^()]*\))")
_WEIGHTED = re.compile(r"\s*(?:(\d*\.?\d+)\s*\*)?(.*)", re.DOTALL)


def parse_mix(text: str) -> Mix:
    mix: Mix = {}
    for term in _PLUS.split(text):
        match = _WEIGHTED.fullmatch(term)
        assert match
        variant, weight = CONTEXTS.parse(match[2]), float(match[1] or 1)
        if variant in mix or not weight:
            raise OptionError(f"In {text!r}, name each context once, with a weight above 0.")
        mix[variant] = weight
    return mix


def spell_mix(mix: Mix) -> str:
    return " + ".join(
        str(v) if weight == 1 else f"{Decimal(str(weight)):f} * {v}" for v, weight in mix.items()
    )
