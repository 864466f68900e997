"""The stand-in for the Hub serves the real clients, and gild publishes to it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from gild._run import run
from test_gild import cache, need, travel  # noqa: F401

PROVE = """
import datasets, huggingface_hub
api = huggingface_hub.HfApi()
api.create_repo("lab/own", repo_type="dataset")
datasets.Dataset.from_dict({"text": [str(n) for n in range(900)]}).to_parquet("train.parquet")
where = {"repo_id": "lab/own", "repo_type": "dataset"}
file = {"path_or_fileobj": "train.parquet", "path_in_repo": "train.parquet"}
for _ in range(2):
    api.upload_file(create_pr=True, **file, **where)
api.change_discussion_status(discussion_num=2, new_status="closed", **where)
assert api.get_discussion_details(discussion_num=1, **where).status == "open"
api.merge_pull_request(discussion_num=1, **where)
api.create_branch(branch="other", revision="main", **where)
api.create_tag(tag="v1", **where)
assert [tag.name for tag in api.list_repo_refs(**where).tags] == ["v1"]
assert len(datasets.load_dataset("lab/own", revision="v1")["train"]) == 900
"""
LOAD = """
import datasets
for revision, mentions in ("v1.2", 35), ("v1.2+no-nil", 32), ("main", 35):
    rows = datasets.load_dataset("lab/travel", revision=revision)["train"]
    assert sum(len(row["spans"]) for row in rows) == mentions, revision
"""


@pytest.fixture
def hub(tmp_path, monkeypatch):
    need("datasets")
    binary = tmp_path / "hub"
    build = ["go", "build", "-o", binary, "./fixtures/fakehost/hub"]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True)
    with subprocess.Popen(binary, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as fake:
        address = fake.stdout.readline().strip()
        monkeypatch.setenv("HF_TOKEN", "hf_token")
        yield address


def client(code, address, folder):
    # The proxy for all else is the stand-in, which is none, so nothing can reach the real Hub.
    env = {key: value for key, value in os.environ.items() if "proxy" not in key.lower()}
    env |= {"HF_ENDPOINT": address, "HF_HOME": str(folder / "hf"), "HF_HUB_OFFLINE": "0"}
    env |= {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    env |= {"HF_UPDATE_DOWNLOAD_COUNTS": "0", "HTTPS_PROXY": address, "NO_PROXY": "127.0.0.1"}
    subprocess.run([sys.executable, "-c", code], env=env, cwd=folder, check=True)


def test_the_real_clients_work_with_the_stand_in(hub, tmp_path):
    client(PROVE, hub, tmp_path)


def test_a_published_tag_loads(hub, travel, tmp_path):  # noqa: F811
    run("-C", str(travel), "meta", "license", "CC-BY-4.0")
    run("-C", str(travel), "meta", "description", "Six travel notes.")
    run("-C", str(travel), "commit", "-m", "Describe", "--tag", "v1.2")
    run("-C", str(travel), "derive", "v1.2+no-nil")
    where = ["--to", "huggingface", "--repo", "lab/travel", "--api", hub]
    for step in ["v1.2"], ["v1.2", "--confirm"], ["v1.2+no-nil", "--confirm"]:
        run("-C", str(travel), "publish", *step, *where)
    client(LOAD, hub, tmp_path)
