import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gild
import pytest
from gild._run import run

V11 = "4b11507ba056"
SHARED = Path(__file__).parents[2].parent / "shared" / "data"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GILD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Tester")
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", "tester@example.org")


@pytest.fixture
def travel(tmp_path):
    run("demo", str(tmp_path / "tour"))
    return tmp_path / "tour" / "travel"


def write(path, text, *spans):
    keys = ("start", "end", "kb_id", "label")
    row = {"id": "<d>", "text": text, "spans": [dict(zip(keys, s, strict=False)) for s in spans]}
    path.write_text(json.dumps(row) + "\n")
    return path


def test_a_version_loads_from_a_repository_and_from_its_release(travel):
    for corpus in gild.load(travel, "v1.1", expect=V11), gild.load(f"{travel}-v1.1.zip"):
        assert (len(corpus), corpus.fingerprint[:12]) == (6, V11)
        assert sum(len(d.mentions) for d in corpus) == 35
        assert all(d.text[m.begin : m.end] == m.text for d in corpus for m in d.mentions)
        assert corpus.metadata["corpus_name"] == "Travel notes"
        assert V11 in corpus.cite()


def test_errors_have_their_hints_and_warnings_are_pythons(travel, tmp_path):
    with pytest.raises(gild.FingerprintError):
        gild.load(travel, "v1.0", expect=V11)
    with pytest.raises(gild.GildError) as refused:
        gild.load(travel, "v1.7")
    assert "gild log" in refused.value.hint
    with pytest.warns(gild.GildWarning, match="outside the text"):
        gild.load(write(tmp_path / "odd.jsonl", "Oslo", (0, 9, "Q1")))


def test_a_pinned_remote_loads_side_by_side_and_then_offline(travel):
    def load(_):
        return gild.load(f"file://{travel}", "v1.1+no-nil")

    with ThreadPoolExecutor(4) as pool:
        loaded = list(pool.map(load, range(4)))
    assert len({corpus.path for corpus in loaded}) == 1
    shutil.rmtree(travel)
    assert sum(len(d.mentions) for d in load(0)) == 32
    with pytest.raises(gild.GildError):
        gild.load(f"file://{travel}", "main")


def test_text_hydrates_a_release(travel, tmp_path):
    bare, own = tmp_path / "bare.zip", tmp_path / "own.jsonl"
    run("-C", str(travel), "release", "v1.1", "--no-text", "-o", str(bare))
    run("-C", str(travel), "export", "v1.1", "-o", str(own))
    assert gild.load(bare, text=own, expect=V11)[0].text
    with pytest.raises(gild.GildError, match="without its text"):
        gild.load(bare)


def test_scores_and_differences(travel):
    old, new = gild.load(travel, "v1.0"), gild.load(travel, "v1.1")
    assert gild.score(list(new), gold=new).f1 == 1
    spans = {d.id: [(m.begin, m.end, m.link) for m in d.mentions] for d in old}
    assert gild.score(spans, gold=new).fn == gild.score(old, gold=new).fn == 1
    assert gild.diff(old, new).summary["relinked"] == 1


def test_notebooks_get_text_as_text(tmp_path):
    old = gild.load(write(tmp_path / "a.jsonl", "<script>x", (0, 8, "Q1")))
    new = gild.load(write(tmp_path / "b.jsonl", "<script>x", (0, 8, "Q2")))
    for page in old[0]._repr_html_(), gild.diff(old, new)._repr_html_():
        assert "&lt;script&gt;" in page and "<script" not in page and "<d>" not in page


def test_spacy_loses_no_mention(tmp_path):
    spans = [(0, 14, "Q1", "ORG"), (8, 14, "Q2"), (15, 18, "Q3"), (22, 28, "Q4")]
    text = "Bank of Zürich Oslofan  Lima  \n left"
    corpus = gild.load(write(tmp_path / "a.jsonl", text, *spans))
    (doc,) = corpus.to_spacy(need("spacy").blank("en"))
    assert doc.text == text
    assert [(s.start_char, s.end_char, s.kb_id_) for s in doc.spans["sc"]] == [s[:3] for s in spans]
    assert len(doc.ents) == 3


def test_reuters_loads_whole_in_each_library():
    path = Path(os.environ.get("GILD_TEST_DATA", SHARED), "reuters-128", "Reuters-128.ttl")
    if not path.exists():
        missing("the folder of real corpora")
    spacy = need("spacy")
    need("datasets")
    corpus = gild.load(path)
    assert sum(len(row["mentions"]) for row in corpus.to_datasets()) == 880
    tokens = corpus.to_datasets(form="tokens")
    names = tokens.features["ner_tags"].feature.names
    assert sum(names[tag].startswith("B-") for row in tokens for tag in row["ner_tags"]) == 880
    assert len(corpus.to_pandas()) == 880
    assert sum(len(doc.ents) for doc in corpus.to_spacy(spacy.blank("en"))) == 880
    assert gild.score(corpus, gold=corpus).f1 == 1


@pytest.mark.parametrize("also", ["jsonl", "parquet"])
def test_a_release_and_a_folder_of_exports_are_datasets(travel, tmp_path, also):
    datasets = need("datasets")
    for step in (
        "split --ratio 50,25,25",
        "commit -m Split --tag v2",
        "noise v2 --levels 50 --instances 1",
        f"release v2 v2+noise-l50-i1 --also {also} -o ../../release",
        f"export v2 --format {also} -o ../../exports/",
    ):
        run("-C", str(travel), *step.split())
    for folder, name in ("release", "v2"), ("release", "v2+noise-l50-i1"), ("exports", None):
        loaded = datasets.load_dataset(str(tmp_path / folder), name, cache_dir=tmp_path / "hf")
        assert set(loaded) == {"train", "dev", "test"}
        assert sum(len(row["spans"]) for part in loaded.values() for row in part) == 35
    assert set(gild.load(travel, "v2").to_datasets()) == {"train", "dev", "test"}
    assert gild.load(travel, "v2", split="test").splits == ["test"]


def test_the_wheel_has_the_command():
    assert subprocess.run([gild._run.binary(), "--version"], capture_output=True).returncode == 0


def missing(what):
    if os.environ.get("GILD_TEST_NO_SKIP"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def need(module):
    try:
        return __import__(module)
    except ImportError:
        missing(module)
