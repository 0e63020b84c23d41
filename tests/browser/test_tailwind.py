"""Lint against Tailwind 3 and 4 themselves, which `make test-tailwind` installs and names in NODE_PATH."""

import itertools
import json
import re
import subprocess
from pathlib import Path

import pytest
from test_fix import BINARY

VARIABLES = """
:root { --paper: #fafafa; --ink: #112233; --sale: #ffcc00; --tint: #aa0000; --glow: 200 100% 50% }
.dark { --tint: #ff8888 }
"""
FILES = {
    "3": {
        "app.css": f"@tailwind base; @tailwind utilities; {VARIABLES}",
        "tailwind.config.js": """module.exports = { content: [], theme: { extend: {
            colors: { paper: "var(--paper)", ink: "var(--ink)", tint: "var(--tint)", brand: "#2456d6",
                      glow: "hsl(var(--glow) / <alpha-value>)" },
            spacing: { gutter: "17px" }, borderRadius: { card: "10px" },
            fontSize: { lead: ["19px", { lineHeight: "40px" }] },
        } } }""",
    },
    "4": {
        "app.css": f"""@import "tailwindcss"; {VARIABLES}
            @theme inline {{ --color-paper: var(--paper); --color-ink: var(--ink);
                             --color-tint: var(--tint) }}
            @theme {{ --color-brand: #2456d6; --spacing-gutter: 17px; --radius-card: 10px;
                      --text-lead: 19px; --text-lead--line-height: 40px }}""",
    },
}
COLOURED = "bg text border border-t border-x outline ring ring-offset decoration caret accent fill stroke"
COLOURED += " shadow from via to divide"
SPACED = "p px pt ps m -m my -ml gap gap-x space-x space-y rounded rounded-t rounded-br text"
# Each element also has what makes its colours show.
SHOWN = "grid border-2 outline ring-2 ring-offset-1 shadow-lg divide-y bg-gradient-to-r"
ELEMENTS = [
    *(
        f"{SHOWN} {root}-[{colour}]{alpha} {'' if root == 'from' else 'from-brand'}"
        for root in COLOURED.split()
        for colour in ["#112233", "#2456d6", "#ffcc00", "#aa0000", "#00aaff"]
        for alpha in ["", "/50"]
    ),
    *(
        f"grid {root}-[{size}]"
        for root in SPACED.split()
        for size in ["1rem", "16px", "17px", "10px", "19px"]
    ),
    "max-sm:!bg-[#fafafa] [&>i]:text-[rgb(17_34_51)]",
    "[border:1px_solid_#112233] bg-[linear-gradient(#fafafa,#ffcc00)]",
    "shadow-[0_1px_#112233] shadow-brand",
    "bg-[#fafafa] bg-opacity-50",
    "bg-[#fafafa] bg-brand",
    "text-[#112233] text-brand",
]
# Tailwind's custom properties hold the text of a value, so only what comes of them counts.
STYLES = """() => [...document.querySelectorAll("p")].map(p => [p, ...p.children].flatMap(element => {
    const style = getComputedStyle(element);
    return [...style].filter(name => !name.startsWith("--")).map(name => style.getPropertyValue(name));
}).join("|"))"""


def tailwind(*arguments):
    return subprocess.check_output(["node", Path(__file__).with_name("tailwind.cjs"), *arguments], text=True)


def lint(folder, files, elements, *options):
    """The findings, and each element's classes afterwards."""
    files = files | {
        "garzone.toml": 'tokens = "app.css"\nlengths = "var"\n',
        "page.jsx": "".join(f'<p className="{classes}" />;\n' for classes in elements),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    command = [BINARY, "lint", folder, "--format", "json", *options]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    assert report["errors"] == []
    return report["findings"], re.findall('"(.*)"', (folder / "page.jsx").read_text())


def looks(browser, version, folder, elements):
    """Each element's computed styles under each theme, root font size and width."""
    (folder / "classes.txt").write_text(" ".join(elements))
    body = "".join(f'<p class="{classes}"><i>a</i><i>b</i></p>' for classes in elements)
    with browser.new_page(offline=True) as page:
        page.set_content(f"<style>{tailwind(version, folder)} .dark {{ font-size: 20px }}</style>{body}")
        styles = []
        for theme, width in [("", 900), ("dark", 400)]:
            page.set_viewport_size({"width": width, "height": 300})
            page.evaluate("theme => { document.documentElement.className = theme }", theme)
            styles.append(page.evaluate(STYLES))
    return [*zip(*styles, strict=True)]


@pytest.mark.parametrize("version", FILES)
def test_a_fix_changes_no_computed_style_and_a_withheld_one_may(browser, tmp_path, version):
    def changes(option):
        _, elements = lint(tmp_path, FILES[version], ELEMENTS, option)
        after = looks(browser, version, tmp_path, elements)
        rewritten = [new for old, new in zip(ELEMENTS, elements, strict=True) if old != new]
        return rewritten, [
            new for new, *pair in zip(elements, before, after, strict=True) if pair[0] != pair[1]
        ]

    lint(tmp_path, FILES[version], ELEMENTS)
    before = looks(browser, version, tmp_path, ELEMENTS)
    rewritten, changed = changes("--fix")
    assert changed == []
    assert len(rewritten) > 100
    assert {"text-ink", "bg-brand/50", "p-gutter", "-ml-4", "rounded-card"} <= set(
        " ".join(rewritten).split()
    )
    _, changed = changes("--unsafe-fixes")
    assert {"text-tint", "text-lead", "p-4"} <= set(" ".join(changed).split())


@pytest.mark.parametrize("version", FILES)
def test_the_default_theme_is_tailwinds(tmp_path, version):
    theme = json.loads(tailwind(version))
    # With each colour as a token's value, its class has a token to be fixed with. Equal colours share one.
    values = dict.fromkeys(theme["color"].values())
    tokens = "".join(f"--is{index}x: {value};" for index, value in enumerate(values))
    files = FILES[version] | {"app.css": f"{FILES[version]['app.css']} :root {{ {tokens} }}"}
    sizes = [("rounded", theme["radius"]), ("text", theme["text"])]
    steps = [(root, key, size) for root, scale in sizes for key, size in scale.items() if size != "0px"]
    elements = itertools.chain(
        (f"bg-{key} fill-[{value.replace(' ', '_')}]" for key, value in theme["color"].items()),
        (f"{root}-[{size}]" for root, _, size in steps),
    )
    findings, _ = lint(tmp_path, files, elements)
    colours, lengths = findings[: -len(steps)], findings[-len(steps) :]
    assert len(colours) == 2 * len(theme["color"]) > 400
    for named, written in zip(colours[::2], colours[1::2], strict=True):
        said = [[name.split("-", 1)[1] for name in one["candidates"]] for one in (named, written)]
        assert said[0] == said[1], named["value"]
        assert ("fix" in named, named.get("withheld")) == ("fix" in written, written.get("withheld"))
    expected = [f"{root}-{key}".removesuffix("-DEFAULT") for root, key, _ in steps]
    assert [one.get("fix") or one["unsafeFix"] for one in lengths] == expected
