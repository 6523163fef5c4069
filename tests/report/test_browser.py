"""The report as a reader uses it, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")


@pytest.fixture(scope="module")
def opened(make_report):
    report, trouble = make_report(paraphrase={}, entities={}), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 900}, offline=True)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url == report.as_uri() or trouble.append(request.url))
        page.goto(report.as_uri())
        yield page, trouble
        browser.close()


@pytest.fixture
def page(opened):
    """Every test also checks that there was no error, no request and no injected script."""
    page, trouble = opened
    yield page
    assert trouble == []
    assert page.evaluate("window.hacked") is None


def reach(page, selector):
    found = page.locator(f"{selector}:visible").first
    found.evaluate("part => part.scrollIntoView({block: 'center'})")
    return found


def point_at(page, part, across=0.5, down=0.5):
    box = part.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])


def test_a_table_sorts_by_value_and_back(page):
    table = reach(page, "#paraphrase .view table")

    def gains():
        return [text.replace("−", "-") for text in table.locator("td:nth-child(4)").all_inner_texts()]

    at_first = gains()
    numbers = sorted(set(at_first) - {"–"}, key=float)
    assert float(numbers[0]) < 0 < float(numbers[-1])
    for expected in ([*numbers[::-1], "–"], [*numbers, "–"], at_first):
        table.get_by_role("button", name="Gain over WMD").click()
        assert gains() == expected


def test_pointing_at_a_head_shows_its_figure_and_its_curve(page):
    heads = reach(page, ".heads")
    expect(heads.locator(".hm image")).to_be_visible()
    expect(heads).to_contain_text("Best head, 2/3")
    point_at(page, heads.locator(".nsewdrag").first, 0.5, 0.75)
    expect(heads.locator(".hovertext")).to_contain_text("Head 1/2Dev AUC 0.5700 at α 0.9")
    expect(heads.locator(".legendtext").last).to_have_text("Head 1/2")
    assert heads.locator(".chart").last.evaluate("chart => chart.data[2].y") == [0.37, 0.57]


def test_pairs_are_stepped_through_with_their_alignment(page, hostile):
    pairs = reach(page, ".pairs")
    expect(pairs).to_contain_text("id worst1")
    expect(pairs.locator(".sentence").first).to_have_text(hostile)
    expect(pairs.locator("text")).to_have_text(["", "<i>", "$", "", "$", "<i>"])
    expect(pairs.locator("path")).to_have_class(["matched", "unmatched"])
    pairs.get_by_text("Next").click()
    expect(pairs).to_contain_text("id worst2")
    reach(page, "select[data-label=Pairs]").select_option(index=1)
    expect(reach(page, ".pairs")).to_contain_text("id best1")


def test_a_menu_changes_the_model_and_data(page):
    expect(reach(page, "[aria-label='ROC curves']").locator(".scatterlayer .trace")).to_have_count(6)
    menu = reach(page, "select[data-label='Model and data']")
    menu.select_option("other on graded")
    expect(reach(page, "[aria-label^='Rank of the distance']")).to_contain_text("Gold score")
    menu.select_option("other on binary")
    expect(page.get_by_text("The heads of other")).to_be_visible()
    menu.select_option(index=0)


def test_layers_have_a_line_for_each_model(page):
    chart = reach(page, "[aria-label='Entities with no stray, by layer']")
    expect(chart.locator(".legendtext")).to_have_text(["bert-base-uncased", "other"])


def test_search_finds_an_entity_and_quotes_its_strays(page, hostile):
    search = reach(page, ".search")
    expect(search.locator("tbody tr")).to_have_count(6)
    search.get_by_role("button", name="Strays").click()
    expect(search.locator("tbody tr").last).to_contain_text("Ada")
    search.locator("tbody tr").last.click()
    expect(search.locator(".strays")).to_contain_text("None of its 50 members strays.")
    search.get_by_role("searchbox").fill(" ZURI")
    expect(search.locator("tbody tr")).to_have_count(1)
    expect(search.locator(".strays")).to_contain_text(f"40 of 50 members stray, among them 40 to {hostile}.")
    expect(search.locator("mark")).to_have_text(["the lake"] * 30)
    search.get_by_role("searchbox").fill("no such name")
    expect(search.get_by_role("status")).to_have_text("0 of 6 clusters")


def test_markup_in_a_chart_stays_text(page, hostile):
    chart = reach(page, "[aria-label^='Map of']")
    expect(chart.locator(".legendtext").nth(1)).to_contain_text(hostile[:30])
    point_at(page, chart.locator(".scatterlayer .point").nth(1))
    expect(chart.locator(".hovertext")).to_contain_text(f"😀 Near the lake {hostile[:44]}")


def test_the_provenance_opens(page, hostile):
    page.get_by_text("Inputs and their checksums").first.click()
    expect(page.locator("#provenance td:visible").filter(has_text="hacked")).to_have_text(hostile)


def test_nothing_spills_over_a_phone_screen(page):
    page.set_viewport_size({"width": 400, "height": 800})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 400")
