"""Which paragraphs of an article are its text."""

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from .exports import saved
from .test_articles import ABSTRACT, AFFILIATION, BODY, REFERENCE, TITLE, pdf
from .test_reading import first_document

HEADINGS = ["Abstract", "Summary", "SUMMARY", "Keywords", "References", "Bibliography", "5. Literatur", "Funding"]
HEADINGS += ["Acknowledgements", "Contributors", "Introduction", "Chapter 2", "Appendix"]
PROSE = [
    ABSTRACT,
    BODY,
    "It rained.",
    "The marsh drowned in 1998, and nobody noticed.",
    "Roe (1990) found that dunes move, but Doe et al. (2004, p. 7) did not.",
    "Doe, J. was appointed in 2011 to lead the survey of the inner marsh.",
    "1. In 2019 the council opened two sluices, and closed one.",
    "Write to jo@example.org if your boat blocks the channel.",
    "The Department of Roads, Lakeside University and Bay College agreed.",
    "Received wisdom holds that the bay froze in 1963.",
    "Copyright law does not cover tide tables.",
    "The council pays for dredging, and the harbour pays for buoys.",
    "They are hard to choose, and we chose badly.",
    "THE HARBOUR IS NOT LIABLE FOR DAMAGE BY STORMS.",
    "Die Flut trägt Sand in die Bucht, und der Sturm trägt ihn hinaus.",
]
CITATIONS = [
    REFERENCE,
    "[2] R. Roe and J. Doe, “Sand in shallow bays,” Coastal Notes, vol. 5, pp. 3-8, 1991.",
    "3. Roe RA, Doe J. How the grasses of young dunes hold sand in a storm. Coast Notes. 1992;6:1-9.",
    "Doe, Jo. 2004. The Inner Marsh. Lakeside: Bay Press.",
]


def word(paragraphs):
    document = docx.Document()
    for paragraph in [TITLE, *paragraphs]:
        document.add_paragraph(paragraph)
    return saved(document)


@pytest.mark.parametrize("name", ["a.docx", "a.pdf"])
@settings(max_examples=60)
@given(sections=st.lists(st.tuples(*map(st.sampled_from, (HEADINGS, ["", *CITATIONS], PROSE))), min_size=1, max_size=6))
def test_no_prose_is_lost_whatever_the_headings(name, sections, tmp_path):
    paragraphs = [paragraph for section in sections for paragraph in section if paragraph]
    content = word(paragraphs) if name == "a.docx" else pdf([(18, TITLE), *((8, one) for one in paragraphs)])
    text = first_document(tmp_path, name, content)["abstract"]
    for prose in PROSE:
        assert text.count(prose) == paragraphs.count(prose)


def test_a_report_that_ends_in_a_summary_is_whole(tmp_path):
    paragraphs = ["Tasks", "dredge the channel", "It rained.", "Buoys were moved.", "Costs rose.", "Summary", "Done."]
    assert first_document(tmp_path, "a.docx", word(paragraphs))["abstract"].split("\n\n") == paragraphs


@pytest.mark.parametrize("heading", ["References", "7. Daftar Pustaka", "KAYNAKÇA", "参 考 文 献", "المراجع"])
def test_each_chapter_loses_only_its_references(heading, tmp_path):
    content = word([AFFILIATION, ABSTRACT, heading, *CITATIONS, "Chapter 2", BODY, heading, *CITATIONS])
    assert first_document(tmp_path, "a.docx", content)["abstract"] == f"{ABSTRACT}\n\nChapter 2\n\n{BODY}"


@pytest.mark.parametrize(
    ("lines", "keywords"),
    [
        (["Mots-clés : marée ; sable, fin"], ["marée", "sable, fin"]),
        (["Ключевые слова: прилив, песок."], ["прилив", "песок"]),
        (["【关键词】潮汐；泥沙"], ["潮汐", "泥沙"]),
        (["الكلمات المفتاحية: المد، الرمال"], ["المد", "الرمال"]),
        (["K E Y W O R D S", "tides · salt marsh"], ["tides", "salt marsh"]),
        (["Keywords: Tides. E. coli. Salt marsh."], ["Tides", "E. coli", "Salt marsh"]),
        (["Index Terms—2,3-butanediol, tides"], ["2,3-butanediol", "tides"]),
        (["Keywords:\nTides\nSalt marsh"], ["Tides", "Salt marsh"]),
    ],
)
def test_a_line_of_keywords(lines, keywords, tmp_path):
    document = first_document(tmp_path, "a.docx", word([ABSTRACT, *lines, BODY]))
    assert document["keyphrases"] == keywords
    assert document["abstract"] == f"{ABSTRACT}\n\n{BODY}"
