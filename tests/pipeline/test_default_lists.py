"""The list that a user gets from the default pipeline, for any text."""

import warnings

import pytest

from kp_transformers.modeling.documents import as_document

from ..languages.samples import PAPERS, TERMS
from ..tiny import ROOT, keys, texts
from .samples import FOOTBALL, PAPER, RECIPE


def lowered(phrases):
    return {text.lower() for text in texts(phrases)}


def test_words_of_one_stem_are_phrases_of_their_own(tag):
    text = "Community and communism. Communication holds a community together, and communism fears communication."
    found = tag(text, kind="present", min_confidence=0, diversity=0)
    spans = {phrase["key"]: len(phrase["spans"]) for phrase in found}
    assert [spans[word] for word in ("community", "communism", "communication")] == [2, 2, 2]


def test_a_stop_word_removes_only_its_own_forms(tag):
    text = "Organ donation saves lives. Rates of organ donation are rising."
    assert "organ donation" in keys(tag(text, stop_words=["organic"]))
    assert "organ donation" not in keys(tag(text, stop_words=["organs"]))


def test_a_term_is_one_however_it_is_hyphenated(tag):
    text = "Bio-char improves soil. We buried biochar, and the bio char stayed."
    [phrase] = tag(text, candidates=["biochar"])
    assert [text[start:end] for start, end in phrase["spans"]] == ["Bio-char", "biochar", "bio char"]
    for argument in ("given", "exclude", "stop_words"):
        found = tag(text, min_confidence=0, **{argument: ["bio-chars"]})
        assert not {"biochar", "bio-char", "bio char"} & lowered(found)


@pytest.mark.parametrize(
    ("text", "wanted", "strays"),
    [
        (
            "The kettle arrived quickly, and it boils water quietly.",
            "kettle",
            {"arrived", "boils", "quietly", "quickly"},
        ),
        ("We interviewed 40 nurses about burnout and shift work.", "burnout", {"interviewed", "interviewed 40"}),
        ("price of oak flooring", "oak flooring", {"price of"}),
        (FOOTBALL, "goalkeeper", {"won", "praised", "sang", "saved"}),
    ],
)
def test_only_terms_are_listed(tag, text, wanted, strays):
    found = lowered(tag(text))
    assert wanted in found
    assert not strays & found


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The prize went to Ingrid Halvorsen, a chemist. Halvorsen studies catalysts.", "Ingrid Halvorsen"),
        ("A portrait of Tariq Benhaddou hangs in the town hall.", "Tariq Benhaddou"),
    ],
)
def test_a_name_is_listed_whole_and_once(tag, text, name):
    found = set(texts(tag(text)))
    assert name in found
    assert not found & set(name.split())


@pytest.mark.parametrize(
    ("text", "wanted", "stray"),
    [
        ("The ministry has denied responsibility for the leak.", "ministry", "denied responsibility"),
        ("The storm sank seven trawlers and damaged 20 buildings.", "storm", "seven trawlers"),
        ("Rangers watch the fires burning near the coast.", "fires", "fires burning"),
        ("The United States is raising tariffs on steel.", "United States", "The United States"),
    ],
)
def test_clauses_amounts_and_articles_are_no_terms(default, text, wanted, stray):
    found = texts(default(text))
    assert wanted in found
    assert stray not in found


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The mayor, Ingrid Halvorsen, has resigned. Ms Halvorsen is silent, but Ms Halvorsen is ill.", "Halvorsen"),
        ("The club has signed Tariq Benhaddou. Fans adore Tariq, and sang for Tariq all night.", "Tariq"),
        ("Doctors are treating ailing dictator Suharto. The doctors say Suharto is stable.", "Suharto"),
    ],
)
def test_a_person_is_listed_once(default, text, name):
    assert len([phrase for phrase in texts(default(text)) if name in phrase.split()]) == 1


def test_a_word_gives_way_to_the_known_term_that_it_is_always_in(default):
    found = lowered(default("Wildfires forced thousands to flee their homes in northern California."))
    assert "northern california" in found
    assert "california" not in found


