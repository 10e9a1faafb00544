import pytest
from hypothesis import given
from hypothesis import strategies as st

from kp_transformers.modeling.text.frozen import blank_boilerplate
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.modeling.text.spans import Spans
from kp_transformers.modeling.text.words import Trait, hash_words, term_of

from ..tiny import ENGLISH_1

prose = st.lists(
    st.sampled_from([*"graph the of k-means C++ . , ( ) 42 é 漢字 🙂 Net".split(), "\n"]), max_size=60
).map(" ".join)


def candidates(text):
    spans = Spans(Passage.read(ENGLISH_1, text))
    return {spans.passage.spelling(start, row + 1) for row, start in zip(*spans.likely.nonzero(), strict=True)}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Web crawling", "web crawl"),
        ("K-Means", "k means"),
        ("human–computer interaction", "Human-Computer Interactions"),
        ("naïve Bayes", "nai\u0308ve bayes"),
        ("naïve", "naive"),
        ("sparse matrices", "sparse matrix"),
        ("user’s needs", "user needs"),
        ("ﬁlter", "filter"),
    ],
)
def test_spellings_share_a_key(one, other):
    assert ENGLISH_1.phrase_key(one) == ENGLISH_1.phrase_key(other)


def test_symbols_keep_keys_apart():
    terms = ["C", "C++", "C#", "F#", "A*", ".NET", "net", "802.11n", "802.11g", "COVID-19", "COVID", "news", "new"]
    assert len({ENGLISH_1.phrase_key(term) for term in terms}) == len(terms)


def test_keys_and_hashes_are_part_of_the_checkpoint_format():
    assert ENGLISH_1.phrase_key("Focused Web-Crawling of <digit> pages") == "focus web crawl of <digit> page"
    assert hash_words(ENGLISH_1.phrase_words("web crawling")) == -7520985972612956682


@pytest.mark.parametrize(
    ("one", "other"), [("multi-task systems", "Multitask system"), ("data sets", "dataset"), ("e-mails", "email")]
)
def test_open_and_closed_compounds_are_one_phrase(one, other):
    assert term_of(ENGLISH_1.phrase_key(one)) == term_of(ENGLISH_1.phrase_key(other))


@pytest.mark.parametrize(
    "term", "COVID-19 C++ C# .NET k-means 802.11n naïve Node.js TCP/IP A* H.264 R&D C++11 end-to-end".split()
)
@pytest.mark.parametrize("frame", ["It is {}.", "({})", "{}, then", "“{}”"])
def test_a_term_is_a_candidate_only_whole(term, frame):
    assert candidates(frame.format(term)) == {term}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("graphs.Trees", {"graphs", "Trees"}),
        ("Graphs\nTrees", {"Graphs", "Trees"}),
        ("graphs\n\ntrees", {"graphs", "trees"}),
        ("binary\ntrees", {"binary", "trees", "binary trees"}),
        ("binary\r\ntrees", {"binary", "trees", "binary trees"}),
        ("cost of care in Peru", {"cost", "care", "Peru", "cost of care", "care in Peru"}),
        ("ontology-based", {"ontology", "ontology-based"}),
        ("C++/Java", {"C++", "Java", "C++/Java"}),
        ("of the 1,000 and 3.5 <digit>", set()),
        ("at https://example.org/graph-trees or www.example.org or ada@example.org or example.org/trees", set()),
    ],
)
def test_candidates(text, expected):
    assert candidates(text) == expected


@pytest.mark.parametrize(
    "notice",
    [
        "© 2020 Elsevier B.V. All rights reserved.",
        "(C) 2015 Elsevier Ltd. All rights reserved.",
        "Copyright © 2012 John Wiley & Sons, Ltd.",
        "© 2021, The Author(s), under exclusive licence to Springer Nature Switzerland AG.",
        "© 2019 by the authors. Licensee MDPI, Basel, Switzerland.",
        "Crown Copyright (C) 2011 Published by Elsevier Inc.",
        "( c ) <digit> elsevier b.v. all rights reserved .",
        "© 2018 IEEE",
        "[No abstract available]",
    ],
)
def test_a_notice_gives_no_candidate(notice):
    assert candidates(f"Graphs. {notice}") == {"Graphs"}


@pytest.mark.parametrize(
    "text", ["We study copyright law.", "Case (c) holds.", "Papers published by students are cited."]
)
def test_prose_about_publishing_is_no_notice(text):
    assert blank_boilerplate(text) == text


def test_text_after_a_leading_notice_is_read():
    assert candidates("© 2019 IEEE. Graphs.") == {"Graphs"}


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("with Monte Carlo tree search (MCTS) here", [("MCTS", "Monte Carlo tree search")]),
        ("the IoT (Internet of Things)", [("IoT", "Internet of Things")]),
        ("many support vector machines ( svms ) .", [("svms", "support vector machines")]),
        ("by semi-supervised learning (SSL) here", [("SSL", "semi-supervised learning")]),
        ("a fast method (Java) here", []),
        ("call foo() or (bar) here", []),
    ],
)
def test_acronym_definitions(text, pairs):
    passage = Passage.read(ENGLISH_1, text)
    found = [(passage.spelling(short, 1), passage.spelling(*long)) for short, *long in Spans(passage).definitions]
    assert found == pairs


@given(st.text(max_size=30), st.text(max_size=80) | prose)
def test_offsets_index_the_text(title, body):
    passage = Passage.read(ENGLISH_1, body, title)
    for word, (start, end) in zip(passage.words, passage.offsets.tolist(), strict=True):
        assert word.has(Trait.BREAK) or passage.text[start:end] == word.text


@given(prose)
def test_a_span_has_the_hash_of_its_spelling(text):
    spans = Spans(Passage.read(ENGLISH_1, text))
    for row, start in zip(*spans.whole.nonzero(), strict=True):
        assert spans.hashes[row, start] == hash_words(ENGLISH_1.phrase_words(spans.passage.spelling(start, row + 1)))


@given(prose, st.integers(8, 30))
def test_windows_hold_each_word_of_the_body_once(body, size):
    passage = Passage.read(ENGLISH_1, body, "Title")
    windows = passage.windows(size)
    assert all(len(window) <= size and window.words[0] == ENGLISH_1.describe("Title") for window in windows)
    assert [word for window in windows for word in window.words[2:]] == passage.words[2:]


def test_windows_end_with_sentences():
    windows = Passage.read(ENGLISH_1, "One two three four five six. " * 10).windows(20)
    assert [window.words[-1].text for window in windows] == ["."] * 5
