"""Parse a corpus with spaCy, for `gild lint --parse`.

gild export --format jsonl -o - | python parse.py [MODEL] > parse.conllu
"""

import json
import sys

import spacy


def main(model: str = "en_core_web_sm") -> None:
    texts = (json.loads(line)["text"] for line in sys.stdin)
    # Line breaks would become words of their own; gild aligns without white space.
    for doc in spacy.load(model).pipe(" ".join(text.split()) for text in texts):
        for sentence in doc.sents:
            for word in sentence:
                head = 0 if word.head == word else word.head.i - sentence.start + 1
                misc = "_" if word.whitespace_ else "SpaceAfter=No"
                tags = [word.lemma_, word.pos_, word.tag_, str(word.morph)]
                row = [word.i - sentence.start + 1, word.text, *(tag or "_" for tag in tags)]
                print(*row, head, word.dep_, "_", misc, sep="\t")
            print()


if __name__ == "__main__":
    main(*sys.argv[1:])
