import json
import re
import warnings

import pandas as pd
import pytest
import torch
from datasets import Dataset
from huggingface_hub import ModelCard
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from kp_transformers import KeyphraseVectorizer, UsageError, explain, survey, train
from kp_transformers.modeling.documents import as_document
from kp_transformers.modeling.self_attn.unigram import Unigram
from kp_transformers.routing import load_pipeline
from kp_transformers.training.word_vectors import reduce_pieces

from ..pipeline.samples import SENSORS
from ..processes import python
from ..tiny import DOCUMENTS, SMALL_TRANSFORMER, keys, texts
from ..training.test_training import QUICK
from .samples import PAPERS, TERMS

REMOTE = """
import sys
sys.modules["kp_transformers"] = None
from transformers import pipeline

print(pipeline("keyphrase-generation", model=sys.argv[1], trust_remote_code=True)(sys.argv[2], top_k=1)[0]["key"])
"""


@pytest.fixture(scope="module")
def multilingual():
    return load_pipeline("multilingual", device="cpu")


@pytest.fixture(scope="module")
def unigram_encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unigram")
    pieces = [("<s>", 0), ("</s>", 0), ("<unk>", 0), ("▁rare", -14), ("▁the", -3), *((one, -15) for one in "▁aehrt.")]
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 1)])
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    config = BertConfig(vocab_size=len(pieces), hidden_size=8, num_hidden_layers=0, num_attention_heads=1)
    BertModel(config).save_pretrained(folder)
    return str(folder)


def test_a_mixed_corpus_needs_nothing(multilingual):
    found = multilingual([*PAPERS.values(), SENSORS], top_k=3)
    for term, phrases in zip([*TERMS.values(), "wireless sensor networks"], found, strict=True):
        assert term.lower() in map(str.lower, texts(phrases))


def test_a_named_language_is_not_detected(multilingual):
    assert keys(multilingual("Ratones", language="ES")) == keys(multilingual({"text": "Ratones", "language": "es"}))
    assert keys(multilingual("Ciudades", language="es") + multilingual("Ciudades", language="en")) == [
        "ciudad",
        "ciudade",
    ]
    with pytest.raises(UsageError, match="`language` must be one of ar, "):
        multilingual("Gatos", language="Klingon")


def test_absent_phrases_are_only_of_the_texts_language(multilingual):
    lexicon = multilingual.model.lexicon
    stored = {}
    for phrase, words in zip(lexicon.phrases, lexicon.phrase_words, strict=True):
        stored.setdefault(phrase, set()).add(lexicon.word_keys[words[0]].partition("@")[2])
    for language in ("es", "fr", "ru", "zh"):
        absent = texts(multilingual(PAPERS[language], kind="absent", top_k=30, min_confidence=0))
        assert [language in stored[phrase] for phrase in absent] == [True] * 30
    assert multilingual(PAPERS["pt"], kind="absent") == []


def test_an_english_checkpoint_warns_once():
    tag = load_pipeline("corr-rnn")
    with warnings.catch_warnings(record=True, action="always") as caught:
        tag(SENSORS)
        assert not caught
        tag([PAPERS["de"], PAPERS["es"]])
        tag(PAPERS["fr"])
    assert ["reads only English" in str(warning.message) for warning in caught] == [True]


def test_the_command_line_sends_each_document_to_its_model(cli, default, multilingual, tmp_path):
    rows = [PAPERS["es"], {"text": SENSORS}, PAPERS["zh"]]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    found = [json.loads(line)["keyphrases"] for line in cli("generate", tmp_path / "in.jsonl")[1].splitlines()]
    assert list(map(keys, found)) == list(map(keys, [multilingual(rows[0]), default(rows[1]), multilingual(rows[2])]))


def test_existing_keywords_are_known_in_their_language(cli, tmp_path):
    pd.DataFrame([PAPERS["es"] | {"keywords": "Huerto Urbano"}, PAPERS["es"]]).to_csv(tmp_path / "in.csv", index=False)
    assert cli("generate", tmp_path / "in.csv", "--append", "--one-spelling", "-o", tmp_path / "out.csv")[0] == 0
    for cell in pd.read_csv(tmp_path / "out.csv")["keywords"]:
        assert [phrase for phrase in cell.split("; ") if re.fullmatch("(?i)huertos? urbanos?", phrase)] == [
            "Huerto Urbano"
        ]


