from wordkin.counting.links import COORDINATION, KINDS
from wordkin.explorer.wording import gloss


def test_every_relation_that_a_build_counts_has_its_own_plain_heading():
    inverses = [f"{kind}-of" for kind in KINDS if kind != COORDINATION]
    others = ["prep-of", "prep-of-of", "in", "near", "followed-by-1", "preceded-by-3"]
    for relation in (*KINDS, *inverses, *others):
        heading = gloss(relation, "tea")
        assert "tea" in heading, relation
        assert not set(heading) & set("-~{"), relation
    assert len({gloss(kind, "tea") for kind in KINDS}) == len(KINDS)


def test_a_user_s_own_relation_and_word_stay_as_they_are():
    assert gloss("nn{}_x", "tea") == "nn{}_x"
    assert gloss("prep-for", r"\1{0}") == r"\1{0} for …"
