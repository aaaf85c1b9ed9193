"""The stored parts of a build folder.

Each part is a folder under ``data/``, named by a fingerprint of everything that went into it, and
renamed into place only when whole. So an interrupted build goes on from its finished parts, a
changed input can never meet stale work, and the earlier build stays whole until the new manifest
replaces its own.
"""

import re
import shutil
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from wordkin.core.errors import BuildError
from wordkin.core.files import BUILD_MARK, PARTIAL, files_in, fingerprint, remove, replacing

# Raised with any change to the code that changes a stage's result, so that none is reused.
METHODS_VERSION = 17
DATA = "data"
MANIFEST = "manifest.json"
BLOCK = 1 << 20
_CHECKS = "checks.json"
_OURS = re.compile(rf"[a-z]+-[0-9a-f]{{24}}|\.[0-9a-f]+{PARTIAL}")

Thoroughness = bool | Callable[[str], Iterable[int] | None]


@dataclass(frozen=True)
class Store:
    """The parts in `folder`. Those of `earlier` builds are copied in rather than made again."""

    folder: Path
    earlier: Sequence[Path] = ()
    durable: bool = True
    _sound: set[str] = field(default_factory=set, init=False, compare=False, repr=False)

    @classmethod
    def temporary(cls) -> "Store":
        """Make a store that is deleted when nothing refers to it any more."""
        store = cls(Path(tempfile.mkdtemp(prefix="wordkin-")), durable=False)
        (store.folder / DATA).mkdir()
        weakref.finalize(store, shutil.rmtree, store.folder, ignore_errors=True)
        return store

    def path(self, name: str) -> Path:
        return self.folder / DATA / name

    def has(self, name: str) -> bool:
        """Tell whether a sound part is here. Remove a damaged one, and copy an earlier build's."""
        path = self.path(name)
        # A part is read through only once, and not at all if it was just written.
        if path.exists() and fault_in(path, thorough=name not in self._sound) is None:
            self._sound.add(name)
            return True
        remove(path)
        for other in (folder / DATA / name for folder in self.earlier):
            if other.exists() and fault_in(other, thorough=True) is None:
                with replacing(path) as draft:
                    shutil.copytree(other, draft, copy_function=shutil.copyfile)
                return True
        return False

    def put(self, name: str, save: Callable[[Path], object], *, intermediate: bool = False) -> None:
        """Save a part. An `intermediate` one is not synced to disk; its checksums guard it."""
        try:
            with replacing(self.path(name), durable=self.durable and not intermediate) as draft:
                draft.mkdir()
                save(draft)
                checks = {
                    file.relative_to(draft).as_posix(): _Check.of(file) for file in files_in(draft)
                }
                (draft / _CHECKS).write_bytes(msgspec.json.encode(checks))
            self._sound.add(name)
        except OSError:
            # The same input may come twice, and a cluster may run a task twice.
            if fault_in(self.path(name), thorough=False):
                raise

    def get_or_create(
        self, name: str, save: Callable[[Path], object], *, intermediate: bool = False
    ) -> Path:
        """Return a part's folder, after saving the part unless it is here already."""
        if not self.has(name):
            self.put(name, save, intermediate=intermediate)
        return self.path(name)

    def drop(self, *kinds: str) -> None:
        """Remove every part of these kinds."""
        for kind in kinds:
            for path in self.path("").glob(f"{kind}-*"):
                remove(path)

    def keep_only(self, names: Iterable[str]) -> None:
        """Remove all other parts and drafts, but no file of the user's."""
        kept = set(names)
        for path in [*(self.folder / DATA).iterdir(), *self.folder.glob(f".*{PARTIAL}")]:
            if _OURS.fullmatch(path.name) and path.name not in kept:
                # Windows refuses while a reader has it open; the next build then clears it.
                with suppress(OSError):
                    remove(path)


def part_name(kind: str, *inputs: object) -> str:
    """Name a part by its kind and a fingerprint of all that goes into it."""
    return f"{kind}-{fingerprint(METHODS_VERSION, *inputs)}"


@contextmanager
def writing(folder: Path, earlier: Sequence[Path] = (), *, durable: bool = True) -> Iterator[Store]:
    """Lock a new or empty folder, or an earlier build, and yield its store."""
    from filelock import FileLock, Timeout

    mark = folder / BUILD_MARK
    try:
        if folder.exists() and not mark.exists() and (folder.is_file() or any(folder.iterdir())):
            raise BuildError(f"{folder} is in use and is not a wordkin build. Choose another -o.")
        folder.mkdir(parents=True, exist_ok=True)
        mark.touch()
        (folder / DATA).mkdir(exist_ok=True)
        with FileLock(folder / DATA / "lock", timeout=0):
            # Drafts that a killed build left behind may be what filled the disk.
            for draft in (folder / DATA).glob(f".*{PARTIAL}"):
                # A server may be writing its index into one, or renaming it, at this moment.
                with suppress(OSError):
                    remove(draft)
            yield Store(folder, earlier, durable)
    except Timeout:
        raise BuildError(
            f"Another build is writing to {folder}. Wait, or choose another -o."
        ) from None
    except OSError as error:
        raise BuildError(
            f"Cannot write to {folder}: {error.strerror or error}. Finished work is kept, and the "
            "same command goes on from it."
        ) from None


def fault_in(part: Path, *, thorough: Thoroughness) -> str | None:
    """Say what is wrong with a part's files. Unless `thorough`, check only their sizes.

    A function gives, for a file's name, the blocks to read, or None for all.
    """
    file = part / _CHECKS
    try:
        for name, check in msgspec.json.decode(file.read_bytes(), type=dict[str, _Check]).items():
            file = part / name
            blocks = thorough(name) if callable(thorough) else None if thorough else ()
            if not check.holds(file, blocks):
                return f"{file} has changed"
    except (OSError, ValueError, msgspec.DecodeError):
        return f"{file} is missing or unreadable"
    return None


class _Check(msgspec.Struct, array_like=True):
    """A file's size, and a checksum for each block of it."""

    size: int
    sums: list[int]

    @classmethod
    def of(cls, file: Path) -> "_Check":
        size = file.stat().st_size
        return cls(size, list(_checksums(file, range(-(-size // BLOCK)))))

    def holds(self, file: Path, blocks: Iterable[int] | None) -> bool:
        every = range(len(self.sums))
        chosen = every if blocks is None else [block for block in blocks if block in every]
        if file.stat().st_size != self.size:
            return False
        return not chosen or list(_checksums(file, chosen)) == [self.sums[b] for b in chosen]


def _checksums(file: Path, blocks: Iterable[int]) -> Iterator[int]:
    with file.open("rb") as stream:
        for block in blocks:
            stream.seek(block * BLOCK)
            yield zlib.crc32(stream.read(BLOCK))
