import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kp_transformers.formats.file import File
from kp_transformers.formats.text import Markdown
from kp_transformers.lexicon.word_lists import learn_word_lists
from kp_transformers.modeling.text.frozen import English2
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.modeling.text.spans import Spans
from kp_transformers.modeling.text.words import Trait, hash_words

from ..tiny import DOCUMENTS, ENGLISH_1

LESSON = {
    "title": "",
    "abstract": "Study design: We gave 5 mg to Vibrio spp. in a warehouse. Patients optimize low carbon search and "
    "retrieval of plants. Case report: It took 2 weeks.",
    "keyphrases": ["in vitro", "Escherichia coli", "E. coli", "troponin I", "Down syndrome", "syndrome", "bis(ethyl)"],
}
LISTS = json.loads(json.dumps(learn_word_lists([LESSON] * 10 + DOCUMENTS)))
ENGLISH_2 = English2(LISTS)

PIECES = [
    *"()[]{}<>$\\&;#*_`~.,:-/+=@'\"^\n\u00ad…%",
    *"E A I in vitro poly coli U.S St 2,3 5' mg 12 <b> </b> <p> &amp; Results: © Na+ CO de 中文 .NET graph".split(),
    *[" "] * 12,
]
jumble = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


def candidates(text, analyzer=ENGLISH_2):
    spans = Spans(Passage.read(analyzer, text))
    return {spans.passage.spelling(start, row + 1) for row, start in zip(*spans.likely.nonzero(), strict=True)}


def words(text):
    """With a bar wherever a phrase must end."""
    marked = ("|" if word.has(Trait.BREAK) else word.text for word in Passage.read(ENGLISH_2, text).words)
    return " | ".join(filter(None, map(str.strip, " ".join(marked).split("|"))))


def test_lists_are_learned():
    assert {"escherichia coli", "e coli", "in vitro"} <= set(LISTS["bound_pairs"])
    assert "down syndrome" not in LISTS["bound_pairs"]
    assert (LISTS["opening_pairs"], LISTS["closing_pairs"]) == (["down syndrome", "in vitro"], ["troponin i"])
    assert {"mg", "weeks"} <= set(LISTS["units"])
    assert {"study design", "case report"} <= set(LISTS["headings"])
    assert "spp" in LISTS["abbreviations"]
    assert "warehouse" in LISTS["common_words"]


def test_endings_of_many_words_are_detachable():
    compounds = " ".join(f"drug{number}-induced k-means" for number in range(25))
    analyzer = English2(learn_word_lists([{"abstract": compounds, "keyphrases": []}]))
    assert candidates("aspirin-induced", analyzer) == {"aspirin", "aspirin-induced"}
    assert candidates("aspirin-induced") == {"aspirin-induced"}


