"""A real browser: the system's Chromium, or the one that GARZONE_CHROMIUM names."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("GARZONE_CHROMIUM") or shutil.which("chromium")
    assert chromium, "install Chromium, or set GARZONE_CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)
