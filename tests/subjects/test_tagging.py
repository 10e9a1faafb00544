import json
import math

import numpy as np
import pandas as pd
import pytest
import rispy

from kp_transformers import UsageError, explain, load_vocabulary, survey
from kp_transformers.evaluation.scores import score_subjects
from kp_transformers.modeling.documents import Document
from kp_transformers.routing import load_pipeline
from kp_transformers.subjects.matching import Matcher, find_labels
from kp_transformers.subjects.reading import given_subjects

from ..pipeline.samples import PAPER, RECIPE, SENSORS
from ..tiny import ROOT, texts
from .samples import INDEXED, THESAURUS, URI


@pytest.fixture(scope="module")
def thesaurus(sentence_encoder):
    return load_vocabulary(THESAURUS, encoder=sentence_encoder)


@pytest.fixture(scope="module")
def saved(thesaurus, tmp_path_factory):
    thesaurus.save(folder := tmp_path_factory.mktemp("saved"))
    return folder


@pytest.mark.parametrize(
    ("language", "text", "found", "not_found"),
    [
        ("en", "The organs of a community.", ["Organ", "Communities"], ["Organization", "Communism"]),
        ("en", "In type 2 diabetes mellitus.", ["Diabetes Mellitus, Type 2"], ["Diabetes Mellitus, Type 1"]),
        ("en", "Banks and <i>viruses</i>.", ["Bank (Geography)", "Virus"], ["Geography"]),
        ("en", "Labour organisations and analyses.", ["Labor organization", "Analysis"], []),
        ("en", "Hearing aids, says the WHO. Non-linear.", ["WHO", "Hearing aid"], ["AIDS", "Linear"]),
        ("de", "Die Kosten der Verwaltungen.", ["Verwaltung"], ["Gewalt"]),
        ("zh", "机器学习的应用", ["机器学习"], ["深度学习"]),
    ],
)
def test_a_label_is_found_as_a_text_writes_it(language, text, found, not_found):
    matcher = Matcher(language)
    labels = found + not_found
    matches = find_labels(matcher.index(given_subjects(labels)), matcher.read(Document("", text)))
    assert {labels[number] for number in matches.subjects} == set(found)


def test_a_label_inside_a_longer_one_is_marked():
    matcher = Matcher("en")
    labels = ["Law", "Gambling law", "Gambling"]
    matches = find_labels(matcher.index(given_subjects(labels)), matcher.read(Document("", "Gambling law is law.")))
    found = zip(matches.subjects, matches.starts, matches.is_inside, strict=True)
    assert sorted(found) == [(0, 1, True), (0, 3, False), (1, 0, False), (2, 0, True)]


def test_a_subject_has_its_preferred_label_its_id_and_its_spans(default, thesaurus):
    first, *others = default(SENSORS, vocabulary=thesaurus, top_k=3, min_confidence=0)
    assert (first["keyphrase"], first["id"], first["present"]) == ("Sensor networks, Wireless", f"{URI}sensors", True)
    assert {SENSORS[start:end] for start, end in first["spans"]} == {"wireless sensor networks", "WSNs"}
    assert 1 > first["confidence"] > others[0]["confidence"] >= others[1]["confidence"] > 0


def test_a_subject_is_found_by_meaning_and_a_text_about_none_gets_none(default, sentence_encoder):
    vocabulary = load_vocabulary(["Gambling", "Whales", "Law", "Databases"], encoder=sentence_encoder)
    text = "Betting. Online betting and betting on sports."
    [subject] = default(text, vocabulary=vocabulary)
    assert (subject["keyphrase"], text[slice(*subject["spans"][0])].lower()) == ("Gambling", "betting")
    assert default(["Thanks, and see you on Friday.", ""], vocabulary=vocabulary) == [[], []]
    # The stand-in encoder has random vectors for a few of the recipe's words, and zeros for the rest.
    assert default(RECIPE, vocabulary=vocabulary, min_confidence=0.5) == []


def evidence(vocabulary, text):
    """Each subject's columns, by its label."""
    finder = vocabulary.finder
    [clues] = finder.clues(finder.read([Document("", text)], [[]]))
    columns = finder.evidence(clues, np.arange(len(vocabulary)))
    return pd.DataFrame(columns, index=[subject.label for subject in vocabulary.subjects])


