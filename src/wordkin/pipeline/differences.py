"""How a rebuild differs from the build that it replaces."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from wordkin.core.errors import BuildError
from wordkin.corpus.summary import Rows
from wordkin.pipeline.folder import Build, open_build
from wordkin.pipeline.manifest import Manifest
from wordkin.pipeline.recipe import recipe_choices, spell_choice


def differences(new: Build) -> dict[str, Any]:
    """Compare a build, whose manifest is not written yet, with the one that its folder holds.

    `changed` has the value before and after for each choice or figure that differs. `same_text`
    says whether the same tokens were read, and `same_work` whether every stored result was reused.
    The numbers of entries are None if the old ones are damaged. With no build there, it is empty.
    """
    try:
        old = open_build(new.folder)
    except BuildError:
        return {}
    before, after = _facts(old.manifest), _facts(new.manifest)
    added = removed = None
    with suppress(BuildError):
        were, are = (build.thesaurus.words for build in (old, new))
        kept = are.join(were, on=["word", "pos"], how="semi").height
        added, removed = are.height - kept, were.height - kept
    return {
        "changed": {
            name: [before[name], now] for name, now in after.items() if now != before[name]
        },
        "same_text": old.manifest.corpus.shards == new.manifest.corpus.shards,
        "same_work": old.manifest.parts == new.manifest.parts,
        "entries_added": added,
        "entries_removed": removed,
    }


def describe_differences(found: Mapping[str, Any]) -> Rows:
    """Lay out the result of `differences` for people."""
    rows: Rows = [
        (
            name.replace("_", "-"),
            f"was {spell_choice(name, before)}, is now {spell_choice(name, after)}",
        )
        for name, (before, after) in found["changed"].items()
    ]
    if not found["same_text"] and "tokens" not in found["changed"]:
        rows.append(("corpus", "its text differs, or the way it was read"))
    elif not (rows or found["same_work"]):
        rows.append(("code", "a variant of yours was edited, or wordkin was upgraded"))
    added, removed = found["entries_added"], found["entries_removed"]
    if added is None:
        return [*rows, ("entries", "the old ones were damaged")]
    if not (rows or added or removed):
        return [("nothing", "the corpus, the recipe and the entries are the same")]
    return [*rows, ("entries", f"{added:,} came and {removed:,} went")]


def _facts(manifest: Manifest) -> dict[str, Any]:
    corpus = manifest.corpus
    return {
        **recipe_choices(manifest.recipe),
        "language": manifest.language,
        "files": len(corpus.files),
        "documents": corpus.documents,
        "tokens": corpus.tokens,
        "annotation": corpus.annotation,
        "selection": "; ".join(corpus.selection) or None,
    }
