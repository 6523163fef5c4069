"""The report as a reader uses it, in headless Chromium."""

import shutil
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")


@pytest.fixture(scope="module")
def open_page(make_report):
    report, trouble = make_report(paraphrase={}, entities={}), []

    @cache
    def opened(width, **options):
        page = browser.new_page(viewport={"width": width, "height": 850}, offline=True, **options)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", trouble.append)
        own = (report.as_uri(), "blob:")
        page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
        page.goto(report.as_uri())
        return page

    def checked(width, **options):
        """Every test also checks that there was no error, no request and no injected script."""
        yield (page := opened(width, **options))
        assert trouble == []
        assert page.evaluate("window.hacked") is None

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield checked
        browser.close()


@pytest.fixture
def page(open_page):
    yield from open_page(1200)


@pytest.fixture
def phone(open_page):
    yield from open_page(390, has_touch=True, is_mobile=True)


def reach(page, selector):
    found = page.locator(f"{selector}:visible").first
    found.evaluate("part => part.scrollIntoView({block: 'center'})")
    return found


def spot(part, across=0.5, down=0.5):
    box = part.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def point_at(page, part, across=0.5, down=0.5):
    page.mouse.move(*spot(part, across, down))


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
    expect(heads.locator(".chart").last.locator(".xtick")).to_have_text(["0.5", "0.9"])


def test_the_best_head_is_marked_and_any_is_pinned_by_click_or_key(page):
    heads = reach(page, ".heads")
    cells, status = heads.locator(".nsewdrag").first, heads.get_by_role("status")
    star = heads.locator(".chart").first.locator(".point")
    assert spot(star) == pytest.approx(spot(cells, 5 / 6, 0.25), abs=3)
    point_at(page, cells, 0.1, 0.75)
    expect(heads.locator(".hovertext")).to_contain_text("Head 1/1")  # Plotly follows the pointer with a lag
    page.mouse.click(*spot(cells, 0.1, 0.75))
    expect(status).to_have_text("Head 1/1 is pinned: 0.5600 at α 0.9.")
    point_at(page, cells, 0.5, 0.25)
    expect(heads.locator(".legendtext").last).to_have_text("Head 2/2")
    page.mouse.move(0, 0)
    expect(heads.locator(".legendtext").last).to_have_text("Head 1/1")
    for key, head in [("ArrowUp", "2/1"), ("ArrowUp", "2/1"), ("ArrowRight", "2/2")]:
        heads.locator(".chart").first.press(key)
        expect(status).to_contain_text(f"Head {head} is pinned")
    page.keyboard.press("Escape")
    expect(status).to_be_empty()


def test_a_chart_labels_chance_and_is_saved_under_its_own_name(page):
    chart = reach(page, "[aria-label='ROC curves']")
    expect(chart.locator(".shape-label-text")).to_have_text("chance")
    chart.hover()
    with page.expect_download() as saving:
        chart.locator(".modebar-btn").last.click()
    assert saving.value.suggested_filename == "run-roc-curves-bert-base-uncased-on-binary.svg"


def test_pairs_are_stepped_through_with_their_alignment(page, hostile):
    pairs = reach(page, ".pairs")
    expect(pairs).to_contain_text("id worst1")
    expect(pairs.locator(".sentence").first).to_have_text(hostile)
    expect(pairs.locator("text")).to_have_text(["", "<i>", "$", "", "$", "<i>"])
    expect(pairs.locator("path")).to_have_class(["matched", "unmatched"])
    expect(pairs.locator(".key")).to_contain_text("0.4 or more")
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
    chart = reach(page, "[aria-label='Entities: clusters with no stray, by layer']")
    expect(chart.locator(".legendtext")).to_have_text(["bert-base-uncased", "other"])


def test_search_finds_an_entity_and_quotes_its_strays(page, hostile):
    search = reach(page, ".search")
    expect(search.locator("tbody tr")).to_have_count(6)
    search.get_by_role("button", name="Strays").click()
    expect(search.locator("tbody tr").last).to_contain_text("Ada")
    search.locator("tbody tr").last.click()
    expect(search.locator(".strays")).to_contain_text("By leave-one-out, none of its 50 members strays.")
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


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Washington DC", ["Washington, D.C."]),
        ("curie, MARIE", ["Marie Curie"]),
        ("washington", ["Washington", "George Washington", "Washington, D.C."]),
        ("son", ["Sonora", "Nelson"]),
        ("washington person", ["George Washington"]),
        ("京", ["東京都"]),
    ],
)
def test_search_takes_words_in_any_order(page, query, expected):
    people = ["George Washington", "Marie Curie", "Nelson"]
    clusters = [
        {"cluster": name, "type": "person" if name in people else "place", "size": 1, "strays": 0}
        for name in [*people, "Washington, D.C.", "Washington", "Sonora", "東京都"]
    ]
    listed = """([clusters, query]) => {
        const box = document.querySelector(".search").cloneNode(true);
        box.querySelector("input").value = query;
        drawSearch(box, clusters);
        return [...box.querySelectorAll("td button")].map((name) => name.textContent);
    }"""
    assert page.evaluate(listed, [clusters, query]) == expected


def test_on_a_phone_a_swipe_scrolls_and_a_tap_pins(phone):
    heads = reach(phone, ".heads .chart").locator("xpath=ancestor::figure")
    cells = heads.locator(".nsewdrag").first
    phone.touchscreen.tap(*spot(cells, 0.5, 0.75))
    expect(heads.get_by_role("status")).to_contain_text("Head 1/2 is pinned")
    chart = reach(phone, "[aria-label='ROC curves']")
    (x, y), before = spot(chart.locator(".nsewdrag"), 0.5, 0.9), phone.evaluate("scrollY")
    touch = phone.context.new_cdp_session(phone)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 5, "touchEnd"]):
        points = [{"x": x + 8 * step, "y": y - 30 * step}] * (kind != "touchEnd")
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    phone.wait_for_function(f"() => scrollY > {before} + 50")
    assert chart.evaluate("chart => chart.layout.yaxis.range") == [0, 1.005]
    assert phone.evaluate("document.documentElement.scrollWidth") == 390


def test_on_a_phone_rows_keep_their_names_and_strays_follow_the_list(phone):
    table = reach(phone, "#paraphrase .view .scroll")
    assert table.evaluate("box => (box.scrollLeft = 999, box.scrollLeft)") > 100
    assert table.locator("td").first.bounding_box()["x"] == pytest.approx(table.bounding_box()["x"], abs=1)
    search = reach(phone, ".search")
    search.get_by_role("searchbox").fill("zurich")
    expect(search.locator("tbody tr")).to_have_count(1)
    # Both at once, since the page may scroll between two looks.
    gap = "box => box.querySelector('.strays').getBoundingClientRect().top - "
    assert search.evaluate(gap + "box.querySelector('tbody').getBoundingClientRect().bottom") < 40