def test_the_ranker_sees_verbs_opposites_and_longer_terms(sentence_encoder):
    vocabulary = load_vocabulary(["Lead", "Fish", "Linear model", "Sugar", "Home"], encoder=sentence_encoder)
    seen = evidence(vocabulary, "The fish may lead to a non-linear model without sugar. See the home page.")
    assert seen.as_verb.idxmax() == "Lead"
    assert seen.is_term["Fish"] > 0.5 > seen.is_term["Lead"]
    assert seen.cut_after["Home"] > 0.5 > seen.cut_after["Fish"]
    assert list(seen.index[seen.as_opposite > 0]) == ["Linear model"]
    assert list(seen.index[seen.negated > 0]) == ["Sugar"]


def test_the_ranker_sees_a_subject_that_only_a_few_words_speak_of(sentence_encoder):
    vocabulary = load_vocabulary(["Gambling", "Whales", "Databases"], encoder=sentence_encoder)
    seen = evidence(vocabulary, "Betting, betting and more betting. " * 5 + "Cetaceans, cetaceans, cetaceans.")
    assert seen.window_cosine["Whales"] > 2 * seen.text_cosine["Whales"]
    assert seen.window_votes["Gambling"] > seen.window_votes["Whales"]


def test_the_ranker_sees_that_a_subject_adds_little_beside_its_twin(sentence_encoder):
    alone = evidence(load_vocabulary(["Gambling", "Whales"], encoder=sentence_encoder), "Betting.")
    twinned = evidence(load_vocabulary(["Gambling", "Betting", "Whales"], encoder=sentence_encoder), "Betting.")
    assert twinned.weight_in_text["Gambling"] < alone.weight_in_text["Gambling"]


def test_of_two_homonyms_the_one_whose_qualifier_fits_wins(default, sentence_encoder):
    vocabulary = load_vocabulary(["Organs (Law)", "Organs (Whales)", "Databases"], encoder=sentence_encoder)
    text = "The organs of cetaceans. We weighed organs of cetaceans."
    seen = evidence(vocabulary, text)
    assert seen.qualifier_cosine.idxmax() == "Organs (Whales)"
    assert list(seen.index[seen.behind_rival > 0]) == ["Organs (Law)"]
    assert texts(default(text, vocabulary=vocabulary)) == ["Organs (Whales)"]


def test_a_description_finds_what_a_label_does_not_say(default, sentence_encoder, tmp_path):
    descriptions = {"Desk A": "lemon cake", "Desk B": "online sports betting", "Desk C": "whales"}
    rows = [{"label": label, "description": text} for label, text in descriptions.items()]
    load_vocabulary(rows, encoder=sentence_encoder).save(tmp_path)
    found = default(["Online gambling on sports.", "A lemon cake."], vocabulary=load_vocabulary(tmp_path))
    assert list(map(texts, found)) == [["Desk B"], ["Desk A"]]


def test_the_default_list_ends_at_the_floor_for_subjects_unless_the_caller_names_one(default, thesaurus, monkeypatch):
    every = default(SENSORS, vocabulary=thesaurus, min_confidence=0)
    monkeypatch.setattr("kp_transformers.subjects.choosing.MIN_CONFIDENCE", every[3]["confidence"])
    assert default(SENSORS, vocabulary=thesaurus) == every[:4]
    assert load_pipeline(None, min_confidence=0)(SENSORS, vocabulary=thesaurus) == every


def test_the_texts_language_is_only_a_wish_for_the_labels(cli, sentence_encoder, tmp_path):
    (tmp_path / "a.csv").write_text("id,label_en\n1,Gambling\n2,Whales\n")
    (tmp_path / "a.txt").write_text("Glücksspiel und Glücksspiel.")
    options = ["--vocabulary", tmp_path / "a.csv", "--encoder", sentence_encoder, "--language", "de"]
    assert "Gambling" in cli("generate", tmp_path / "a.txt", *options)[1]
    assert "not in the `" in cli("generate", tmp_path / "a.txt", *options, "--vocabulary-language", "de")[2].replace(
        "--", "`"
    )


