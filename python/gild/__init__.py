"""Exact versions of entity-linking corpora: load, score and compare them."""

from ._corpus import Corpus, load
from ._document import Document, Mention
from ._judge import Diff, Score, diff, score
from ._run import FingerprintError, GildError, GildWarning

__all__ = [
    "Corpus",
    "Diff",
    "Document",
    "FingerprintError",
    "GildError",
    "GildWarning",
    "Mention",
    "Score",
    "diff",
    "load",
    "score",
]