@pytest.mark.parametrize(
    "term",
    [
        *"COVID-19 C++ C# .NET k-means 802.11n naïve Node.js TCP/IP A* H.264 R&D 2,3-butanediol CD4+".split(),
        *"N,N-dimethylformamide 5'-nucleotidase benzo[a]pyrene Na+/K+-ATPase Na+,K+-ATPase O157:H7 Cl−".split(),
        *["E. coli", "S. aureus", "J. M. Coetzee", "in vitro", "Mt. Everest", "Procter & Gamble"],
        *["poly(lactic acid)", "poly(3-hydroxybutyrate)", "poly(butylene adipate-co-terephthalate)"],
    ],
)
@pytest.mark.parametrize("frame", ["It is {}.", "({})", "{}, then", "“{}”"])
def test_a_term_is_a_candidate_only_whole(term, frame):
    assert candidates(frame.format(term)) == {term}


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("Escherichia coli strains", "Escherichia coli", "coli strains"),
        ("In vitro fertilization", "In vitro fertilization", "vitro fertilization"),
        ("with Down syndrome", "Down syndrome", "Down"),
        ("against hepatitis B. Patients fell", "hepatitis B", "B. Patients"),
        ("lack of vitamin A causes it", "vitamin A", "A causes"),
        ("Learning A Model", "Model", "Learning A"),
        ("troponin I levels", "troponin I", "I levels"),
        ("in this paper I argue", "paper", "paper I"),
        ("of NO synthase", "NO synthase", "of NO"),
        ("the U.S. Supreme Court", "U.S. Supreme Court", "U.S"),
        ("in the U.S. The court", "U.S.", "U.S. The court"),
        ("Vibrio spp. infections", "Vibrio spp. infections", "Vibrio spp"),
        ("of e . coli in <digit> sites", "e . coli", "coli"),
        ("Cr(VI) removal", "Cr(VI) removal", "VI) removal"),
        ("Ca(2+) channels", "Ca2+ channels", "Ca"),
        ("the interface(BCI) works", "BCI", "interface(BCI)"),
        ("the model(s) works", "model", "model(s)"),
        ("Search & Retrieval", "Retrieval", "Search &"),
        ("metformin at 500 mg/day", "metformin", "mg/day"),
        ("with 5 g/L glucose", "glucose", "g/L glucose"),
        ("of M. plants", "M. plants", "M."),
        ("metformin for 12 weeks", "metformin", "12 weeks"),
        ("metformin (p < 0.001)", "metformin", "p"),
        ("#Solar panels", "Solar", "Solar panels"),
        ("it needs tuning", "tuning", "needs"),
        ("um yeah I’ll bake", "bake", "I’ll bake"),
        ("Los huertos de las familias y sus plantas.", "huertos", "Los huertos"),
        ("We study the van der Waals forces of a gas.", "van der Waals forces", "the van"),
    ],
)
def test_where_phrases_start_and_end(text, wanted, unwanted):
    found = candidates(text)
    assert wanted in found
    assert unwanted not in found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<p class="a">CO<sub>2</sub> <i>capture</i></p><p>in&nbsp;soil</p>', "CO2 capture | in soil"),
        ("<jats:title>Abstract</jats:title><jats:p>H<jats:sub>2</jats:sub>O</jats:p>", "H2O"),
        ("C<br>code<script>var x</script><!-- note -->", "C | code"),
        ("disease<sup>1,2</sup> risk", "disease risk"),
        ("Crohn&amp;#39;s &lt;i&gt;gut&lt;/i&gt; &madeup; flora", "Crohn's gut | flora"),
        ("if a <b and c> d", "if a | b and c | d"),
        ("A **binary *max* heap** in [`heapq`](docs/x.md) ![plot](a.png)", "A binary max heap in heapq"),
        ("# Heaps\nthey sort\n```\nimport os\n```\nsnake_case_name", "Heaps | they sort | snake_case_name"),
        (r"Schr\"odinger, Erd\H{o}s, Ha{\"\i}m, Stra{\ss}e", "Schrödinger | Erdős | Haïm | Straße"),
        (r"\emph{fast} $k$-means~\cite{x} in $O(n \log n)$ for CO$_2$", "fast k means | in | for CO2"),
        ("from $5 up to $10", "from | 5 up to | 10"),
        ("speech recog-\nnition in a ware- house", "speech recognition in a warehouse"),
        ("low- carbon micro- and macro-level ﬁlm", "low carbon micro | and macro level film"),
        ("STUDY DESIGN: Falls. OTHER PART: Rest. Results: Less. © 2021 Acme Ltd.", "Falls | Rest | Less"),
        ("Background We fell. Methods Nurses helped.", "We fell | Nurses helped"),
        ("Background Subtraction is hard.", "Background Subtraction is hard"),
        ("Falls. (PsycINFO Database Record (c) 2019 APA, all rights reserved)", "Falls"),
        ("Falls. Trial registration: NCT01234567.", "Falls"),
        ("[00:04] Ann Lee: The aid [sighs]\n[00:09] Speaker 2: works", "The aid | works"),
        ("Ann: The aid\nBob: works\nAnn: well", "The aid | works | well"),
        ("Ann: the aid\nBob: works\nDr. Eve: well", "the aid | works | well"),
        ("Host: Why rent? Guest: Low pay. Host: Go on.", "Why rent | Low pay | Go on"),
        ("a wareh... More plants... Tchaikovsky...", "a | More plants | Tchaikovsky"),
        ("COVID-\n19. Funding: Acme.", "COVID 19"),
        ("RT @some_one: solar power via @other", "solar power via"),
        ("olive oil\nred onions\ngoat cheese", "olive oil | red onions | goat cheese"),
        ("We grow binary\ntrees.", "We grow binary trees"),
        ("leather ca...\ngreen plants...", "leather | green plants"),
        ("a review 这个手机的电池非常耐用 of phones", "a review | of phones"),
    ],
)
def test_what_is_passed_over(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("tumour centres", "tumor center"),
        ("optimised haemodynamics", "optimized hemodynamics"),
        ("β-catenin", "beta catenin"),
        ("U.S. oil & gas", "US oil and gas"),
        ("CO<sub>2</sub>", "CO₂"),
        (r"L\'evy flights", "Levy flight"),
    ],
)
def test_spellings_share_a_key(one, other):
    assert ENGLISH_2.phrase_key(one) == ENGLISH_2.phrase_key(other)


