"""The commands and transcripts of docs/cli.md, and the README's commands and Rust program."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pexpect
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:.*use of forkpty:DeprecationWarning")

ROOT = Path(__file__).resolve().parents[2]
# In a transcript, what follows a prompt is typed.
PROMPT = re.compile(r"^((?:unsaved)?> |.*\[y/n\] )(.+)$", re.MULTILINE)


def blocks(language):
    pages = [(ROOT / page).read_text() for page in ["README.md", "docs/cli.md"]]
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)]


def commands(block):
    """Leaves out the lines that install Garzone or choose a model."""
    return [line for line in block.splitlines() if line.startswith("garzone ")]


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
        "examples/pricing.pen": example,
        "designs/pricing.pen": example.replace('"$text-primary"', '"#1B1A23"'),
        "screens/home.pen": example,
        "screens/about.pen": example.replace('"$text-primary"', '"$text-secondary"'),
        "screens/cart.pen": example.replace("text-secondary", "text-muted"),
        "tokens/theme.css": as_css(json.loads(example)["variables"]),
        "src/app.css": "p { color: #1b1a23 }\n",
    }
    for name, text in files.items():
        (design.parent / name).parent.mkdir(exist_ok=True)
        (design.parent / name).write_text(text)
    return design.parent


@pytest.fixture
def shell(binary, project, model):
    """The arguments that start a process in the project, with the command and the model at hand."""
    model.script = colour_the_price
    model.usage = {"prompt_tokens": 1800, "completion_tokens": 30}
    # A dumb terminal gets no colour and no spinner.
    env = model.env | {"PATH": f"{Path(binary).parent}{os.pathsep}{os.defpath}", "TERM": "dumb"}
    return {"cwd": project, "env": env, "encoding": "utf-8", "timeout": 30}


@pytest.mark.parametrize("lines", [*filter(None, map(commands, blocks("sh")))], ids=lambda lines: lines[0])
def test_commands_succeed(lines, shell):
    for line in lines:
        ran = subprocess.run(["sh", "-c", line], capture_output=True, check=False, **shell)
        assert ran.returncode == 0, f"{line}\n{ran.stdout}{ran.stderr}"


@pytest.mark.parametrize("transcript", blocks("console"), ids=lambda block: block.splitlines()[0])
def test_transcripts_are_what_a_terminal_shows(transcript, shell):
    command, expected = transcript.removeprefix("$ ").split("\n", 1)
    shown = ""
    with pexpect.spawn("sh", ["-c", command], **shell) as terminal:
        for prompt, typed in PROMPT.findall(expected):
            terminal.expect_exact("\n" + prompt)
            shown += terminal.before + terminal.after
            terminal.sendline(typed)
        shown = (shown + terminal.read()).replace("\r\n", "\n")
    _, is_cut, ending = expected.rpartition("...\n")
    assert (shown[-len(ending) :] if is_cut else shown) == ending


def test_the_readmes_rust_program_edits_and_saves(binary, shell, project):
    design = Path(shutil.copy(project / "pricing.pen", project / "design.json"))
    output = subprocess.check_output([Path(binary).with_name("examples") / "edit"], **shell)
    assert output == "The price now uses the secondary text colour.\n"
    was = (project / "pricing.pen").read_text()
    assert design.read_text().count("$text-secondary") == was.count("$text-secondary") + 1
