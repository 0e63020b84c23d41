"""Previews in a real browser."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples/pricing.pen"
CORPUS = os.environ.get("GARZONE_CORPUS")
NO_CORPUS = pytest.param(None, marks=pytest.mark.skip(reason="GARZONE_CORPUS is not set"))
REAL_FILES = sorted(Path(CORPUS, "documents").glob("*.pen")) if CORPUS else [NO_CORPUS]


@pytest.fixture
def show(browser, tmp_path):
    """Opens the preview of a file or a design. A console message or a request fails the test."""
    page = browser.new_page(viewport={"width": 1000, "height": 700}, offline=True)
    html, faults = tmp_path / "preview.html", []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url == html.as_uri() or faults.append(request.url))

    def open_preview(design):
        if not isinstance(design, Path):
            (tmp_path / "design").write_text(json.dumps(design))
            design = tmp_path / "design"
        binary = os.environ.get("GARZONE_BIN", ROOT / "target/debug/garzone")
        subprocess.run([binary, "preview", design, "-o", html], check=True)
        page.goto(html.as_uri())
        return page

    yield open_preview
    page.close()
    assert faults == []


def node(page, node_id):
    return page.locator(f'[data-id="{node_id}"]')


def style(page, node_id, name):
    return node(page, node_id).evaluate("(node, name) => getComputedStyle(node)[name]", name)


def box(page, node_id, inside):
    inner, outer = node(page, node_id).bounding_box(), node(page, inside).bounding_box()
    return [inner["x"] - outer["x"], inner["y"] - outer["y"], inner["width"], inner["height"]]


def own_ids(parent):
    for child in parent.get("children", []):
        yield child["id"]
        yield from own_ids(child)


@pytest.mark.parametrize("path", [EXAMPLE, *REAL_FILES], ids=lambda path: path and path.name)
def test_every_node_is_drawn(show, path):
    drawn = show(path).locator("[data-id]").evaluate_all("nodes => nodes.map(node => node.dataset.id)")
    assert [each for each in drawn if "/" not in each] == list(own_ids(json.loads(path.read_bytes())))


def test_instances_are_expanded_and_laid_out(show):
    page = show(EXAMPLE)
    assert node(page, "buy-button/label").inner_text() == "Buy Pro"
    assert box(page, "pro-card", "pricing")[:3] == [32 + 264 + 24, 32, 264]
    assert box(page, "buy-button", "pro-card")[::2] == [24, 264 - 2 * 24]
    assert style(page, "divider", "backgroundColor") == "rgb(224, 221, 214)"


def test_a_theme_switches_all_but_the_nodes_that_set_their_own(show):
    design = json.loads(EXAMPLE.read_bytes())
    design["children"][0]["children"][0]["theme"] = {"Mode": "Light"}
    page = show(design)
    assert style(page, "pro-card", "backgroundColor") == "rgb(255, 255, 255)"
    page.get_by_label("Dark").check()
    assert style(page, "pro-card", "backgroundColor") == "rgb(32, 31, 42)"
    assert style(page, "free-card", "backgroundColor") == "rgb(255, 255, 255)"


def test_a_wide_board_shrinks_to_fit(show):
    page = show({"version": "2.17", "children": [{"id": "a", "type": "frame", "width": 4000, "height": 400}]})
    assert 900 < node(page, "a").bounding_box()["width"] < 1000
    page.get_by_label("Fit").uncheck()
    assert node(page, "a").bounding_box()["width"] == 4000


def test_free_nodes_and_shapes_are_where_the_file_says(show):
    ring = {"id": "ring", "type": "ellipse", "innerRadius": 0.5, "fill": "#F00"}
    group = {
        "id": "group",
        "type": "group",
        "children": [{**ring, "x": 10, "y": 20, "width": 80, "height": 80}],
    }
    page = show({"version": "2.17", "children": [group]})
    assert box(page, "group", "group") == [0, 0, 90, 100]
    assert box(page, "ring", "group") == [10, 20, 80, 80]
    is_filled = "(path, x) => path.isPointInFill(new DOMPoint(x, 0.01))"
    assert [page.locator("path").evaluate(is_filled, x) for x in (0, 0.75)] == [False, True]
    assert page.locator("path").evaluate("path => getComputedStyle(path).fill") == "rgb(255, 0, 0)"


def test_garzones_own_format_is_drawn_as_css_with_the_seed_tokens(show):
    text = {"id": "text", "type": "text", "props": {"text": "Hi", "color": "var(--text-link)", "height": 20}}
    props = {"display": "flex", "flexDirection": "column", "width": 200, "paddingTop": 4, "padding": "8px"}
    page = show(
        {"id": "a", "type": "frame", "props": {**props, "border": "2px solid #000"}, "children": [text]}
    )
    assert box(page, "text", "a") == [10, 6, 180, 20]
    assert style(page, "text", "color") == "rgb(58, 69, 196)"


def test_text_stays_text_and_nothing_is_loaded(show):
    odd = '</style></div><img src="photo.png" onerror="console.log(1)">'
    children = [
        {"id": "text", "type": "text", "name": odd, "content": odd, "fontFamily": odd, "fill": "$ink"},
        {"id": "photo", "type": "frame", "fill": ["url(photo.png)", {"type": "image", "url": "photo.png"}]},
        {"id": "path", "type": "path", "geometry": odd},
    ]
    variables = {"ink": {"type": "string", "value": "red;background:url(photo.png)"}}
    page = show(
        {"version": "2.17", "themes": {odd: [odd, "b"]}, "variables": variables, "children": children}
    )
    assert node(page, "text").inner_text() == odd
    assert page.locator("img, script").count() == 0
