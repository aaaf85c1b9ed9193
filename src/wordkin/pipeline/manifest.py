"""``manifest.json``: how a build was made, and which stored parts make it up."""

from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from wordkin.core.errors import BuildError
from wordkin.core.files import BUILD_MARK, fingerprint, replacing
from wordkin.core.store import DATA, MANIFEST
from wordkin.core.tokens import NONE
from wordkin.corpus.summary import CorpusSummary, Rows, counted_rows
from wordkin.pipeline.recipe import Recipe, recipe_choices, spell_choice

# Version 2 only adds parts and fields, so a build of version 1 opens as it is.
FORMAT_VERSION = 2
_SMALL = 3_000_000  # tokens
_TRY_BLEND = "--blend encoder adds a pretrained model's knowledge, for better neighbors"


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    """How a build was made.

    `parts` names the stored part for each stage, `entries` counts the words of each part of speech,
    and `removed` says what each cut took.
    """

    format_version: int = FORMAT_VERSION
    recipe: Recipe
    corpus: CorpusSummary
    parts: dict[str, str]
    entries: dict[str, int]
    removed: dict[str, int]
    is_distance: bool
    inputs: list[str] = []  # the absolute path of every file read, which no output may replace
    language: str | None = None  # a code such as "pt", where it is known
    language_data: dict[str, Any] = {}  # what the user's model changed in that language's data
    terms_not_found: dict[str, str] = {}  # the user's terms that have no entry, with the reasons

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """Read and check a build's manifest, without opening anything else.

        Args:
            folder: The build folder.

        Returns:
            The manifest. A `BuildError` says why there is none.

        Example:
            >>> from pathlib import Path
            >>> wk.Manifest.read(Path("other-thesaurus")).recipe.measure
            'lin'
        """
        if folder.is_file():
            raise BuildError(f"{folder} is a file. Give the folder that `wordkin build` made.")
        if not (folder / BUILD_MARK).is_file():
            problem = "is not a wordkin build" if folder.exists() else "does not exist"
            raise BuildError(f"{folder} {problem}. `wordkin build TEXTS -o {folder}` makes one.")
        try:
            data = (folder / MANIFEST).read_bytes()
            version = msgspec.json.decode(data, type=_Versioned).format_version
            if version > FORMAT_VERSION:
                raise BuildError(
                    f"{folder} has format version {version}, and this wordkin reads up to "
                    f"{FORMAT_VERSION}. Upgrade wordkin."
                )
            written = msgspec.json.decode(data, type=dict[str, Any])
            if written.pop("checksum", None) != fingerprint(written):
                raise damaged(folder, f"{MANIFEST} has changed")
            return msgspec.convert(written, cls)
        except FileNotFoundError:
            if holds_grid(folder):
                raise BuildError(f"{folder} holds a grid's results, not a build.") from None
            raise BuildError(
                f"The build in {folder} is not finished. Run its command again."
            ) from None
        except (msgspec.DecodeError, UnicodeError) as error:
            raise damaged(folder, f"{MANIFEST}: {error}") from None

    def write(self, folder: Path) -> None:
        """Replace a folder's manifest in one step, which makes the parts that it names the build.

        Args:
            folder: The build folder that holds those parts.

        Example:
            >>> build.manifest.write(build.folder)
        """
        written = self.to_dict()
        data = msgspec.json.encode(written | {"checksum": fingerprint(written)})
        with replacing(folder / MANIFEST) as draft:
            draft.write_bytes(msgspec.json.format(data))

    def to_dict(self) -> dict[str, Any]:
        """Give the manifest as ``wordkin info --json`` prints it.

        Returns:
            Values that JSON can hold.

        Example:
            >>> build.manifest.to_dict()["recipe"]["measure"]
            'cosine'
        """
        built: dict[str, Any] = msgspec.to_builtins(self)
        return built

    def describe(self) -> dict[str, Rows]:
        """Lay the summary out for people.

        Returns:
            Rows of a label and a text, under their headings.

        Example:
            >>> ("measure", "cosine") in build.manifest.describe()["Recipe"]
            True
        """
        choices = recipe_choices(self.recipe)
        if self.recipe.pos == Recipe().pos:
            del choices["pos"]
        if self.corpus.annotation == "triples":
            choices["contexts"] = "as given"
        sections: dict[str, Rows] = {
            **self.corpus.describe(),
            "Recipe": [(k.replace("_", "-"), spell_choice(k, v)) for k, v in choices.items() if v],
            "Removed": counted_rows(self.removed),
            "Terms not found": _first_rows(self.terms_not_found),
            "Entries": [(n, "words" if tag == NONE else tag) for tag, n in self.entries.items()],
        }
        if self.corpus.shards and self.corpus.tokens < _SMALL and not self.recipe.blend:
            sections["Advice"] = [("small corpus", _TRY_BLEND)]
        return {heading: rows for heading, rows in sections.items() if rows}


def _first_rows(reasons: dict[str, str], most: int = 20) -> Rows:
    rows: Rows = [*islice(reasons.items(), most)]
    if len(reasons) > most:
        rows.append((len(reasons) - most, "more, which `wordkin info --json` lists"))
    return rows


class _Versioned(msgspec.Struct):
    format_version: int


def holds_grid(folder: Path) -> bool:
    """Tell whether a grid has run here, to its end or not."""
    signs = (folder / "grid.toml").exists() or any((folder / DATA).glob("cell-*"))
    return signs and (folder / BUILD_MARK).exists() and not (folder / MANIFEST).exists()


def damaged(folder: Path, problem: str) -> BuildError:
    return BuildError(
        f"The build in {folder} is damaged ({problem}). Run its command again to repair it."
    )


def rebuilt(folder: Path) -> BuildError:
    return BuildError(f"{folder} has been rebuilt. Open it again.")
