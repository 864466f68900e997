"""Documents and their mentions."""

from __future__ import annotations

from html import escape
from itertools import pairwise
from typing import NamedTuple


class Mention(NamedTuple):
    """A span in code points, so that `document.text[begin:end]` is its text."""

    begin: int
    end: int
    text: str
    links: list[str]
    types: list[str]
    nil: bool

    @property
    def link(self) -> str:
        """The first link, "NIL", or "" if nobody tried to link it."""
        return self.links[0] if self.links else "NIL" if self.nil else ""


class Document(NamedTuple):
    """A text with its mentions. The text is None in a corpus that has only offsets."""

    id: str
    split: str
    text: str | None
    mentions: list[Mention]

    def _repr_html_(self) -> str:
        text = self.text or ""
        edges = {0, len(text)} | {at for m in self.mentions for at in (m.begin, m.end)}
        parts = []
        for begin, end in pairwise(sorted(edges)):
            words = escape(text[begin:end])
            over = [m for m in self.mentions if m.begin <= begin and end <= m.end]
            title = escape("\n".join(" ".join([m.link, *m.types]).strip() for m in over))
            parts.append(f'<mark title="{title}">{words}</mark>' if over else words)
        # The class keeps a notebook from reading the text between two dollar signs as TeX.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(self.id)}</b>'
            f'<p dir="auto" style="white-space: pre-wrap">{"".join(parts)}</p></div>'
        )
