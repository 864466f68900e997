"""Scores and differences."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from ._corpus import Corpus, StrPath
from ._document import Document, Mention
from ._run import run

Spans = Iterable[Mention | Sequence[Any] | Mapping[str, Any]]
Predictions = StrPath | Corpus | Mapping[Any, Spans] | Iterable[Document | Mapping[str, Any]]


@dataclass(frozen=True)
class Score:
    """One measure. `report` is all that `gild score --json` says."""

    measure: str
    tp: float
    fp: float
    fn: float
    precision: float
    recall: float
    f1: float
    report: dict[str, Any] = field(repr=False)


def _span(given: Mention | Sequence[Any] | Mapping[str, Any]) -> Mapping[str, Any]:
    if isinstance(given, Mention):
        link = "|".join(link.replace("|", "%7C") for link in given.links) or given.link
        return _span((given.begin, given.end, link, "|".join(given.types)))
    if isinstance(given, Mapping):
        return _span(Mention(**given)) if given.keys() == set(Mention._fields) else given
    return dict(zip(("start", "end", "kb_id", "label"), given, strict=False))


def _row(given: Document | Mapping[str, Any]) -> dict[str, Any]:
    row = given._asdict() if isinstance(given, Document) else dict(given)
    for key in {"mentions", "spans"} & row.keys():
        row["spans"] = [_span(span) for span in row.pop(key)]
    return {key: value for key, value in row.items() if value is not None}


def _path(source: StrPath | Corpus) -> str:
    return source.path if isinstance(source, Corpus) else os.fspath(source)


def _split(*sources: object) -> list[str]:
    return [f"--split={s.split}" for s in sources if isinstance(s, Corpus) and s.split][:1]


def score(predictions: Predictions, gold: StrPath | Corpus, measure: str = "perfect") -> Score:
    """Score predictions by one measure.

    They are a file, a Corpus, documents, or a mapping from each document's id to its spans.
    A span is a Mention, `(begin, end, link)` or `(begin, end, link, type)`.
    """
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(predictions, Mapping):
            predictions = [{"id": str(name), "spans": own} for name, own in predictions.items()]
        if isinstance(predictions, str | os.PathLike | Corpus):
            system = _path(predictions)
        else:
            system = str(Path(folder, "predictions.jsonl"))
            with open(system, "w", encoding="utf-8") as lines:
                for document in predictions:  # a number of numpy's becomes one of Python's
                    lines.write(json.dumps(_row(document), default=lambda n: n.item()) + "\n")
        flags = [f"--gold={_path(gold)}", f"--measure={measure}", *_split(gold)]
        report = json.loads(run("score", "--json", *flags, "--", system))
    if len(report["results"]) != 1:
        raise ValueError(f"{measure!r} stands for several measures; ask for each by its name")
    keys = ("measure", "tp", "fp", "fn", "precision", "recall", "f1")
    return Score(**{key: report["results"][0][key] for key in keys}, report=report)


@dataclass(frozen=True)
class Diff:
    """What `gild diff --json` says: counts, and each change with its old and new mention."""

    summary: dict[str, int]
    changes: list[dict[str, Any]] = field(repr=False)

    def _repr_html_(self) -> str:
        shown = 200

        def side(m: dict[str, Any] | None) -> str:
            if m is None:
                return ""
            link = " ".join(m["links"]) or ("NIL" if m["nil"] else "")
            return f"{m['begin']}-{m['end']} {m['text']} {link} {' '.join(m['types'])}"

        rows = [("document", "change", "old", "new")] + [
            (c["document"], c["kind"], side(c["old"]), side(c["new"])) for c in self.changes[:shown]
        ]
        table = "".join(
            "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows
        )
        counts = ", ".join(f"{n} {what}" for what, n in self.summary.items() if n) or "no changes"
        more = f"<p>and {len(self.changes) - shown} more</p>" if len(self.changes) > shown else ""
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(counts)}</p>'
            f"<table>{table}</table>{more}</div>"
        )


def diff(old: StrPath | Corpus, new: StrPath | Corpus) -> Diff:
    """Compare two corpora, mention by mention."""
    answer = json.loads(run("diff", "--json", *_split(new, old), "--", _path(old), _path(new)))
    return Diff(answer["summary"], answer["changes"])
