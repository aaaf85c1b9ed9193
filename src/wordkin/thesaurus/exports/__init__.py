"""A thesaurus in the formats that other tools load."""

from os import PathLike
from pathlib import Path

from wordkin.core.registry import Registry
from wordkin.core.storage import replacing
from wordkin.thesaurus.thesaurus import Thesaurus

EXPORTS: Registry[None] = Registry("export")


@EXPORTS.register("tsv")
def tsv(thesaurus: Thesaurus, path: Path) -> None:
    """Word, pos, neighbor, neighbor_pos and score, separated by tabs and never quoted."""
    thesaurus.to_frame().write_csv(path, separator="\t", quote_style="never")


def export(thesaurus: Thesaurus, path: str | PathLike[str], to: str = "tsv") -> None:
    write = EXPORTS.parse(to)
    with replacing(Path(path)) as draft:
        write(thesaurus, draft)
