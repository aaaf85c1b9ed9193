import pytest

import wordkin as wk
from wordkin.core.machine import parse_size
from wordkin.counting.contexts import CONTEXTS
from wordkin.counting.mix import parse_mix, spell_mix
from wordkin.space.selection import SELECTIONS
from wordkin.space.weighting import WEIGHTINGS


@pytest.mark.parametrize(
    ("kind", "typed", "spelled"),
    [
        (CONTEXTS, " Window( size = 2 ) ", "window"),
        (CONTEXTS, "window(3)", "window(size=3)"),
        (WEIGHTINGS, "llr(signed=False, by='relation')", "llr(by=relation, signed=false)"),
        (WEIGHTINGS, "ppmi(smoothing=.75)", "ppmi(smoothing=0.75)"),
        (SELECTIONS, "top(200, max-words=9)", "top(n=200, max_words=9)"),
    ],
)
def test_a_variant_has_one_text_form(kind, typed, spelled):
    assert str(kind.parse(typed)) == spelled
    assert kind.parse(spelled) == kind.parse(typed)


@pytest.mark.parametrize(
    ("kind", "typed", "message"),
    [
        (CONTEXTS, "windw", "Did you mean 'window'.*syntax"),
        (CONTEXTS, "window(size=0)", ">= 1"),
        (CONTEXTS, "window(width=2)", "Choose from: size"),
        (CONTEXTS, "window(2", "name\\(setting=value\\)"),
        (CONTEXTS, "syntax(2)", "takes no settings"),
        (WEIGHTINGS, "ppmi(by=word)", "table, relation"),
        (SELECTIONS, "top", "top\\(n=...\\)"),
    ],
)
def test_a_faulty_variant_gets_the_choices(kind, typed, message):
    with pytest.raises(wk.OptionError, match=message):
        kind.parse(typed)


def test_a_mix_round_trips():
    assert spell_mix(parse_mix("syntax+.5*window(3)")) == "syntax + 0.5 * window(size=3)"
    assert spell_mix(parse_mix("0.00001*window")) == "0.00001 * window"
    with pytest.raises(wk.OptionError, match="once"):
        parse_mix("window + window(size=2)")


def test_sizes_are_read_as_people_write_them():
    sizes = [parse_size(size) for size in ("4GB", "1.5 GiB", "800m", 123)]
    assert sizes == [4 * 10**9, 3 * 2**29, 8 * 10**8, 123]
