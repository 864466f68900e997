"""Documents as the objects of other libraries, each of which is imported only when asked for."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from ._document import Document, Mention
from ._run import GildError, GildWarning

UNTYPED = "MENTION"  # spaCy drops an entity with an empty label


def _by_split(rows: dict[str, list[dict[str, Any]]], features: Any) -> Any:
    import datasets

    parts = {
        split: datasets.Dataset.from_dict(
            {column: [row[column] for row in own] for column in features}, features
        )
        for split, own in rows.items()
    }
    return datasets.DatasetDict(parts) if len(parts) > 1 else next(iter(parts.values()))


def spans_dataset(documents: Iterable[Document], splits: list[str]) -> Any:
    from datasets import Features, Value

    string, number = Value("string"), Value("int64")
    mention = {"begin": number, "end": number, "text": string, "links": [string]}
    mention |= {"types": [string], "nil": Value("bool")}
    rows: dict[str, list[dict[str, Any]]] = {split: [] for split in splits}
    for d in documents:
        mentions = [m._asdict() for m in d.mentions]
        rows[d.split].append({"id": d.id, "text": d.text, "mentions": mentions})
    return _by_split(rows, Features({"id": string, "text": string, "mentions": [mention]}))


def tokens_dataset(rows: dict[str, list[dict[str, Any]]], tags: list[str]) -> Any:
    from datasets import ClassLabel, Features, Value

    lost = sum(row["left_out"] for own in rows.values() for row in own)
    if lost:
        message = f'tags cannot hold {lost} mentions, such as overlaps; form="spans" has all'
        warnings.warn(message, GildWarning, stacklevel=3)
    string = Value("string")
    features = {"id": string, "tokens": [string], "ner_tags": [ClassLabel(names=tags)]}
    return _by_split(rows, Features(features | {"links": [string]}))


def frame(documents: Iterable[Document]) -> Any:
    import pandas

    rows = [(d.split, d.id, *m, m.link) for d in documents for m in d.mentions]
    return pandas.DataFrame(rows, columns=["split", "document", *Mention._fields, "link"])


def spacy_doc(nlp: Any, document: Document) -> Any:
    from spacy.tokens import Doc, Span
    from spacy.util import filter_spans

    text = document.text
    if text is None:
        raise GildError(f"document {document.id} has no text", "load it with text=YOUR_COPY")
    outside = [m for m in document.mentions if not 0 <= m.begin < m.end <= len(text)]
    if outside:
        place = f"{outside[0].begin}-{outside[0].end}"
        raise GildError(
            f"document {document.id} has no words at {place}", "`gild lint` finds such mentions"
        )
    pieces = _cut(nlp.make_doc(text), document.mentions)
    starts = [begin for begin, _ in pieces] + [len(text)]
    doc = Doc(
        nlp.vocab,
        words=[text[begin:end] for begin, end in pieces],
        spaces=[end < after for (_, end), after in zip(pieces, starts[1:], strict=True)],
    )
    first = {begin: i for i, (begin, _) in enumerate(pieces)}
    last = {end: i + 1 for i, (_, end) in enumerate(pieces)}
    spans = [
        Span(doc, first[m.begin], last[m.end], "|".join(m.types) or UNTYPED, kb_id=m.link)
        for m in document.mentions
    ]
    doc.spans["sc"] = spans
    doc.ents = filter_spans(spans)
    doc.user_data["id"] = document.id
    return doc


def _cut(doc: Any, mentions: list[Mention]) -> list[tuple[int, int]]:
    """Return spaCy's tokens, cut where a mention needs it. A space at its edge becomes a token."""
    begins, ends = {m.begin for m in mentions}, {m.end for m in mentions}
    own = {at for t in doc for at in (t.idx, t.idx + len(t), t.idx + len(t.text_with_ws))}
    spaces = {t.idx + len(t) for t in doc if t.whitespace_}
    return [
        (begin, end)
        for begin, end in pairwise(sorted(own | begins | ends))
        if begin not in spaces or begin in begins or end in ends
    ]