def test_other_words_keep_the_keys_of_english_1():
    text = "precise four-hour tours of poets' analyses, C++ matrices and <digit> naïve flours"
    assert ENGLISH_2.phrase_key(text) == ENGLISH_1.phrase_key(text)


def test_a_lone_statistic_is_no_phrase_even_if_it_is_a_known_keyphrase():
    spans = Spans(Passage.read(ENGLISH_2, "p < 0.01 for R"))
    assert [spans.passage.spelling(start, 1) for start in spans.whole[0].nonzero()[0]] == ["R"]


def test_keys_are_part_of_the_checkpoint_format():
    key = ENGLISH_2.phrase_key("Colours of E. coli & poly(α-olefins) in 2,3-diols")
    assert key == "color of e coli and poli alpha olefin in 2,3 diol"


def test_spans_index_the_users_string():
    passage = Passage.read(ENGLISH_2, r"On <b>CO<sub>2</sub> recog- nition</b>.", title=r"The Schr\"odinger cat")
    assert [passage.text[slice(*passage.span(*run))] for run in ((1, 2), (5, 2))] == [
        r"Schr\"odinger cat",
        "CO<sub>2</sub> recog- nition",
    ]
    assert passage.spelling(5, 2) == "CO2 recognition"


@pytest.mark.parametrize("analyzer", [ENGLISH_1, ENGLISH_2])
def test_html_in_a_markdown_file(analyzer, tmp_path):
    (tmp_path / "a.md").write_text("CO<sub>2</sub> capture, in C<br>")
    [row] = Markdown(File(tmp_path / "a.md"))
    assert candidates(row.document["abstract"], analyzer) == {"CO2", "capture", "CO2 capture", "C"}


@pytest.mark.parametrize(
    ("label", "is_tidy"), [("E. coli", True), ("Cr(VI)", True), ("a, b", False), ("sea ice</b>", False)]
)
def test_tidy_labels(label, is_tidy):
    assert ENGLISH_2.is_tidy(label) == is_tidy


def test_the_analyzer_goes_to_other_processes():
    assert candidates("in vitro", pickle.loads(pickle.dumps(ENGLISH_2))) == {"in vitro"}


@settings(max_examples=300)
@given(jumble, jumble | st.text(max_size=40))
def test_offsets_are_in_order_and_in_the_text(title, body):
    passage = Passage.read(ENGLISH_2, body, title)
    assert passage.offsets[:, 0].tolist() == sorted(passage.offsets[:, 0])
    assert all(0 <= start <= end <= len(passage.text) for start, end in passage.offsets)
    for word, (start, end) in zip(passage.words, passage.plain_offsets.tolist(), strict=True):
        assert word.has(Trait.BREAK) or passage.plain[start:end].startswith(word.text)


@settings(max_examples=300)
@given(jumble)
def test_a_candidate_has_the_hash_of_its_spelling(text):
    spans = Spans(Passage.read(ENGLISH_2, text))
    for row, start in zip(*spans.likely.nonzero(), strict=True):
        assert spans.hashes[row, start] == hash_words(ENGLISH_2.phrase_words(spans.passage.spelling(start, row + 1)))
