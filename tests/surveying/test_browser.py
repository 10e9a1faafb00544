"""The survey's page, as a desktop and a phone show it."""

import re

import pytest

from ..browser import SCREENS, expect, visit
from .samples import listing, surveyed, two_topics

pytestmark = pytest.mark.slow

MARKUP = '</script><img src=x onerror="go()"><a href="x">$title</a>'
ARABIC = "تقدير أعداد الحيتان (دراسة)"


@pytest.fixture(scope="module")
def survey():
    samples = two_topics()
    samples += [listing("rat", "soil", title=f"Burrows of <i>Rattus</i> {number}") for number in range(2)]
    samples += [listing("rat poison", "soil")] * 3 + [listing("rate", "strategy", "soil")] * 9
    samples += [listing("song", title=title) for title in (ARABIC, "Noise of the ocean", "<script>go() in C++")]
    return surveyed(samples, title="Whales & <b>wheat</b>", synonyms={"drones": MARKUP})


@pytest.fixture(scope="module", params=SCREENS)
def opened(request, survey, tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    survey.save(folder)
    with visit(request.param) as visitor:
        visitor.page.goto((folder / "index.html").as_uri())
        visitor.page.wait_for_selector("main[aria-busy=false]")
        yield visitor


@pytest.fixture
def visitor(opened):
    """The page takes seconds to draw, so each test leaves it as it found it."""
    yield opened
    if opened.page.locator("dialog").is_visible():
        close_panel(opened)
    opened.page.get_by_role("searchbox").clear()
    expect(opened.page.locator("#results")).to_be_hidden()


def close_panel(visitor):
    visitor.press(visitor.page.get_by_role("button", name="Close"))
    expect(visitor.page.locator("dialog")).to_be_hidden()


def open_panel(visitor, term="whales"):
    visitor.press(visitor.page.locator("#terms").get_by_role("button", name=f"{term}:"))
    expect(visitor.page.locator("#panel-title")).to_have_text(term)


def search(visitor, query, heading):
    box = visitor.page.get_by_role("searchbox")
    box.clear()
    expect(visitor.page.locator("#results")).to_be_hidden()
    visitor.press(box)
    visitor.page.keyboard.insert_text(query[:-1])
    visitor.page.keyboard.type(query[-1])
    expect(visitor.page.locator("#results h2")).to_have_text(heading)
    return visitor.page.locator("#results")


def test_the_page_fits_and_the_map_has_a_legend(visitor, survey):
    assert visitor.fits_the_screen()
    legend = visitor.page.locator("#map li button")
    assert legend.all_inner_texts() == [theme["theme"] for theme in survey.themes]
    visitor.press(legend.first)
    expect(visitor.page.locator("#panel-title")).to_have_text(survey.themes[0]["theme"])


def test_each_name_in_the_map_opens_its_own_term(visitor):
    names = visitor.page.locator("#map .textpoint text").filter(has_text=re.compile(r"^[a-z ]+$"))
    assert names.count() >= 8
    for name in names.all():
        visitor.press_at(name)
        expect(visitor.page.locator("#panel-title")).to_have_text(name.text_content())
        close_panel(visitor)


def test_a_doi_link_opens_its_paper(visitor):
    open_panel(visitor)
    with visitor.page.expect_popup() as popup:
        visitor.press(visitor.page.locator("#panel li a").first)
    expect(popup.value).to_have_url(re.compile(r"https://doi\.org/10\.1000/\d+"))
    popup.value.close()


def test_back_closes_the_panel_and_forward_opens_it_again(visitor):
    open_panel(visitor)
    visitor.page.go_back()
    expect(visitor.page.locator("dialog")).to_be_hidden()
    visitor.page.go_forward()
    expect(visitor.page.locator("#panel-title")).to_be_visible()
    close_panel(visitor)
    visitor.page.wait_for_function("() => history.state === null")  # so Back would now leave the page


def test_the_panel_can_be_left_from_far_down(visitor):
    open_panel(visitor)
    visitor.press(visitor.page.locator("#panel").get_by_role("button", name="Show more").first)
    assert visitor.page.locator("#panel li").count() == 100
    expect(visitor.page.get_by_role("button", name="Close")).to_be_in_viewport()


@pytest.mark.parametrize("chart", ["#map", "#terms"])
def test_the_keyboard_reaches_the_charts(visitor, survey, chart):
    keyboard = visitor.page.keyboard
    visitor.page.get_by_role("searchbox").focus()
    for _ in range(20):
        keyboard.press("Tab")
        if visitor.page.locator(f"{chart} .targets :focus").count():
            break
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    expect(visitor.page.locator("#panel-title")).to_have_text(survey.terms[1]["term"])
    keyboard.press("Escape")
    expect(visitor.page.locator("dialog")).to_be_hidden()
    expect(visitor.page.locator(f"{chart} .targets :focus")).to_have_count(1)


def test_search_puts_whole_words_before_their_starts(visitor):
    results = search(visitor, "rat", "2 terms and 5 papers")
    assert results.locator(".chip:visible bdi").all_inner_texts() == ["rat", "rat poison"]
    visitor.press(results.locator("summary"))
    assert results.locator("details .chip bdi").all_inner_texts() == ["rate"]
    assert search(visitor, "strat", "1 term and 9 papers").locator(".chip bdi").inner_text() == "strategy"
    search(visitor, "ategy", "0 terms and 0 papers")


def test_search_finds_phrases_and_dois(visitor):
    search(visitor, '"noise of the ocean"', "0 terms and 1 paper")
    search(visitor, '"ocean of the noise"', "0 terms and 0 papers")
    search(visitor, "c++", "0 terms and 1 paper")
    results = search(visitor, "https://doi.org/10.1000/17", "0 terms and 1 paper")
    assert results.locator("li a").inner_text() == "Paper 17"


def test_titles_have_no_tags_and_run_in_their_own_direction(visitor):
    results = search(visitor, "rattus", "0 terms and 2 papers")
    assert results.locator("li").first.inner_text().strip() == "Burrows of Rattus 0"
    results = search(visitor, "الحيتان", "0 terms and 1 paper")
    expect(results.locator("li")).to_have_css("direction", "rtl")


def test_markup_stays_text(visitor):
    assert visitor.page.locator("h1").inner_text() == "Whales & <b>wheat</b>"
    visitor.press(visitor.page.locator("#trends table").get_by_role("button", name="onerror"))
    expect(visitor.page.locator("#panel-title")).to_have_text(MARKUP)
    assert visitor.page.locator("img, a[href=x]").count() == 0


def test_saved_charts_say_what_they_show_and_have_their_own_names(visitor, survey):
    saved = {}
    for button in visitor.page.locator("main").get_by_role("button", name="Save as SVG").all():
        with visitor.page.expect_download() as download:
            visitor.press(button)
        name = download.value.suggested_filename.removeprefix("whales-b-wheat-b-")
        saved[name] = download.value.path().read_text("utf-8")
    terms = f"main-terms-1-to-{len(survey.terms)}.svg"
    assert list(saved) == ["map-of-terms.svg", terms, "rising-terms.svg", "falling-terms.svg", "themes-by-year.svg"]
    assert "Size is the number of papers" in saved["map-of-terms.svg"]
    assert survey.themes[0]["theme"] in saved["map-of-terms.svg"]
    assert "share of each year" in saved["rising-terms.svg"]
    assert all(f"{len(survey.documents)} papers" in picture for picture in saved.values())


def test_the_counts_by_file_are_shown(visitor, survey):
    papers = str(len(survey.documents))
    assert visitor.page.locator("#files td").all_inner_texts() == ["papers.csv", papers, "0", papers]


def test_a_notebook_can_open_and_close_the_panel(opened):
    notebook = opened.page.context.new_page()
    notebook.set_content(surveyed([listing("krill")] * 2)._repr_html_())
    frame = notebook.frame_locator("iframe")
    frame.locator("#map").get_by_role("button", name="krill").click()
    expect(frame.locator("#panel-title")).to_have_text("krill")
    frame.get_by_role("button", name="Close").click()
    expect(frame.locator("dialog")).to_be_hidden()
    notebook.close()
