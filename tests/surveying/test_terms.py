import pytest

from kp_transformers.surveying.thesaurus import read_synonyms, write_synonyms

from .samples import Sample, counts, listing, surveyed, two_topics


def saying(text, *phrases):
    return Sample(text, list(phrases))


@pytest.mark.parametrize(
    ("name", "variant", "text"),
    [
        ("sperm whales", "sperm whale", None),
        ("metapopulation", "meta-population", None),
        ("multi-criteria ranking", "multicriteria ranking", None),
        ("distance sampling", "distance sampling methods", None),
        ("abundance estimation", "estimation of abundance", "Estimation of abundance, or abundance estimation."),
        ("passive acoustic monitoring", "PAM", "Passive acoustic monitoring (PAM) works."),
        ("support vector machine training", "SVM training", "A support vector machine (SVM) needs SVM training."),
    ],
)
def test_variants_are_one_term(name, variant, text):
    survey = surveyed([listing(name)] * 3 + [saying(text or variant, variant)] * 2)
    assert counts(survey) == {name: 5}
    assert survey.terms[0]["variants"] == [variant]
    assert survey.documents[-1]["keyphrases"] == [name]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("deep learning", "deep reinforcement learning"),
        ("interval-valued fuzzy sets", "interval valued hesitant fuzzy sets"),
        ("language", "language model"),
        ("social network", "social network analysis"),
        ("population growth", "population growth rate"),
        ("life history", "history of life"),
        ("C", "C++"),
    ],
)
def test_other_terms_stay_apart(one, other):
    assert set(counts(surveyed([listing(one)] * 3 + [listing(other)] * 2))) == {one, other}


def test_a_last_word_is_dropped_if_the_term_always_needs_one():
    heads = ["model", "estimator", "likelihood", "design"]
    samples = [saying(f"We fit a Jolly-Seber (JS) {head}.", "Jolly-Seber") for head in heads]
    samples += [listing("Jolly-Seber model")] * 2
    assert counts(surveyed(samples)) == {"Jolly-Seber model": 6}


def test_a_phrase_that_only_starts_others_is_no_term_and_joins_none():
    wholes = ["multi-criteria decision making", "multi-criteria decision analysis"]
    samples = [saying(f"We use {whole}.", whole, "multi-criteria decision") for whole in wholes * 3]
    samples += [
        saying(f"It is a multi-criteria decision {noun}.", "multi-criteria decision") for noun in ("aid", "tool")
    ]
    assert counts(surveyed(samples)) == dict.fromkeys(wholes, 3)


def test_a_fragment_counts_only_where_it_stands_by_itself():
    samples = [saying("A geographic information system helps.", "geographic information system")] * 8
    samples += [saying("Our geographic information system is new.", "information system")]
    samples += [saying("Firms need an information systems strategy.", "information systems")] * 2
    survey = surveyed(samples)
    assert counts(survey) == {"geographic information system": 9, "information systems": 2}
    assert survey.documents[8]["keyphrases"] == ["geographic information system"]


def test_a_term_is_named_by_its_commonest_form():
    samples = [saying("We use multiple criteria decision analysis.", "multiple criteria decision")] * 20
    samples += [listing("multiple criteria decision analysis"), listing("multiple-criteria decision analysis")]
    samples += [listing("multiple criteria analysis")] * 4
    assert counts(surveyed(samples)) == {"multiple criteria decision analysis": 22, "multiple criteria analysis": 4}


def test_variants_has_forms_that_were_never_keyphrases():
    samples = [listing("camera trap")] * 2 + [saying("We set camera-traps.")]
    assert surveyed(samples).terms[0]["variants"] == ["camera-traps"]


def test_wordings_with_one_acronym_are_joined_only_if_their_words_are_alike():
    def defining(*phrases, acronym):
        return [saying(f"We use a {phrase} ({acronym}).", phrase) for phrase in phrases]

    samples = defining(*["multiple criteria model"] * 3, *["multi-criteria model"] * 2, acronym="MCM")
    samples += defining(*["picture fuzzy set", "spherical fuzzy set"] * 2, acronym="FS")
    samples += defining(*["picture fuzzy set", "probabilistic fuzzy set"] * 2, acronym="PFS")
    assert counts(surveyed(samples)) == {
        "multiple criteria model": 5,
        "picture fuzzy set": 4,
        "spherical fuzzy set": 2,
        "probabilistic fuzzy set": 2,
    }


def test_a_phrase_that_authors_give_another_ones_acronym_is_its_variant():
    samples = [saying("We use spatial mark-resight (SMR).", "spatial mark-resight")] * 3
    samples += [saying("We use spatially explicit mark-resight (SMR).", "spatially explicit mark-resight")] * 2
    assert counts(surveyed(samples)) == {"spatial mark-resight": 5}


def test_an_acronym_with_two_meanings_joins_neither():
    meanings = ["magnetic resonance", "mark recapture"]
    samples = [saying(f"We use {long} (MR).", long, "MR") for long in meanings * 2]
    assert set(counts(surveyed(samples))) == {"MR", *meanings}


def test_an_acronym_does_not_count_where_it_means_something_else():
    samples = [saying("We use computed axial tomography (CAT).", "CAT", "computed axial tomography")] * 5
    samples += [saying("We use computer aided translation (CAT).", "CAT"), saying("We fed a cat.", "cat")]
    assert counts(surveyed(samples)) == {"computed axial tomography": 5}


def rivals(short, long, long_text):
    return [saying(f"We use {short}.", short)] * 40 + [saying(f"We use {long}. {long_text}", long)] * 30