def test_the_pipelines_arguments_choose_among_subjects(default, thesaurus):
    def labels(document=SENSORS, **arguments):
        return texts(default(document, vocabulary=thesaurus, min_confidence=0, **arguments))

    best, *others = labels(top_k=4)
    assert labels(top_k=3, exclude=[best.upper()]) == labels({"text": SENSORS, "given": [f"{URI}sensors"]}, top_k=3)
    assert labels(top_k=3, stop_words=["wireless"]) == others
    assert best not in labels(kind="absent") + labels(max_words=2)
    with pytest.raises(UsageError, match="Give one of them"):
        labels(candidates=["routing"])
    with pytest.raises(TypeError, match="load_vocabulary"):
        default(SENSORS, vocabulary=["routing"])


def test_candidates_that_cannot_be_scored_are_named(tag):
    with pytest.warns(UserWarning, match="1 of 3 .*'a b c d e f g'.* 1 of 3 .*'quokka zymurgy'.*load_vocabulary"):
        tag(SENSORS, candidates=["a b c d e f g", "quokka zymurgy", "machine learning"])


def test_the_measures_are_annifs():
    scores = score_subjects(["a", "x", "b"], {"a", "b", "c", "d"}, [2, 5])
    assert (scores["subject_f1@2"], scores["subject_f1@5"]) == pytest.approx((1 / 3, 4 / 7))
    assert scores["subject_ndcg@2"] == pytest.approx(1 / (1 + 1 / math.log2(3)))
    assert scores["subject_ndcg@5"] == pytest.approx(1.5 / sum(1 / math.log2(rank) for rank in (2, 3, 4, 5)))


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_results_have_labels_and_ids(cli, saved, tmp_path, suffix):
    output = tmp_path / f"out{suffix}"
    assert cli("generate", INDEXED, "--vocabulary", saved, "--top-k", 1, "-o", output)[0] == 0
    read = {".csv": pd.read_csv, ".parquet": pd.read_parquet}.get(suffix, lambda path: pd.read_json(path, lines=True))
    _, phrases, ids = read(output).iloc[1]
    if suffix != ".csv":
        [phrase], [ids] = phrases, ids
        assert phrase["id"] == ids
        phrases = phrase["keyphrase"]
    assert (phrases, ids) == ("Sensor networks, Wireless", f"{URI}sensors")


def test_labels_and_ids_are_written_back(cli, saved, thesaurus, tmp_path):
    labels = {one.id: one.label for one in thesaurus.subjects}
    options = ["--vocabulary", saved, "--top-k", 1, "--min-confidence", 0, "-o"]
    assert cli("generate", ROOT / "examples/papers.csv", "--add", "Topic", *options, tmp_path / "a.csv")[0] == 0
    table = pd.read_csv(tmp_path / "a.csv")
    assert table["Topic_ids"].map(labels).tolist() == table["Topic"].tolist()
    assert cli("generate", ROOT / "examples/library.ris", "--append", *options, tmp_path / "a.ris")[0] == 0
    for record in rispy.load(tmp_path / "a.ris"):
        assert labels[record["notes"][-1]] == record["keywords"][-1]


def test_evaluate_scores_by_id(cli, saved):
    scores = json.loads(cli("evaluate", INDEXED, "--vocabulary", saved, "--k", 1, "--json")[1])["results"]["indexed"]
    assert 0.6 < scores["subject_precision@1"] == scores["subject_ndcg@1"]
    status, _, message = cli("evaluate", ROOT / "examples/valid.jsonl", "--vocabulary", saved)
    assert (status, "No document has `subjects`" in message) == (1, True)


def test_explain_and_survey_take_a_vocabulary(default, sentence_encoder, thesaurus):
    assert f"{URI}crawlers" in explain(PAPER, default, vocabulary=thesaurus)
    vocabulary = load_vocabulary(["Organs", "Organization"], encoder=sentence_encoder)
    rows = [f"{word}: {word.lower()} of kind {kind}." for word in ("Organs", "Organization") for kind in "xyz"]
    found = survey(pd.DataFrame({"text": rows}), default, vocabulary=vocabulary, top_k=1)
    assert {row["term"]: row["documents"] for row in found.terms} == {"Organs": 3, "Organization": 3}
