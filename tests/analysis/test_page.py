"""The report, used in headless Chromium as a person would use it."""

import csv

import pandas as pd
import pytest
from playwright.sync_api import expect

from fastinv.analysis import frame, front, load
from fastinv.analysis.fronts import groups
from fastinv.analysis.page.data import page_data
from fastinv.analysis.page.report import render
from fastinv.analysis.weighting import area_note

expect.set_options(timeout=30_000)
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def file(grid, hostile, row, tmp_path_factory):
    failed_seed = row("low_latency", None, None, params={"steps": 1}, seed=4, status="timeout", reason="9 s")
    cells = {"target": "asic:a.lib", "area_unit": "um2", "luts": None, "dsps": None, "brams": None}
    users = [hostile | {"n": 512}, hostile | {"status": "no_fit", "reason": hostile["design"]}]
    others = frame([*users, failed_seed, row(remarks=["wires are left out"], scale_bits=8, **cells)])
    file = tmp_path_factory.mktemp("report") / "report.html"
    squarer = {"job": "mod_square", "n": 1024, "cycles": 35_510_176, "interval": 35_510_176}
    estimate = {"target": "xc7", "timing_source": "estimated", "stage": "synth", "seed": None}
    products = [row("fios", job="mod_mul", n=384, interval=1000, netlist_hash="f", fmax_mhz=157.0)]
    products += [products[0] | estimate | {"fmax_mhz": 298.0}, row("squarer", 123_456, **squarer)]
    products += [row("radix4", 800, 3000, None, job="mod_mul", n=384, target="xc7", origin="fastinv")]
    for curve, area in ("p256", 3000), ("secp256k1", 2000):
        products.append(row("ecdsa_sign", area, job="ecdsa_sign", params={"curve": curve}, blinded=True))
    df = pd.concat([grid, others, frame(each | {"zeroized": True} for each in products)])
    # As designs in files, whose invented parameters no real design has to accept.
    df["reference"] = [name if ":" in name else f"{name}.py:Core" for name in df["reference"]]
    file.write_text(render(page_data(df)), encoding="utf-8")
    return file


@pytest.fixture(scope="module")
def opened(visit, file):
    with visit(file) as opened:
        yield opened


@pytest.fixture
def page(opened):
    page, faults = opened
    follow(page, "")
    yield page
    assert not faults


def follow(page, link):
    page.evaluate("link => { location.hash = link }", link)


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value


def listed(page):
    return page.locator("#points tbody td:nth-child(2)").all_inner_texts()


def point_at(page, index):
    """Move the mouse onto a marker of the first series."""
    marker = page.locator(".scatterlayer .point").nth(index)
    marker.scroll_into_view_if_needed()
    box = marker.bounding_box()
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(*centre)
    return centre


def test_the_page_finds_the_same_front_as_python(page, grid):
    best = front(grid[grid.n == 256], job="inverse")
    assert listed(page) == [" ".join(f"{k}={v}" for k, v in p.items() if v) for p in best["params"]]
    expect(page.locator(".ytitle")).to_have_text("Time (µs)")


def test_menus_offer_only_what_was_measured(page):
    assert page.locator("#n option").all_inner_texts() == ["256", "512"]
    page.select_option("#job", "xgcd")
    page.select_option("#target", "xcup")
    assert page.locator("#n option").all_inner_texts() == ["2048"]
    assert "Montgomery multiplication (mod_mul)" in page.locator("#job option").all_inner_texts()
    assert page.locator("#target option").all_inner_texts() == [
        "Lattice ECP5, 83,640 LUTs, speed grade 8 (ecp5-85k)",
        "AMD UltraScale+, UltraScale, Alveo (xcup)",
    ]
    assert listed(page) == ["q=16", "q=64"]
    expect(page.locator(".ytitle")).to_have_text("Latency (clock cycles)")


def test_filters_change_the_front(page):
    page.select_option("#job", "xgcd")
    assert "q=32 mode=variable" in listed(page)
    page.get_by_label("variable time").uncheck()
    page.fill("#luts", "1700")
    assert listed(page) == ["q=8 mode=constant", "q=16 mode=constant"]
    page.fill("#luts", "1")
    expect(page.locator("#empty")).to_be_visible()
    page.fill("#luts", "")
    page.get_by_label("variable time").check()
    expect(page.locator(".scatterlayer .point")).to_have_count(6 + 1)  # and the ring around the selected one