def test_explain_survey_and_the_vectorizer_read_other_languages():
    assert f'dir="auto"><mark>{TERMS["ar"]}</mark>' in explain(PAPERS["ar"], top_k=1)
    rows = [PAPERS[code] | {"title": f"{PAPERS[code]['title']} {n}"} for code in ("ru", "zh") for n in range(3)]
    assert {TERMS["ru"], TERMS["zh"]} <= {row["term"] for row in survey(pd.DataFrame(rows)).terms}
    vectorizer = KeyphraseVectorizer("multilingual", top_k=3)
    assert vectorizer.fit_transform([PAPERS["ru"]])[0, vectorizer.vocabulary_[TERMS["ru"]]] == 3


@pytest.mark.slow
def test_a_saved_copy_lists_its_languages_and_runs_without_the_package(multilingual, tmp_path):
    multilingual.save_pretrained(tmp_path / "copy")
    assert {"en", "ko", "sv"} <= set(ModelCard.load(tmp_path / "copy/README.md").data.language)
    text = PAPERS["ko"]["abstract"]
    assert python("-c", REMOTE, tmp_path / "copy", text).split() == keys(multilingual(text, top_k=1))


def test_the_piece_table_keeps_characters_and_the_likeliest_pieces(unigram_encoder):
    tokenizer_json, table = reduce_pieces(unigram_encoder, most=11, size=6)
    encoding = Tokenizer.from_str(tokenizer_json).encode("the rare", add_special_tokens=False)
    assert encoding.tokens == ["▁the", "▁", *"rare"]
    assert table.shape == (11, 6)
    assert table[encoding.ids[:3], -2:].equal(torch.tensor([[8.0, 2], [-4, 2], [-4, -2]]))


@pytest.mark.parametrize("text", ["the", "therare", "heart.", "xyz", "txyzhe the", "rare\u00e9"])
def test_words_are_split_into_the_pieces_that_the_tokenizer_gives(unigram_encoder, text):
    tokenizer = Tokenizer.from_file(f"{unigram_encoder}/tokenizer.json")
    assert Unigram(json.loads(tokenizer.to_str()))(text) == tokenizer.encode(text, add_special_tokens=False).ids


@pytest.mark.slow
def test_a_model_is_trained_on_two_languages_and_fine_tuned_on_a_third(unigram_encoder, tmp_path):
    def labelled(code, absent):
        rows = [PAPERS[code] | {"title": letter, "keyphrases": [TERMS[code], absent]} for letter in "abcdef"]
        return Dataset.from_list(rows)

    settings = QUICK | SMALL_TRANSFORMER | {"encoder": unigram_encoder, "piece_size": 6, "warm_start": None}
    english, valid = Dataset.from_list(DOCUMENTS[:6]), Dataset.from_list(DOCUMENTS[6:8])
    first = train("multilingual", [english, labelled("es", "agricultura")], valid, tmp_path / "a", **settings)
    data = labelled("pt", "pedagogia")
    second = train("fine-tune", data, valid, tmp_path / "b", start_from=tmp_path / "a", max_steps=2)
    assert second.piece_table.equal(first.piece_table)
    absent = load_pipeline(tmp_path / "b", min_confidence=0, inherited_absent=True)(
        [PAPERS["es"], PAPERS["pt"], PAPERS["de"]], kind="absent"
    )
    assert list(map(texts, absent)) == [["agricultura"], ["pedagogia"], []]


def test_a_short_title_leans_on_its_neighbours_in_a_file(cli, default, tmp_path):
    title = "Pollution et populations animales"
    titles = [
        "Les jardins de la ville et leurs habitants",
        "Histoire des écoles rurales",
        "Nations, religions, cultures",
        "La pêche dans les lacs du nord",
    ]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": one}) + "\n" for one in [*titles, title]))
    found = [json.loads(line)["keyphrases"] for line in cli("generate", tmp_path / "in.jsonl")[1].splitlines()]
    assert default.language_of(as_document(title), default.settings()) == "en"
    as_french = default(title, language="fr")
    assert found[-1][0]["confidence"] == pytest.approx(as_french[0]["confidence"], rel=1e-3)


def test_an_unsupported_language_is_named():
    with pytest.warns(UserWarning, match="'sw', which is not supported"):
        load_pipeline(None)("Wavuvi wa ziwa hilo wanasema samaki wamepungua kwa sababu ya uchafuzi wa maji.")
