"""The report, used in headless Chromium as a person would use it."""

import os
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from fastinv.analysis import frame, front
from fastinv.analysis.page import render

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def opened(grid, hostile, tmp_path_factory):
    users = frame([hostile | {"n": 512}, hostile | {"status": "no_fit", "reason": hostile["design"]}])
    file = tmp_path_factory.mktemp("report") / "report.html"
    file.write_text(render(pd.concat([grid, users])), encoding="utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking"],
            chromium_sandbox=os.geteuid() != 0,
        )
        page = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"]).new_page()
        faults = []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
        page.goto(file.as_uri(), timeout=300_000)
        yield page, faults
        browser.close()


@pytest.fixture
def page(opened):
    page, faults = opened
    page.select_option("#job", "inverse")
    page.select_option("#n", "256")
    yield page
    assert not faults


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
    page.select_option("#n", "2048")
    assert page.locator("#target option").all_inner_texts() == ["xcup, synthesis only"]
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
    command = "fastinv export jump n=256 k=16 --out jump_256"
    expect(page.locator("#command")).to_have_text(command)
    page.click("#copy")
    expect(page.locator("#copied")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == command


def test_names_from_users_stay_text(page, hostile):
    page.select_option("#n", "512")
    point_at(page, 0)
    for place in (".hovertext", ".legend", "#points", "#left-out"):
        expect(page.locator(place)).to_contain_text(hostile["design"])
    expect(page.locator(".hovertext")).to_contain_text("<b>x</b>")
    assert page.locator("img").count() == 0 and page.evaluate("window.hit") is None


def test_another_metric_makes_another_front(page, grid):
    page.select_option("#y", "fmax_mhz")
    best = front(grid[grid.n == 256], ["area", "fmax_mhz"], job="inverse")
    assert listed(page) == [" ".join(f"{k}={v}" for k, v in p.items() if v) for p in best["params"]]
    expect(page.locator(".ytitle")).to_have_text("Fmax (MHz)")
    page.select_option("#y", "time_us")