@pytest.mark.parametrize(
    "arguments", [{"stop_words": ["northern"]}, {"candidates": ["California", "northern California"]}]
)
def test_a_word_stays_if_the_caller_asks_for_it_or_bars_its_term(default, arguments):
    text = "Wildfires forced thousands to flee their homes in northern California."
    assert "California" in texts(default(text, diversity=0, **arguments))


def test_a_word_that_stands_only_inside_listed_terms_is_not_listed(default):
    text = "Wireless sensor networks need care. Sensor nodes run on small batteries, and the nodes fail."
    found = lowered(default(text, min_confidence=0, top_k=20))
    assert {"wireless sensor networks", "sensor nodes"} <= found
    assert "sensor" not in found


def test_no_phrase_starts_with_an_article(default):
    found = lowered(default("Buses in the city are late, and the elderly in the Netherlands wait for the bus."))
    assert "netherlands" in found
    assert [phrase for phrase in found if phrase.startswith("the ")] == []


def test_a_place_is_not_short_for_one_of_its_parts(tag):
    text = "Drought in Australia. Farms across Australia are dry, and so are those of Western Australia."
    assert "Australia" in texts(tag(text))


def test_no_guess_repeats_a_listed_phrase_in_another_form(tag):
    text = (ROOT / "examples/crawling.txt").read_text()
    forms = {"focused crawler", "focused crawling"}
    assert len(forms & set(keys(tag(text, top_k=50, min_confidence=0)))) == 1
    assert forms <= set(keys(tag(text, top_k=50, min_confidence=0, diversity=0)))


def test_a_list_ends_at_the_checkpoints_floor_unless_the_call_lifts_it(tag):
    floor = tag.settings().min_confidence
    text = "Honey bees dance to share news."
    usual = tag(text)
    long = tag(text, top_k=10, min_confidence=0)
    assert 0 < len(usual) < len(long) == 10
    assert min(phrase["confidence"] for phrase in usual) >= floor > min(phrase["confidence"] for phrase in long)
    assert len(tag(PAPER, top_k=50)) < 50


@pytest.mark.parametrize("text", ["Killer whales hunt.", "Coffee growers in Honduras and their credit unions.", RECIPE])
def test_no_name_is_guessed(tag, text):
    absent = [
        phrase["keyphrase"] for kind in ("all", "absent") for phrase in tag(text, kind=kind) if not phrase["present"]
    ]
    assert all(word.islower() or word in text for phrase in absent for word in phrase.split())


def test_every_language_is_read_without_a_warning(default):
    with warnings.catch_warnings(action="error"):
        found = default(list(PAPERS.values()))
    for term, phrases in zip(TERMS.values(), found, strict=True):
        assert term.lower() in lowered(phrases)


def test_a_records_language_does_not_silence_its_text(default):
    assert default(PAPERS["zh"] | {"LA": "en"}) == default(PAPERS["zh"])
    assert default(PAPER | {"LA": "zh"}) == default(PAPER)


@pytest.mark.parametrize("title", ["", "  ", "[No title available]"])
def test_spans_count_a_blank_title(default, title):
    abstract = "Honey bees dance."
    [phrase] = default({"title": title, "abstract": abstract}, candidates=["honey bee"])
    assert [f"{title}\n{abstract}"[start:end] for start, end in phrase["spans"]] == ["Honey bees"]


@pytest.mark.parametrize(
    ("title", "language"),
    [("Arte en Madrid", "es"), ("Wohnen im Alter", "de"), ("La Nina events", "en"), ("git ssh tmux", "en")],
)
def test_a_stop_word_inside_a_title_tells_its_language(default, title, language):
    assert default.language_of(as_document(title), default.settings()) == language


@pytest.mark.parametrize("title", ["Brain tumours", "Oil spills", "Data breaches", "graphs"])
def test_a_known_term_is_not_taken_for_a_sentence(default, title):
    assert texts(default(title)) == [title]


def test_a_sites_section_is_not_guessed(default):
    text = "Россия и Китай начали переговоры о торговле, сообщило министерство экономики России."
    assert "в России" in texts(default(text, kind="absent", min_confidence=0))
    assert not [phrase for phrase in texts(default(text, min_confidence=0.01, top_k=30)) if phrase.startswith("в ")]
