"""An exact version of a corpus, read from gild's cache."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal

from . import _convert
from ._document import Document, Mention
from ._run import FingerprintError, run

StrPath = str | os.PathLike[str]

_mention = partial(tuple.__new__, Mention)  # as Mention._make, with no frame of Python


class Corpus:
    """The documents of one version, or of one of its splits."""

    def __init__(self, loaded: dict[str, Any]) -> None:
        self._loaded = loaded
        self.path: str = loaded["path"]
        """A folder that holds the whole version, which every gild command reads."""
        self.fingerprint: str = loaded["fingerprint"]
        """That of the whole version, also where one split was asked for."""
        self.metadata: dict[str, Any] = loaded["metadata"]
        self.split: str | None = loaded.get("split")
        self.splits: list[str] = [part["name"] for part in loaded["splits"]]

    def __len__(self) -> int:
        return sum(part["documents"] for part in self._loaded["splits"])

    def __iter__(self) -> Iterator[Document]:
        for split in self.splits:
            for name, text, mentions in self._rows(split, "spans"):
                yield Document(name, split, text, list(map(_mention, mentions)))

    def __getitem__(self, index: int) -> Document:
        return self._documents[index]

    def __repr__(self) -> str:
        name = self.metadata.get("corpus_name", "corpus")
        return f"<{name}: {len(self)} documents, fingerprint {self.fingerprint[:12]}>"

    @cached_property
    def _documents(self) -> list[Document]:
        return list(self)

    def _rows(self, split: str, form: str) -> Iterator[Any]:
        (part,) = (part for part in self._loaded["splits"] if part["name"] == split)
        with Path(part[form]).open(encoding="utf-8", newline="\n") as lines:
            yield from map(json.loads, lines)

    def cite(self, format: Literal["bibtex", "text", "cff"] = "bibtex") -> str:
        """Return the citation of this very version."""
        return str(self._loaded["citation"][format])

    def to_datasets(self, form: Literal["spans", "tokens"] = "spans") -> Any:
        """Return a Hugging Face Dataset, or a DatasetDict if there are several splits."""
        if form == "spans":
            return _convert.spans_dataset(self, self.splits)
        if form != "tokens":
            raise ValueError(f'form is "spans" or "tokens", not {form!r}')
        rows = {split: list(self._rows(split, "tokens")) for split in self.splits}
        return _convert.tokens_dataset(rows, self._loaded["tags"])

    def to_pandas(self) -> Any:
        """Return a DataFrame with one row for each mention."""
        return _convert.frame(self)

    def to_spacy(self, nlp: Any) -> list[Any]:
        """Return a Doc for each document. `spans["sc"]` has every mention, overlaps too."""
        return [_convert.spacy_doc(nlp, document) for document in self]


def load(
    source: StrPath,
    version: str | None = None,
    split: str | None = None,
    expect: str | None = None,
    text: StrPath | Sequence[StrPath] | None = None,
    api: str | None = None,
) -> Corpus:
    """Load a file, folder, repository, git URL, archive or DOI.

    `version` may have lenses, as in "v1.1+no-nil". `expect` is the start of the version's
    fingerprint or the split's. `text` names your own copy of the texts, for a release that has
    none, and `api` an InvenioRDM other than Zenodo.
    """
    given = {"version": version, "split": split, "expect": expect, "api": api}
    flags = [f"--{name}={value}" for name, value in given.items() if value is not None]
    copies = [text] if isinstance(text, str | os.PathLike) else text or []
    flags += [f"--text={os.fspath(copy)}" for copy in copies]
    answer = run("load", "--json", *flags, "--", os.fspath(source), refusal=FingerprintError)
    return Corpus(json.loads(answer))
