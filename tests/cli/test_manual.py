"""The commands and transcripts of today's manual and the released one, and the README's Rust program."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from manual import ROOT, TUTORIAL, blocks, play

pytestmark = pytest.mark.filterwarnings("ignore:.*use of forkpty:DeprecationWarning")

# The tutorial's commands build on each other, so test_tutorial.py plays them.
TODAY = [ROOT / "README.md", *sorted({*ROOT.glob("docs/*.md")} - {TUTORIAL})]
RELEASED = [ROOT / "tests/released/59d68f4/manual.md"]


def commands(block):
    """Leaves out the lines that install Garzone or export a key. Any model becomes the scripted one."""
    block = re.sub(r"anthropic/MODEL|ollama/\S+", "compatible/scripted", block.replace("\\\n", ""))
    return tuple(line for line in block.splitlines() if line.startswith(("garzone ", "GARZONE_")))


def serves(lines):
    return any("garzone serve" in line for line in lines)


# What both manuals hold runs once.
SCRIPTS = [*dict.fromkeys(filter(None, map(commands, blocks("sh", TODAY + RELEASED))))]


def colour_the_price(messages):
    request = next(message["content"] for message in reversed(messages) if message["role"] == "user")
    is_raw = "#666666" in request
    if messages[-1]["role"] == "tool":
        return ["That colour is no token." if is_raw else "The price now uses the secondary text colour."]
    colour = "#666666" if is_raw else "text-secondary"
    return [("setProp", {"nodeIds": ["price"], "props": {"color": colour}})]


def as_css(variables):
    """The example's variables as CSS, in which colours have a light and a dark value."""
    light, dark = [], []
    for name, variable in variables.items():
        if variable["type"] == "color":
            light.append(f"--{name}: {variable['value'][0]['value']};")
            dark.append(f"--{name}: {variable['value'][1]['value']};")
        elif variable["type"] == "number":
            light.append(f"--{name}: {variable['value']}px;")
    return f":root {{ {' '.join(light)} }}\n.dark {{ {' '.join(dark)} }}\n"


@pytest.fixture
def project(design):
    """A folder with every file that the commands name."""
    example = design.read_text()
    files = {
        "app.pen": example,
        "examples/pricing.pen": example,
        "designs/pricing.pen": example.replace('"$text-primary"', '"#1B1A23"'),
        "screens/home.pen": example,
        "screens/about.pen": example.replace('"$text-primary"', '"$text-secondary"'),
        "screens/cart.pen": example.replace("text-secondary", "text-muted"),
        "tokens/theme.css": as_css(json.loads(example)["variables"]),
        "tokens.json": json.dumps({"text": {"primary": {"$type": "color", "$value": "#1b1a23"}}}),
        "src/app.css": "p { color: #1b1a23 }\n",
    }
    for name, text in files.items():
        (design.parent / name).parent.mkdir(exist_ok=True)
        (design.parent / name).write_text(text)
    shutil.copytree(ROOT / "examples/web", design.parent / "examples/web")
    return design.parent


@pytest.fixture
def shell(shell, project, model):
    """The same shell, once the project's files are there and the model has its script."""
    model.script = colour_the_price
    return shell


def run(line, shell):
    ran = subprocess.run(["sh", "-c", line], capture_output=True, check=False, **shell)
    # Lint exits with 1 if it has findings, as it has in src/ until a baseline excuses them.
    finds = line.startswith("garzone lint src") and "--baseline" not in line
    assert ran.returncode == (1 if finds else 0), f"{line}\n{ran.stdout}{ran.stderr}"
    # Their colour is that of a token with another value in the dark theme, so `--fix` leaves them.
    assert ("6 fixes withheld" in ran.stdout) == (finds and "--fix" in line), ran.stdout
    return ran.stdout


@pytest.mark.parametrize(
    "lines", [lines for lines in SCRIPTS if not serves(lines)], ids=lambda lines: lines[0]
)
def test_commands_succeed(lines, shell):
    for line in lines:
        run(line, shell)


@pytest.mark.parametrize("pages", [TODAY, RELEASED], ids=["today", "released"])
def test_the_servers_commands_relay_an_edit(pages, shell):
    start, *lines = [line for lines in map(commands, blocks("sh", pages)) if serves(lines) for line in lines]
    start = f"exec env {start.partition('#')[0]} --listen 127.0.0.1:0"
    options = {key: value for key, value in shell.items() if key != "timeout"}
    with subprocess.Popen(["sh", "-c", start], stdout=subprocess.PIPE, **options) as server:
        try:
            url = server.stdout.readline().removeprefix("Listening on ").strip()
            assert url.startswith("http://127.0.0.1:")
            outputs = [run(line.replace("http://127.0.0.1:8787", url), shell) for line in lines]
        finally:
            server.terminate()
    assert "var(--text-secondary)" in outputs[-1]


@pytest.mark.parametrize("transcript", blocks("console", TODAY), ids=lambda block: block.splitlines()[0])
def test_transcripts_are_what_a_terminal_shows(transcript, shell):
    expected, shown, _ = play(transcript, shell)
    _, is_cut, ending = expected.rpartition("...\n")
    assert (shown[-len(ending) :] if is_cut else shown) == ending


@pytest.mark.parametrize("transcript", blocks("console", RELEASED), ids=lambda block: block.splitlines()[0])
def test_released_transcripts_take_the_same_answers_and_save_the_edit(transcript, shell, project):
    """Their wording is free to change."""
    edited = project / ("screens/home.pen" if "screens/" in transcript else "pricing.pen")
    before = edited.read_text().count("$text-secondary")
    expected, shown, status = play(transcript, shell)
    assert status == (1 if " 1 asked" in expected else 0), shown
    assert edited.read_text().count("$text-secondary") == before + 1


def test_the_readmes_rust_program_edits_and_saves(binary, shell, project):
    design = Path(shutil.copy(project / "pricing.pen", project / "design.json"))
    output = subprocess.check_output([Path(binary).with_name("examples") / "edit"], **shell)
    assert output == "The price now uses the secondary text colour.\n"
    was = (project / "pricing.pen").read_text()
    assert design.read_text().count("$text-secondary") == was.count("$text-secondary") + 1