def test_hover_shows_parameters_and_a_click_gives_the_command(page):
    centre = point_at(page, 0)
    expect(page.locator(".hovertext")).to_contain_text("jumpk=16")
    page.mouse.click(*centre)
    expect(page.locator("#command")).to_contain_text("fastinv export jump.py:Core n=256 k=16 --out jump_256")
    assert "LUTs 880 FFs 800 DSPs 8" in " ".join(page.inner_text("#figures").split())
    page.click("#copy")
    expect(page.locator("#copied")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.inner_text("#command")


def test_names_from_users_stay_text(page, hostile):
    page.select_option("#n", "512")
    point_at(page, 0)
    for place in (".hovertext", ".legend", "#points", "#selection", "#left-out"):
        expect(page.locator(place)).to_contain_text(hostile["design"])
    expect(page.locator(".hovertext")).to_contain_text("<b>x</b>")
    assert page.locator("img").count() == 0 and page.evaluate("window.hit") is None


def test_another_metric_makes_another_front(page, grid):
    page.select_option("#y", "fmax_mhz")
    best = front(grid[grid.n == 256], ["area", "fmax_mhz"], job="inverse")
    on_front = page.locator("#points tbody tr:not(.beaten) td:nth-child(2)").all_inner_texts()
    assert on_front == [" ".join(f"{k}={v}" for k, v in p.items() if v) for p in best["params"]]
    expect(page.locator(".ytitle")).to_have_text("Fmax (MHz)")


def test_the_selection_follows_the_budget_until_a_point_is_picked(page):
    page.select_option("#for", "latency")
    for budget, design in (("600", "systolic"), ("6000", "low_latency"), ("1k", "jump")):
        page.fill("#luts", budget)
        assert page.inner_text("#design") == design
    page.locator("#points button").first.press("Enter")
    picked = page.inner_text("#command")
    page.fill("#luts", "5000")
    assert page.inner_text("#command") == picked and "q=8 stages=2" in picked


def test_numbers_are_read_as_people_type_them(opened):
    page, _ = opened
    same = ["4k", "4 K", "4,000", "4 000", "4\u202f000", "4'000", "4e3", "4.000,0", "4,000.0", "<=4000"]
    meant = {text: [4000] for text in [*same, "\uff14\uff4b"]}
    meant |= {"1.5M": [1.5e6], "1,5k": [1500], "1.125k": [1125], "0,500": [0.5], ".5": [0.5], "0": [0]}
    meant |= {"1.000.000": [1e6], "1,00,000": [1e5], "4.000": [4, 4000], "1,125k": [1125, 1_125_000]}
    meant |= {text: [] for text in ("", ".", "k", "many", "-1", "4 0", "1,2,3", "4kk", "1e999", "0x10")}
    assert dict(zip(meant, page.evaluate("all => all.map(readings)", list(meant)), strict=True)) == meant


def test_a_budget_says_how_it_was_read_or_why_it_is_not_applied(page):
    follow(page, "luts=4k+LUTs&dsps=few&area=4.000")
    assert page.locator("output").all_inner_texts() == [
        "Read as 4,000",
        "Not applied: type a number, such as 4000 or 4k.",
        "",
        "Not applied: is it 4 or 4000?",
    ]
    assert page.text_content(".gtitle") == "inverse, n = 256, ecp5-85kLUTs ≤ 4,000"


def test_a_stale_link_says_what_it_lost_and_keeps_the_rest(page):
    follow(page, "job=xgcd&n=7&y=constructor&point=gone&luts=2k&%E0%A4<img>")
    notice = page.inner_text("#notice")
    assert all(part in notice for part in ("n=7", "y=constructor", "point=gone", "<img>"))
    assert "luts" not in notice and listed(page) == ["q=8 mode=constant", "q=16 mode=constant"]


def test_a_failed_seed_is_a_note_on_its_point(page):
    assert "low_latency" not in page.text_content("#left-out") and "k=64" in page.text_content("#left-out")
    assert "seed 4: timeout" in page.locator("#points tr", has_text="low_latency").inner_text()


def test_the_area_note_gives_the_weights_that_the_rows_follow(row):
    df, cheap = frame([row(area=1440, luts=1000, dsps=1)]), {"dsp": 100}
    (own,), (reweighed,) = groups(df), groups(load(df, weights=cheap))
    assert area_note(own) == "Area = max(LUTs, FFs) + 440 per DSP + 700 per block RAM, the target's weights."
    assert "100 per DSP" in area_note(reweighed, cheap) and "dsp=440" in area_note(reweighed, cheap)
    assert "as the rows give it" in area_note(reweighed)


@pytest.mark.integration
def test_standard_cells_have_an_area_budget_and_no_weights(page):
    page.fill("#luts", "5")
    page.select_option("#target", "asic:a.lib")
    assert "in um2; no weights apply" in page.inner_text("#method")
    assert "no such figure" in page.inner_text("#luts-read") and not page.is_visible("#dsps")
    assert page.locator("#marks li").all_inner_texts() == [
        "Scaled result: the result is multiplied by a power of two, as in Montgomery form.",
        "Wires are left out.",
    ]
    page.fill("#area", "999 µm²")
    assert "Least area: 1,000" in page.inner_text("#empty")


@pytest.mark.integration
def test_a_link_holds_the_view_through_reload_and_history(page):
    def view():
        fields = page.locator("select, input").evaluate_all("all => all.map(e => [e.value, e.checked])")
        return page.url, fields, listed(page), page.inner_text("#selection")

    views = [view()]
    for step in (
        lambda: page.select_option("#job", "xgcd"),
        lambda: page.select_option("#y", "cycles"),
        lambda: page.select_option("#for", "area"),
        lambda: page.locator("#luts").press_sequentially("2,5k"),
        lambda: page.get_by_label("variable time").uncheck(),
        lambda: page.check("#all"),
        lambda: page.locator("#points tbody tr").first.click(),
    ):
        step()
        views.append(view())
    assert len({each[0] for each in views}) == len(views)
    page.reload()
    for each in reversed(views[1:]):
        assert view() == each
        page.go_back()
    assert view() == views[0]
    page.go_forward()
    assert view() == views[1]


@pytest.mark.integration
def test_a_pick_outside_the_budget_gives_way_and_can_be_dropped(page):
    page.select_option("#for", "latency")
    page.locator("#points tbody tr").last.click()
    page.fill("#luts", "1k")
    assert "low_latency steps=1, does not pass" in page.inner_text("#why")
    assert page.inner_text("#design") == "jump"
    page.click("#unpick")
    assert "point=" not in page.url


@pytest.mark.integration
@pytest.mark.parametrize("button", ["#copy", "#points tbody tr:nth-child(2) button"])
def test_copy_keeps_the_focus(page, button):
    page.press(button, "Enter")
    expect(page.locator("#copied")).to_have_text("Copied")
    expect(page.locator(button)).to_be_focused()
    assert page.evaluate("navigator.clipboard.readText()") == page.inner_text("#command")


@pytest.mark.integration
def test_reset_axes_goes_back_to_the_front_that_is_shown(page):
    def ranges():
        return page.evaluate("[chart.layout.xaxis.range, chart.layout.yaxis.range]")

    page.select_option("#job", "xgcd")
    page.select_option("#target", "xcup")
    whole, box = ranges(), page.locator(".nsewdrag").bounding_box()
    x, y = box["x"] + 20, box["y"] + 200
    for reset in (lambda: page.click("[data-title='Reset axes']"), lambda: page.mouse.dblclick(x, y)):
        page.mouse.move(x + 300, y - 100)
        page.mouse.down()
        page.mouse.move(x + 100, y, steps=3)
        page.mouse.up()
        page.wait_for_timeout(500)  # or else the next click is a double one
        zoomed = ranges()
        assert zoomed != whole and "zoom=" in page.url
        page.reload()
        assert ranges() == zoomed
        reset()
        page.wait_for_timeout(500)
        assert ranges() == whole


@pytest.mark.integration
def test_a_metric_that_is_zero_keeps_its_points(page):
    count = page.locator(".scatterlayer .point").count()
    page.select_option("#y", "dsps")
    assert page.locator(".scatterlayer .point").count() == count
    assert listed(page)[0] == "q=8 stages=2"


@pytest.mark.integration
def test_the_listed_rows_download_as_csv_with_names_as_text(page, hostile):
    def rows():
        with downloaded(page, "#csv").path().open(encoding="utf-8-sig", newline="") as lines:
            return list(csv.DictReader(lines))

    follow(page, "luts=1k&all=1")
    assert [row["parameters"] for row in rows()] == listed(page) and len(listed(page)) == 4
    follow(page, "y=dsps&for=latency")
    assert [(row["design"], row["on_front"]) for row in rows() if row["selected"] == "true"] == [
        ("low_latency", "false")
    ]
    follow(page, "job=mod_square")
    assert "10,000 squarings" in rows()[0]["remarks"]
    follow(page, "n=512")
    (row,) = rows()
    assert (row["design"], row["time_us"], row["on_front"]) == (f"'{hostile['design']}", "900", "true")
    assert row["export"] == page.text_content("#command").replace("\x1b", " ")


@pytest.mark.integration
def test_a_phone_has_a_large_chart_and_nothing_to_scroll_sideways(visit, file):
    with visit(file, "luts=1", **PHONE) as (page, _):
        page.fill("#luts", "")
        page.click("summary")
        axes = page.locator(".nsewdrag").bounding_box()
        assert axes["width"] > 300 and axes["height"] > 350
        legend, chart = (page.locator(each).bounding_box() for each in (".legend .bg", "#chart"))
        assert axes["y"] + axes["height"] < legend["y"] < chart["y"] + chart["height"] - legend["height"] + 1
        assert 0 <= legend["x"] <= 390 - legend["width"]
        wide = "[...document.querySelectorAll('html, .scroll')].map(each => each.scrollWidth)"
        assert max(page.evaluate(wide)) <= 390
        page.touchscreen.tap(*point_at(page, 0))
        expect(page.locator("#why")).to_contain_text("Your pick")
        image = downloaded(page, "[data-title='Download image']")
        assert image.suggested_filename == "inverse-n256-ecp5-85k.png"
        assert int.from_bytes(image.path().read_bytes()[16:20]) == 2 * 1100  # as wide as on a desktop


def test_a_core_has_the_clock_that_recommend_gives_it_and_the_page_says_why(page):
    follow(page, "job=mod_mul&n=384&target=xc7")
    assert "MHz 157 time (us) 6.37" in " ".join(page.inner_text("#figures").split())
    assert "no promise for xc7" in page.inner_text("#clock")
    assert "clocks from ecp5-85k" in page.text_content(".gtitle")
    page.select_option("#for", "area")
    assert page.inner_text("#design") == "radix4" and "Never routed" in page.inner_text("#marks")


def test_cores_for_different_curves_do_not_compete(page):
    assert page.is_hidden("#curve")
    follow(page, "job=ecdsa_sign&curve=p256")
    assert listed(page) == ["curve=p256"]
    page.select_option("#curve", "secp256k1")
    assert listed(page) == ["curve=secp256k1"] and page.is_hidden("#notice")


def test_the_plotted_metric_does_not_change_the_choice(page):
    chosen = page.inner_text("#command")
    page.select_option("#y", "atp")
    assert page.inner_text("#command") == chosen and "best area" not in page.text_content(".legend")


def test_a_change_of_job_keeps_the_chip_or_says_that_it_could_not(page):
    follow(page, "job=mod_mul&target=xc7")
    page.select_option("#job", "xgcd")
    assert "measured on xc7 at 384 bits. The page now shows cores on ecp5-85k" in page.inner_text("#notice")
    page.select_option("#job", "inverse")
    assert page.input_value("#target") == "ecp5-85k" and page.is_hidden("#notice")


def test_a_zoomed_chart_has_ticks_and_so_has_its_picture(page):
    follow(page, "zoom=741_752_10.1_10.4")
    assert page.locator(".xtick").all_text_contents() == ["742", "744", "746", "748", "750", "752"]
    assert page.locator(".ytick").count() >= 3
    assert 10 ** page.evaluate("picture(scene, 1100).layout.xaxis.range[0]") == pytest.approx(741)


def test_ours_stand_against_the_papers_at_each_width(page):
    follow(page, "for=latency")
    first, second = (line.split("\t") for line in page.locator("#widths tbody tr").all_inner_texts())
    assert first[1] == "low_latency: 2.71 µs [seed 4: timeout]" and first[3].startswith("crowe: 6.74 µs")
    assert first[4] == "2.49\N{MULTIPLICATION SIGN} better" and second[0] == "512 bits"
    page.click("#widths button[value='512']")
    assert page.input_value("#n") == "512"


def test_the_figures_of_a_squarer_say_what_they_count(page):
    follow(page, "job=mod_square")
    notes = page.locator("#selection .counted, #listing + .counted").all_inner_texts()
    assert notes == ["Cycles and times are those of 10,000 squarings."] * 2


@pytest.mark.parametrize("width", [390, 844, 1100, 1366])
def test_large_figures_are_neither_cut_off_nor_overprinted(page, width):
    follow(page, "job=mod_square")
    page.set_viewport_size({"width": width, "height": 900})
    overflowing = """[...document.querySelectorAll('html, .scroll, #points td, #figures div')]
        .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.textContent)"""
    assert page.evaluate(overflowing) == []
    page.set_viewport_size({"width": 1280, "height": 720})
