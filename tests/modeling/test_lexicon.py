import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from kp_transformers.lexicon.corpus import Corpus, extend_lexicon, new_lexicon
from kp_transformers.modeling.inputs.batch import Batch, Window
from kp_transformers.modeling.inputs.builder import (
    SPAN_FEATURES,
    WORD_FEATURES,
    key_features,
    span_features,
    word_features,
)
from kp_transformers.modeling.inputs.lexicon import Lexicon, PackedStrings
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.modeling.text.spans import Spans
from kp_transformers.modeling.text.words import HashIndex, hash_phrases

from ..tiny import DOCUMENTS, ENGLISH_1, passage

TWO = [
    {
        "title": "Graph Mining",
        "abstract": "We like graph mining. A Markov chain helps.",
        "keyphrases": ["Graph Mining", "Markov Chain"],
    },
    {"title": "", "abstract": "On mining and a Markov chain.", "keyphrases": ["graph-mining"]},
]


def lexicon_of(documents, most_phrases=None):
    corpora = [Corpus(ENGLISH_1, documents, 384)]
    return extend_lexicon(new_lexicon(ENGLISH_1, corpora, "", "", vocab_size=1000), corpora, 1, most_phrases)


@pytest.fixture(scope="module")
def tokenizer(tiny_folder):
    return AutoTokenizer.from_pretrained(tiny_folder)


@given(st.text() | st.sampled_from(["<pad> <sep>", "<0x41>", "  a ,b\r\n", "▁x"]))
def test_the_tokenizer_is_lossless(tokenizer, text):
    assert tokenizer.decode(tokenizer(text)["input_ids"], skip_special_tokens=True) == text


def test_a_known_word_is_one_id(tokenizer):
    assert tokenizer.tokenize(" train a C++ classifier.") == [" train", " a", " C++", " classifier", "."]


def test_the_inventory_pools_spellings_and_takes_the_case_of_running_text():
    lexicon = Lexicon.unpack(lexicon_of(TWO).pack(), "english-1")
    assert lexicon.phrases == ["graph mining", "Markov chain"]
    assert lexicon.phrase_counts.tolist() == [2, 1]
    assert lexicon.common_phrases.tolist() == [0]


def test_counts():
    spans = Spans(Passage.read(ENGLISH_1, "graph mining, Markov chain"))
    rows = np.searchsorted(spans.keys, hash_phrases(ENGLISH_1.distinct_phrases(["graph mining", "Markov chain"])))
    assert lexicon_of(TWO).statistics(spans)[rows].tolist() == [[1, 2, 1, 1], [2, 1, 1, 1]]


def test_leaving_a_document_out_equals_never_having_seen_it():
    documents = DOCUMENTS + [DOCUMENTS[0] | {"keyphrases": ["anchor text", "harvest rate"]}] * 6
    spans = Spans(passage(documents[0]))
    left_out = lexicon_of(documents).statistics(spans, ENGLISH_1.distinct_phrases(documents[0]["keyphrases"]))
    assert left_out.any()
    assert (left_out == lexicon_of(documents[1:]).statistics(spans)).all()


def test_extending_keeps_ids_and_adds_phrases():
    old = lexicon_of(TWO)
    new = Corpus(
        ENGLISH_1, [{"title": "", "abstract": "Bees.", "keyphrases": ["apiculture", "graph mining"]}], 384
    ).extend(old, 5)
    assert new.phrases == [*old.phrases, "apiculture"]
    assert new.phrase_counts.tolist() == [3, 1, 1]
    assert new.common_phrases.tolist() == [0, 2]
    assert new.word_keys == [*old.word_keys, "apicultur"]


@given(st.text(max_size=40) | st.sampled_from([document["abstract"] for document in DOCUMENTS]))
def test_features_are_finite_and_of_the_declared_width(fitted, text):
    window = Window(Passage.read(ENGLISH_1, text), fitted("SelfAttnKP+spans").lexicon)
    batch = Batch([window])
    by_key = key_features(batch)
    words, spans = word_features(batch, by_key), span_features(batch, by_key, *np.nonzero(batch.candidates))
    assert words[batch.is_word].shape == (len(window.passage), WORD_FEATURES)
    assert spans.shape == (window.candidates.sum(), SPAN_FEATURES)
    assert np.isfinite(words).all()
    assert np.isfinite(spans).all()


@given(data=st.data(), kind=st.sampled_from([np.int32, np.int64]))
def test_an_index_finds_what_a_list_does(data, kind):
    limits = np.iinfo(kind)
    values = st.integers(limits.min, limits.max) | st.integers(-3, 3) | st.sampled_from([limits.min, limits.max])
    table = data.draw(st.lists(values, max_size=30))
    wanted = table + data.draw(st.lists(values, max_size=10))
    index = HashIndex(np.array(table, kind))
    places = [table.index(one) if one in table else -7 for one in wanted]
    assert index.find(np.array(wanted, kind), missing=-7).tolist() == places
    assert [index.find_one(one, missing=-7) for one in wanted] == places


@given(st.lists(st.text(st.characters())), st.slices(5))
def test_packed_strings_read_as_their_list(strings, part):
    packed = PackedStrings(strings)
    assert list(packed) == strings
    assert [packed[place] for place in range(-len(strings), len(strings))] == 2 * strings
    assert packed[part] == strings[part]
    assert packed != [*strings, ""]
    with pytest.raises(IndexError):
        packed[len(strings)]
