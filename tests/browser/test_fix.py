"""`lint --fix` in a real browser: no element's computed style changes, under any theme."""

import itertools
import os
import subprocess
from pathlib import Path

import pytest

BINARY = os.environ.get("GARZONE_BIN", Path(__file__).resolve().parents[2] / "target/debug/garzone")
TOKENS = """
:root { --text-main: #111; --text-brand: #b00020; --text-hint: #555; --bg-page: #fff; --bg-sale: #fc0 }
:root { --space-2: 0.5rem; --space-3: 12px; --space-4: 16px }
.dark { --text-main: #eee }
.banner { --text-hint: #fff }
body { --border-line: #ddd }
@media (prefers-color-scheme: dark) { :root { --bg-page: #000 } }
@media (width < 500px) { :root { --space-4: 10px } }
"""
SAFE = ".brand { color: #b00020; padding: 0.5rem 12px; border: 1px solid #ddd }"
UNSAFE = {
    "class": ".brand { caret-color: #111 }",
    "scheme": ".brand { background: #fff }",
    "breakpoint": ".brand { margin: 16px }",
    "rem": ".brand { gap: 8px }",
    "redefined": ".hint { color: #555 }",
    "scope": "html { border: 1px solid #ddd }",
    "dropped": ".hint { background-color: red; background: -moz-linear-gradient(#fc0, red) }",
}
PAGE = '<p class="brand">Sale</p><div class="banner"><p class="hint">Today</p></div>'
STYLES = """() => [...document.querySelectorAll("html, body, body *")].map(element => {
    const style = getComputedStyle(element);
    return [...style].map(name => `${name}: ${style.getPropertyValue(name)}`).join("\\n");
})"""


@pytest.fixture
def looks(browser):
    """The computed styles that a sheet gives under each combination of settings."""
    page = browser.new_page(offline=True)

    def computed(css):
        page.set_content(f"<style>{TOKENS} .large {{ font-size: 20px }} {css}</style>{PAGE}")
        styles = []
        for scheme, width, classes in itertools.product(["light", "dark"], [400, 900], ["", "dark large"]):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 300})
            page.evaluate("classes => { document.documentElement.className = classes }", classes)
            styles.append(page.evaluate(STYLES))
        return styles

    yield computed
    page.close()


def fixed(folder, css, option):
    (folder / "garzone.toml").write_text('tokens = "tokens.css"\nlengths = "var"\n')
    (folder / "tokens.css").write_text(TOKENS)
    (folder / "app.css").write_text(css)
    done = subprocess.run([BINARY, "lint", folder, option], capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return (folder / "app.css").read_text()


def test_a_fix_changes_no_computed_style(looks, tmp_path):
    css = "\n".join([SAFE, *UNSAFE.values()])
    after = fixed(tmp_path, css, "--fix")
    assert after.count("var(") == 4
    assert looks(after) == looks(css)


@pytest.mark.parametrize("css", UNSAFE.values(), ids=UNSAFE)
def test_each_withheld_fix_would_change_one(looks, tmp_path, css):
    assert looks(fixed(tmp_path, css, "--unsafe-fixes")) != looks(css)
