"""Vectors from a sentence encoder, which comes from the Hugging Face hub or from a folder."""

import io
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from wordkin.annotation import language as languages
from wordkin.core.arrays import Array
from wordkin.core.errors import InputError, OptionError
from wordkin.core.executor import Executor
from wordkin.core.files import files_in
from wordkin.core.machine import usable_cores
from wordkin.similarity.pretrained import Pretrained, checksum_of
from wordkin.similarity.vector_cache import VectorCache

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

ENGLISH_MODEL = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# A model's repository may hold its weights in five formats, of which one is needed.
_MODEL_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]
_WORDS_PER_TASK, _WORDS_PER_BATCH = 512, 128


@dataclass(frozen=True, kw_only=True)
class Encoder(Pretrained):
    """A sentence encoder, by its name on the Hugging Face hub or its folder. The default model
    follows the corpus's language. Needs the `encoder` extra.
    """

    model: str | None = None
    revision: str | None = None

    def pin(self, language: str | None, executor: Executor) -> dict[str, str]:
        if not find_spec("sentence_transformers"):
            raise OptionError(
                "--blend encoder needs the `encoder` extra: pip install sentence-transformers"
            )
        model = self.model or (ENGLISH_MODEL if _code(language) == "en" else MULTILINGUAL_MODEL)
        if (folder := Path(model).expanduser().absolute()).is_dir():
            files = [file for file in files_in(folder) if not _is_hidden(file.relative_to(folder))]
            settings = {"model": str(folder), "revision": checksum_of(folder, files, self.revision)}
        else:
            settings = {"model": model, "revision": _download(model, self.revision, executor).name}
        # Encoding a word shows that the model works, and costs nothing once the word is cached.
        Encoder(**settings).encode(["word"], replace(executor, progress=None))
        return settings

    def vectors(self, words: pl.DataFrame, language: str | None, executor: Executor) -> Array:
        return self.encode(texts_of(words, language), executor)

    def encode(self, texts: list[str], executor: Executor) -> Array:
        """Give each text's vector. The model is loaded only if the cache lacks some."""
        from huggingface_hub import constants

        cache = VectorCache(Path(constants.HF_ASSETS_CACHE, "wordkin", str(self.revision)))
        found = cache.read(texts)
        if missing := [text for text in dict.fromkeys(texts) if text not in found]:
            model = self._load(executor)
            # Texts with as many tokens need no padding, which would be a third of the work.
            missing.sort(key=lambda text: len(model.tokenizer.encode(text)))
            starts = range(0, len(missing), _WORDS_PER_TASK)
            jobs = [missing[start : start + _WORDS_PER_TASK] for start in starts]
            # PyTorch spreads one batch over the threads, or runs it on a GPU.
            task = partial(_encode, model, executor.threads or usable_cores())
            results = Executor(1, executor.progress).map(task, jobs, "Encoding words")
            for vectors, job in zip(results, jobs, strict=True):
                cache.add(job, vectors)
                found.update(zip(job, vectors, strict=True))
        return np.array([found[text] for text in texts])

    def _load(self, executor: Executor) -> "SentenceTransformer":
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        folder = Path(str(self.model))
        if not folder.is_absolute():
            folder = _download(str(self.model), self.revision, executor)
        shows_bars = logging.is_progress_bar_enabled()
        logging.disable_progress_bar()
        try:
            return SentenceTransformer(str(folder), local_files_only=True)
        except Exception as error:  # each library under it has errors of its own
            reason = str(error).strip().partition("\n")[0]
            raise InputError(
                f"{self.model} does not load as a sentence encoder: {reason}"
            ) from None
        finally:
            if shows_bars:
                logging.enable_progress_bar()


def texts_of(words: pl.DataFrame, language: str | None) -> list[str]:
    """Give the text that stands for each word."""
    word, marker = pl.col("word"), languages.language(_code(language)).verb_marker
    texts = pl.when(pl.col("pos") == "VERB").then(marker + word).otherwise(word)
    return words.select(texts).to_series().to_list()


def _code(language: str | None) -> str:
    return (language or "").partition("-")[0]


def _is_hidden(file: Path) -> bool:
    return any(name.startswith(".") for name in file.parts)


def _encode(model: "SentenceTransformer", threads: int, texts: list[str]) -> Array:
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        vectors = model.encode(
            texts, batch_size=_WORDS_PER_BATCH, normalize_embeddings=True, show_progress_bar=False
        )
    finally:
        torch.set_num_threads(before)
    return np.asarray(vectors, np.float16)


def _download(model: str, revision: str | None, executor: Executor) -> Path:
    """Fetch a model unless the hub's cache has it. The folder is named after its revision."""
    from huggingface_hub import errors, snapshot_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, name: str = "", **settings: Any) -> None:
            super().__init__(*args, **settings | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if executor.progress and self.unit == "B" and self.n:
                megabytes = int(self.n) // 10**6, int(self.total or self.n) // 10**6
                executor.progress(f"Downloading {model} (MB)", *megabytes)

    advice = "Give a full name such as sentence-transformers/all-MiniLM-L6-v2, or a model's folder."
    try:
        return Path(
            snapshot_download(
                model, revision=revision, allow_patterns=_MODEL_FILES, tqdm_class=Reporter
            )
        )
    except errors.RevisionNotFoundError:
        raise InputError(f"The model {model} has no revision {revision}.") from None
    except errors.GatedRepoError:
        problem = "is gated. Accept its terms on the Hugging Face hub, and log in there."
        raise InputError(f"The model {model} {problem}") from None
    except (errors.HFValidationError, errors.RepositoryNotFoundError):
        problem = "is neither a folder nor a model on the Hugging Face hub"
        raise InputError(f"{model} {problem}. {advice}") from None
    except Exception as error:  # the errors of the hub's HTTP client are not its own
        reason = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise InputError(
            f"Cannot download the model {model} from the Hugging Face hub ({reason}). Check the "
            'name and the connection, or give a folder that holds it: "encoder(model=FOLDER)".'
        ) from None
