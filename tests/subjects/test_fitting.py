import json
import shutil

import numpy as np
import pytest
import safetensors.numpy

from kp_transformers import UsageError, load_vocabulary
from kp_transformers.modeling.documents import Document
from kp_transformers.routing import load_pipeline
from kp_transformers.subjects import storage
from kp_transformers.subjects.fitting import Labelled, hold_out, make_examples
from kp_transformers.subjects.rankers import shipped_rankers
from kp_transformers.subjects.storage import FILE, FORMAT_VERSION
from kp_transformers.subjects.subject import Subject
from kp_transformers.subjects.terms import count_terms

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


def test_a_held_out_document_is_weighed_without_its_own_subjects_and_words(shelves):
    finder = shelves.finder.unfitted(shipped_rankers())

    def columns(own_subjects):
        topics = ["cake", "cake law", "whales", "whales law", "aids"]
        documents = [Document(f"Shelf A1 {topic}", "") for topic in topics]
        labelled = list(map(Labelled, documents, [own_subjects, [0], [0, 1], [2], [2]]))
        readings = dict(enumerate(finder.read(documents, [[]] * len(documents))))
        first = next(hold_out(finder, make_examples(finder, labelled, readings), readings))
        return first.weighed.columns

    np.testing.assert_equal(columns([0]), columns([1, 3]))
    assert not columns([0])["votes_by_words"][3]


def test_a_fitted_vocabulary_gives_nothing_to_a_text_unlike_all_examples(default, shelves):
    assert default(["Lorem ipsum dolor sit amet.", SENSORS], vocabulary=shelves, language="en") == [[], []]


def test_a_few_examples_leave_the_shipped_ranker_much_as_it_is(default, sentence_encoder):
    vocabulary = load_vocabulary(THESAURUS, encoder=sentence_encoder).fit(INDEXED)

    def confidences():
        return {one["id"]: one["confidence"] for one in default(SENSORS, vocabulary=vocabulary, min_confidence=0)}

    corrected = confidences()
    vocabulary.finder.rankers = shipped_rankers()
    assert corrected != confidences()
    assert corrected == pytest.approx(confidences(), abs=0.2)


def saved_terms(folder):
    return set(storage.read(folder).groups["main.examples"]["counts/columns"])


def test_no_word_of_only_one_document_is_saved(sentence_encoder, tmp_path):
    private = {"title": "On whales", "abstract": "Zbigniew has account 739184.", "subjects": ["C3"]}
    load_vocabulary(CODES, encoder=sentence_encoder).fit([*DOCUMENTS, private, private]).save(tmp_path)
    assert saved_terms(tmp_path).isdisjoint(count_terms(["Zbigniew account 739184"]).indices)
    assert saved_terms(tmp_path).issuperset(count_terms(["whales lemon"]).indices)


def test_format_1_opens_whole_and_loses_its_lone_words_when_it_is_saved_again(tmp_path):
    folder = ROOT / "tests/formats/vocabulary-1"
    old = load_vocabulary(folder)
    assert repr(old) == "<Vocabulary of 15 subjects in 'en', fitted on 12 documents>"
    assert Subject(f"{URI}sensors", "Sensor networks, Wireless", ("WSN",), (f"{URI}distributed",)) in old.subjects
    old.save(tmp_path)
    assert load_vocabulary(tmp_path).digest() == old.digest()
    assert saved_terms(folder) - saved_terms(tmp_path) >= set(count_terms(["harvest"]).indices)


def test_annifs_training_tsv_is_fitted_on(cli, sentence_encoder, tmp_path):
    lines = [f"{one['abstract']}\t<{one['subjects'][0]}>\n" for one in DOCUMENTS]
    (tmp_path / "train.tsv").write_text("".join(lines))
    (tmp_path / "codes.tsv").write_text("".join(f"<{one['id']}>\t{one['label']}\n" for one in CODES))
    options = ["--train", tmp_path / "train.tsv", "--encoder", sentence_encoder, "-o", tmp_path / "saved"]
    assert cli("vocabulary", tmp_path / "codes.tsv", *options)[0] == 0
    assert "fitted on 24 documents" in repr(load_vocabulary(tmp_path / "saved"))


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
    saved = json.loads((folder / "record.json").read_text())
    tag = load_pipeline(ROOT / "tests/formats/v3/self-attn")
    found = tag(saved["text"], vocabulary=load_vocabulary(folder), top_k=10, min_confidence=0)
    assert {one["id"]: one["confidence"] for one in found} == pytest.approx(saved["confidences"], rel=1e-2)


@pytest.mark.slow
def test_it_is_shared_through_the_hub(sentence_encoder, tmp_path):
    vocabulary = load_vocabulary(THESAURUS, encoder=sentence_encoder)
    vocabulary.finder.encoder.name = "team/encoder"
    vocabulary.save(tmp_path / "saved")
    with Hub() as hub:
        hub.add("team/encoder", sentence_encoder)
        python("-c", LOOPBACK_ONLY + SHARE, tmp_path / "saved", env=hub.environment(tmp_path / "home"))
        hub.shutdown()
    assert (set(hub.files["team/subjects"]), hub.private["team/subjects"]) == ({"README.md", FILE}, True)