def test_compounds_that_papers_choose_between_are_one_term():
    samples = rivals("tag-release", "catch-tag-release", "")
    samples += [saying("We use tag-release. It was a good catch.", "tag-release")] * 6
    assert counts(surveyed(samples)) == {"tag-release": 76}
    assert counts(surveyed(samples, keep_apart=["catch-tag-release"])) == {"tag-release": 46, "catch-tag-release": 30}


@pytest.mark.parametrize(
    ("short", "long", "long_text"),
    [("water-energy", "water-food-energy", "People need food."), ("small-cell", "non-small-cell", "")],
)
def test_a_compound_whose_extra_word_matters_stays_apart(short, long, long_text):
    assert counts(surveyed(rivals(short, long, long_text))) == {short: 40, long: 30}


@pytest.mark.parametrize(
    ("phrase", "text", "name"),
    [
        ("Sea Ice", "Bears need sea ice.", "sea ice"),
        ("greece", "It rains in Greece.", "Greece"),
        ("greece", "", "Greece"),
        ("TURKEY", "WE WORKED IN TURKEY.", "Turkey"),
        (
            "APPLICATION OF MULTIPLE CRITERIA",
            "AN APPLICATION OF MULTIPLE CRITERIA.",
            "application of multiple criteria",
        ),
        ("Zorbex Estimator", "The method of Zorbex is an estimator.", "Zorbex estimator"),
        ("QZX", "", "QZX"),
    ],
)
def test_a_name_has_the_case_of_running_text(phrase, text, name):
    assert counts(surveyed([saying(text, phrase)] * 2)) == {name: 2}


def test_a_name_keeps_the_capital_that_it_mostly_has():
    samples = [saying("We worked in Turkey.", "Turkey")] * 3 + [saying("We counted each turkey.")]
    assert surveyed(samples).terms[0]["term"] == "Turkey"


def test_an_adjective_is_no_term():
    nouns = ["success", "output", "effort", "rate", "cost"]
    samples = [saying(f"Their reproductive {noun} limits survival.", "reproductive", "survival") for noun in nouns]
    assert counts(surveyed(samples)) == {"survival": 5}


def test_a_term_is_named_by_a_noun_though_its_adjective_is_commoner():
    nouns = ["estimator", "prior", "likelihood", "test", "forecast"]
    samples = [saying(f"We use a non-parametric {noun} here.", "non-parametric") for noun in nouns]
    samples += [saying("We use non-parametric methods here.", "non-parametric methods")] * 2
    assert counts(surveyed(samples)) == {"non-parametric methods": 7}


def test_a_mention_counts_unless_the_phrase_is_seldom_a_keyphrase():
    samples = [listing("krill", "samples"), saying("We took samples of krill.")] + [saying("We took samples.")] * 10
    assert counts(surveyed(samples)) == {"krill": 2}
    assert counts(surveyed(samples, min_keyphrase_share=0)) == {"samples": 12, "krill": 2}


def test_exclude_and_synonyms():
    samples = [listing("orca", "seals"), listing("killer whales", "seals"), saying("We saw a blackfish.")] * 2
    synonyms = {"killer whale": "Orca", "blackfish": "killer whale"}
    survey = surveyed(samples, exclude=["Seal"], synonyms=synonyms)
    assert counts(survey) == {"Orca": 6}
    assert survey.documents[0]["keyphrases"] == ["Orca"]


def test_a_variant_can_be_kept_apart():
    samples = [listing("distance sampling")] * 3 + [listing("distance sampling data")] * 2
    survey = surveyed(samples, keep_apart=["Distance sampling data"])
    assert counts(survey) == {"distance sampling": 5, "distance sampling data": 2}


def two_names():
    samples = two_topics()
    samples += [listing("whales", "song", "acoustic monitoring station")] * 12
    return samples + [listing("whales", "song", "acoustic station")] * 6


def test_likely_synonyms_are_offered_and_can_be_given_back():
    survey = surveyed(two_names())
    assert counts(survey)["acoustic monitoring station"] == 12
    synonyms = read_synonyms(write_synonyms(survey.likely_synonyms).splitlines())
    assert synonyms == {"acoustic station": "acoustic monitoring station"}
    assert counts(surveyed(two_names(), synonyms=synonyms))["acoustic monitoring station"] == 18


def test_terms_with_one_acronym_are_likely_synonyms():
    names = ["autonomous vehicle"] * 3 + ["driverless car", "automated vehicle"] * 2
    survey = surveyed([saying(f"We test an {name} (AV).", name) for name in names])
    assert read_synonyms(write_synonyms(survey.likely_synonyms).splitlines()) == {
        "automated vehicle": "autonomous vehicle"
    }


def test_terms_that_a_paper_contrasts_are_no_likely_synonyms():
    contrast = saying("We compare acoustic stations and acoustic monitoring stations.")
    assert surveyed([*two_names(), contrast]).likely_synonyms == []


def test_a_file_of_synonyms_may_have_comments():
    lines = ["# mine", "#", "C sharp = C#  # 3 papers", "#metoo=me too"]
    assert read_synonyms(lines) == {"C sharp": "C#", "#metoo": "me too"}


def test_no_phrase_reaches_from_one_paper_into_the_next():
    ending = Sample("Krill live in the sea", [])
    opening = Sample("Glaciers melt", [], {"title": "Ice and snow"})
    survey = surveyed([ending, opening, listing("sea ice"), listing("sea ice")])
    assert counts(survey) == {"sea ice": 2}
