#!/usr/bin/env python3
"""VanillaNER of Andrade et al. (2023), as a system for `gild study`.

Fine-tunes a Hugging Face token classifier to find mentions, keeps the epoch with
the lowest validation loss, and tags the test file. The defaults are those of the
paper's Table 6. Files are gild's JSON Lines: {"id", "text", "spans": [{"start", "end"}]}.

    gild study v1.0 -o study --jobs 1 --name VanillaNER \\
        --system 'python examples/vanilla_ner.py {train} {dev} {test} {out} --seed {seed}'

For a single run, the Python package gives the same files and scores the result:

    corpus = gild.load(".", version="v1.0+noise-l30-i1")
    for split in corpus.splits:
        part = gild.load(".", version="v1.0+noise-l30-i1", split=split)
        rows = ({"id": d.id, "text": d.text,
                 "spans": [{"start": m.begin, "end": m.end} for m in d.mentions]} for d in part)
        Path(f"{split}.jsonl").write_text("".join(json.dumps(row) + "\\n" for row in rows))
    # python examples/vanilla_ner.py train.jsonl dev.jsonl test.jsonl out.jsonl
    gild.score("out.jsonl", gold=gild.load(".", "v1.0", "test"), measure="ner-strict")
"""

from __future__ import annotations

import argparse
import json
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

OUTSIDE, BEGIN, INSIDE = range(3)
IGNORED = -100  # the label that the loss passes over
WORD = re.compile(r"\w+|[^\w\s]")

Span = tuple[int, int]
Document = dict[str, Any]


@dataclass
class Window:
    """Words of one document that fit into the model together."""

    document: int
    words: list[Span]
    ids: list[int]
    firsts: list[int]  # where in ids each word starts
    labels: list[int]


def read(path: Path) -> list[Document]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def tags_of(words: list[Span], spans: list[Document]) -> list[int]:
    """Of spans that overlap, the first and longest wins."""
    tags = [OUTSIDE] * len(words)
    for span in sorted(spans, key=lambda s: (s["start"], -s["end"])):
        inside = [i for i, (a, b) in enumerate(words) if a < span["end"] and span["start"] < b]
        if inside and tags[inside[0]] == OUTSIDE and not span.get("non_entity"):
            for i in inside:
                tags[i] = BEGIN if i == inside[0] else INSIDE
    return tags


def windows_of(documents: list[Document], tokenizer: Any, length: int) -> Iterator[Window]:
    for number, document in enumerate(documents):
        text = document["text"]
        words = [match.span() for match in WORD.finditer(text)]
        window = Window(number, [], [tokenizer.cls_token_id], [], [IGNORED])
        for (a, b), tag in zip(words, tags_of(words, document.get("spans", [])), strict=True):
            pieces = tokenizer.encode(" " + text[a:b], add_special_tokens=False)
            pieces = pieces[: length - 2] or [tokenizer.unk_token_id]
            if len(window.ids) + len(pieces) >= length:
                yield window
                window = Window(number, [], [tokenizer.cls_token_id], [], [IGNORED])
            window.words.append((a, b))
            window.firsts.append(len(window.ids))
            window.ids += pieces
            window.labels += [tag] + [IGNORED] * (len(pieces) - 1)
        if window.words:
            yield window


class Tagger:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.tokenizer = AutoTokenizer.from_pretrained(options.model)
        self.model = AutoModelForTokenClassification.from_pretrained(options.model, num_labels=3)
        self.model.to(self.device)

    def windows(self, documents: list[Document]) -> list[Window]:
        return list(windows_of(documents, self.tokenizer, self.options.max_length))

    def run(self, windows: list[Window]) -> Iterator[tuple[list[Window], Any, Any]]:
        """Yields each batch with its logits and its loss."""
        for start in range(0, len(windows), self.options.batch_size):
            batch = windows[start : start + self.options.batch_size]
            ids = [[*w.ids, self.tokenizer.sep_token_id] for w in batch]
            logits = self.model(
                input_ids=self.padded(ids, self.tokenizer.pad_token_id),
                attention_mask=self.padded([[1] * len(row) for row in ids], 0),
            ).logits
            labels = self.padded([[*w.labels, IGNORED] for w in batch], IGNORED)
            yield batch, logits, torch.nn.functional.cross_entropy(logits.transpose(1, 2), labels)

    def padded(self, rows: list[list[int]], filler: int) -> Any:
        width = max(map(len, rows))
        return torch.tensor([row + [filler] * (width - len(row)) for row in rows]).to(self.device)

    def train(self, train: list[Window], dev: list[Window]) -> None:
        optimizer = torch.optim.AdamW(self.model.parameters(), lr=self.options.learning_rate)
        lowest, best = float("inf"), None
        for epoch in range(1, self.options.epochs + 1):
            random.shuffle(train)
            self.model.train()
            for _, _, loss in self.run(train):
                loss.backward()
                torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
            self.model.eval()
            if not dev:
                continue
            with torch.no_grad():
                mean = sum(len(batch) * loss.item() for batch, _, loss in self.run(dev)) / len(dev)
            print(f"epoch {epoch}: validation loss {mean:.4f}", file=sys.stderr)
            if mean < lowest:
                lowest = mean
                best = {k: v.to("cpu", copy=True) for k, v in self.model.state_dict().items()}
        if best is not None:
            self.model.load_state_dict(best)

    def predict(self, documents: list[Document]) -> list[list[Span]]:
        found: list[list[Span]] = [[] for _ in documents]
        previous = [OUTSIDE] * len(documents)
        self.model.eval()
        with torch.no_grad():
            for batch, logits, _ in self.run(self.windows(documents)):
                for window, tags in zip(batch, logits.argmax(-1).tolist(), strict=True):
                    spans = found[window.document]
                    for word, first in zip(window.words, window.firsts, strict=True):
                        if tags[first] == INSIDE and previous[window.document] != OUTSIDE:
                            spans[-1] = (spans[-1][0], word[1])
                        elif tags[first] != OUTSIDE:
                            spans.append(word)
                        previous[window.document] = tags[first]
        return found


def main() -> None:
    parser = argparse.ArgumentParser(description="Fine-tune a token classifier, and tag a file.")
    for name in ("train", "dev", "test", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--model", default="google-bert/bert-base-cased")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--batch-size", type=int, default=16)
    parser.add_argument("--learning-rate", type=float, default=1e-5)
    parser.add_argument("--max-length", type=int, default=128, help="word pieces in a window")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random.seed(options.seed)
    torch.manual_seed(options.seed)

    tagger = Tagger(options)
    tagger.train(tagger.windows(read(options.train)), tagger.windows(read(options.dev)))
    test = read(options.test)
    with options.out.open("w", encoding="utf-8") as out:
        for document, spans in zip(test, tagger.predict(test), strict=True):
            document["spans"] = [{"start": start, "end": end} for start, end in spans]
            out.write(json.dumps(document) + "\n")


if __name__ == "__main__":
    main()
