import json
import shutil

import numpy as np
import pytest
import safetensors.numpy
import torch
from scipy import sparse

from kp_transformers import UsageError, load_vocabulary
from kp_transformers.modeling.documents import Document
from kp_transformers.routing import load_pipeline
from kp_transformers.subjects.examples import Examples, count_terms, with_title_twice
from kp_transformers.subjects.storage import FILE, FORMAT_VERSION

from ..hub.stand_in import LOOPBACK_ONLY, Hub
from ..pipeline.samples import SENSORS
from ..processes import python
from ..tiny import ROOT
from .samples import INDEXED, THESAURUS, URI

TOPICS = {"A1": "lemon cake", "B2": "sports betting", "C3": "whales"}
CODES = [{"id": code, "label": f"Shelf {code}"} for code in [*TOPICS, "D4"]]  # labels that say nothing
DOCUMENTS = [
    {"title": f"On {topic}", "abstract": f"Part {part} is about {topic}.", "subjects": [code]}
    for part in range(8)
    for code, topic in TOPICS.items()
]
SHARE = """
import sys
from kp_transformers import load_vocabulary
from kp_transformers.cli.main import main

assert main(["push", sys.argv[1], "team/subjects", "--private"]) == 0
assert load_vocabulary("team/subjects").digest() == load_vocabulary(sys.argv[1]).digest()
"""


@pytest.fixture(scope="module")
def shelves(sentence_encoder):
    return load_vocabulary(CODES, encoder=sentence_encoder).fit(iter(DOCUMENTS))


def test_examples_teach_what_labels_cannot(default, shelves):
    found = default([f"New facts on {topic}." for topic in TOPICS.values()], vocabulary=shelves, min_confidence=0.5)
    assert [[subject["id"] for subject in own] for own in found] == [[code] for code in TOPICS]


def test_a_training_document_does_not_see_its_own_subjects(shelves):
    finder, documents = shelves.finder, [Document(f"Shelf A1 {word}", "") for word in ("cake", "whales", "law", "aids")]
    counts, titles = count_terms(map(with_title_twice, documents)), finder.encoder([one.title for one in documents])
    [clues] = finder.clues(documents[:1], [[]])

    def columns(own):
        assigned = sparse.csr_array(np.array([own, [1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0]], np.float32))
        examples = Examples(counts, titles, assigned, count_terms(subject.label for subject in finder.subjects))
        return np.array(list(finder.with_examples(documents[0], clues, shelves.ranker, examples, 0).columns.values()))

    assert columns([1, 0, 0, 0]) == pytest.approx(columns([0, 1, 0, 1]), abs=1e-5)


def test_a_saved_vocabulary_gives_the_same_without_its_files(default, sentence_encoder, shelves, tmp_path):
    shelves.save(tmp_path / "saved")
    loaded = load_vocabulary(shutil.move(tmp_path / "saved", tmp_path / "moved"))
    assert default("On whales.", vocabulary=loaded) == default("On whales.", vocabulary=shelves)
    assert sentence_encoder.encode() not in (tmp_path / "moved" / FILE).read_bytes()


def test_the_command_fits_and_saves(cli, default, sentence_encoder, tmp_path):
    assert cli("vocabulary", THESAURUS, "--train", INDEXED, "--encoder", sentence_encoder, "-o", tmp_path)[0] == 0
    vocabulary = load_vocabulary(tmp_path)
    assert repr(vocabulary) == "<Vocabulary of 15 subjects in 'en', fitted on 12 documents>"
    assert default(SENSORS, vocabulary=vocabulary)[0]["id"] == f"{URI}sensors"


def test_fitting_names_the_subjects_that_it_lacks(sentence_encoder):
    with pytest.raises(UsageError, match="there are 0. It lacks the subjects 'A1'"):
        load_vocabulary(["Law"], encoder=sentence_encoder).fit(DOCUMENTS)


def test_a_later_format_a_cut_file_and_another_encoder_are_refused(encoder, shelves, tmp_path):
    shelves.save(tmp_path)
    with pytest.raises(UsageError, match="another `encoder`"):
        load_vocabulary(tmp_path, encoder=encoder)
    arrays = safetensors.numpy.load_file(tmp_path / FILE)
    later = safetensors.numpy.save(arrays, {"format_version": str(FORMAT_VERSION + 1)})
    for content, cause in ((later, "later release"), (later[:-9], "damaged")):
        (tmp_path / FILE).write_bytes(content)
        with pytest.raises(UsageError, match=cause):
            load_vocabulary(tmp_path)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_vocabulary_of_each_format_gives_what_it_gave(version):
    folder = ROOT / f"tests/formats/vocabulary-{version}"
    saved, tag = json.loads((folder / "record.json").read_text()), load_pipeline(ROOT / "tests/formats/v3/self-attn")
    found = tag(saved["text"], vocabulary=load_vocabulary(folder))
    assert {one["id"]: one["confidence"] for one in found} == pytest.approx(saved["confidences"], rel=1e-2)


def test_it_is_shared_through_the_hub(sentence_encoder, tmp_path):
    vocabulary = load_vocabulary(THESAURUS, encoder=sentence_encoder)
    vocabulary.finder.encoder.name = "team/encoder"
    vocabulary.save(tmp_path / "saved")
    with Hub() as hub:
        hub.add("team/encoder", sentence_encoder)
        python("-c", LOOPBACK_ONLY + SHARE, tmp_path / "saved", env=hub.environment(tmp_path / "home"))
        hub.shutdown()
    assert (set(hub.files["team/subjects"]), hub.private["team/subjects"]) == ({"README.md", FILE}, True)


def test_a_large_vocabulary_is_encoded_once(shelves, monkeypatch):
    encoder, labels = shelves.finder.encoder, [f"law {number}" for number in range(1000)]
    first = encoder.labels(labels)
    monkeypatch.setattr(encoder, "model", None)
    assert torch.equal(encoder.labels(labels), first)
