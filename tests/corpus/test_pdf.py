"""What typesetting does to a text, and the reader undoes."""

import pytest

from kp_transformers import UsageError

from .test_articles import ABSTRACT, BODY, SET, TITLE, pdf
from .test_reading import first_document

WIDTH = 0.6  # of each glyph, in font sizes


def drawn(*pieces, unnamed=False):
    """A page from pieces of x, y, size and text. One font shows any character, always from left to right."""
    characters = list(dict.fromkeys("".join(text for *_, text in pieces)))
    codes = {character: code for code, character in enumerate(characters, start=33)}
    content = "".join(
        f"BT /F {size} Tf {x} {y} Td <{bytes(map(codes.get, text)).hex()}> Tj ET\n" for x, y, size, text in pieces
    )
    pairs = "".join(f"<{code:02x}> <{character.encode('utf-16-be').hex()}>\n" for character, code in codes.items())
    space = "1 begincodespacerange <00> <ff> endcodespacerange"
    letters = f"begincmap {space} {len(codes)} beginbfchar\n{pairs}endbfchar endcmap"
    font = "/Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 6 0 R"
    if unnamed:
        font = "/Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[7 0 R]"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 840]/Contents 5 0 R/Resources<</Font<</F 4 0 R>>>>>>",
        f"<<{font}/FirstChar 33/LastChar 255/Widths[{'600 ' * 223}]>>",
        *(f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in (content, letters)),
        "<</Type/Font/Subtype/CIDFontType2/BaseFont/X/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)>>>>",
    ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def lines(*texts, x=60, top=700):
    return [(x, top - 12 * number, 10, text) for number, text in enumerate(texts)]


@pytest.fixture
def text_of(tmp_path):
    return lambda *pieces: first_document(tmp_path, "a.pdf", drawn(*pieces))["abstract"]


@pytest.mark.parametrize("sentence", ["הגאות מזיזה את החול", "المد ينقل الرمال نحو الشاطئ"])
def test_right_to_left(sentence, text_of):
    assert text_of(*lines(sentence[::-1])) == sentence


def test_justified_columns_are_read_one_after_the_other(text_of):
    columns = {60: ["Storms carry", "sand out", "of bays"], 330: ["and tides", "bring it", "back again."]}
    words = [
        (left + 54 * place, 700 - 12 * number, 10, word)
        for left, rows in columns.items()
        for number, row in enumerate(rows)
        for place, word in enumerate(row.split())
    ]
    assert text_of(*words) == "Storms carry sand out of bays and tides bring it back again."


def test_chinese_has_its_characters_and_no_spaces(text_of):
    assert text_of(*lines("潮汐把\u2f54和泥沙带到\u2ed3", "江口。")) == "潮汐把水和泥沙带到长江口。"


@pytest.mark.parametrize("accent_first", [True, False])
def test_an_accent_joins_the_letter_below_it(accent_first, text_of):
    accent = (60 + 10 * WIDTH * 6, 700, 10, "¨")
    letter = (60 + 10 * WIDTH * 6, 700, 10, "ı")
    middle = [accent, letter] if accent_first else [letter, accent]
    pieces = [(60, 700, 10, "The na"), *middle, (60 + 10 * WIDTH * 7, 700, 10, "ve model")]
    assert text_of(*pieces) == "The naïve model"


@pytest.mark.parametrize(
    ("cap", "rest", "opening"),
    [("S", "torms and", "Storms and"), ("A", "fter a", "After a"), ("A", "tide and", "A tide and")],
)
def test_a_drop_cap_opens_its_paragraph(cap, rest, opening, text_of):
    beside = lines(rest, "the spring tide", x=82)
    assert text_of((60, 688, 30, cap), *beside) == f"{opening} the spring tide"


@pytest.mark.parametrize(("x", "step"), [(20, 1), (560, 1), (20, 5)])
def test_line_numbers_are_left_out(x, step, text_of):
    texts = [f"we cored {number} marshes and" for number in range(11)]
    pieces = []
    for number, line in enumerate(lines(*texts), start=1):
        label = [] if number % step else [(x, line[1], 10, str(number))]
        pieces += sorted([*label, line])
    assert text_of(*pieces) == " ".join(texts)


def test_a_number_that_opens_a_line_of_prose_stays(text_of):
    assert text_of(*lines("We cored", "12 marshes and", "13 dunes.")) == "We cored 12 marshes and 13 dunes."


def test_a_cover_sheet_gives_no_title(tmp_path):
    cover = [(22, "Lakeside Open Collections"), (10, "Recommended citation: see below. Terms of use apply to it.")]
    document = first_document(tmp_path, "a.pdf", pdf(cover, [(18, TITLE), *SET]))
    assert document["title"] == TITLE
    assert document["abstract"] == f"{ABSTRACT}\n\n{BODY}"


def test_a_paper_about_repositories_is_no_cover_sheet(tmp_path):
    title = "Who reads an institutional repository?"
    assert first_document(tmp_path, "a.pdf", pdf([(18, title), (10, BODY)], [(18, "Methods"), *SET]))["title"] == title


def test_a_font_without_letters_is_refused(tmp_path):
    with pytest.raises(UsageError, match="fonts that do not say"):
        first_document(tmp_path, "a.pdf", drawn(*lines(ABSTRACT[:60], BODY[:60]), unnamed=True))
