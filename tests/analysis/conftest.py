"""Headless Chromium, for the tests of the page."""

import os
import shutil
from contextlib import contextmanager
from functools import partial

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def visit():
    """Opens a page: `with visit(file) as (page, faults)`."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking"],
            chromium_sandbox=os.geteuid() != 0,
        )
        yield partial(_visit, browser)
        browser.close()


@contextmanager
def _visit(browser, file, link="", **device):
    """The page, and a list that collects its errors and its requests for other files."""
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(offline=True, permissions=permissions, **device) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda r: r.url.startswith((file.as_uri(), "blob:")) or faults.append(r.url))
        page.goto(f"{file.as_uri()}#{link}", timeout=300_000)
        yield page, faults
        assert not faults
