"""Plays the tutorial in order, on one copy of its design. With REDRAW=1, it also rewrites the pictures."""

import os
import re
import shutil
import subprocess

import pytest
from manual import ROOT, TUTORIAL, blocks, play

pytestmark = pytest.mark.filterwarnings("ignore:.*use of forkpty:DeprecationWarning")

PICTURES = ROOT / "docs/tutorial"
# Lint has a finding, and the guard a question.
EXIT_WITH_1 = ("garzone lint walks.pen\n", "#1E7A50")
# The ids of new layers are random.
NEW_ID = re.compile(r"^(\+ +[^(\n]+)\(\w+\)", re.MULTILINE)


def set_prop(layer, **props):
    return "setProp", {"nodeIds": [layer], "props": props}


# For each request, the model's call and then its reply.
SCRIPT = {
    "Give the ridge card a badge like the forest's, saying Top pick": (
        (
            "duplicateNode",
            {
                "nodeId": "badge",
                "parentId": "ridge-profile",
                "overrides": {"Badge text": {"text": "Top pick"}},
            },
        ),
        "The ridge card now has a Top pick badge.",
    ),
    "Fill this button with #1E7A50": (
        set_prop("ridge-button", backgroundColor="#1E7A50"),
        "That colour is not one of your tokens.",
    ),
    "Fill this button with accent-primary": (
        set_prop("ridge-button", backgroundColor="accent-primary"),
        "The button is now green.",
    ),
    "Keep the fill, and make the label readable": (
        set_prop("ridge-label", color="text-on-accent"),
        "The label is now white.",
    ),
}


def follow_the_script(messages):
    request = next(message["content"] for message in reversed(messages) if message["role"] == "user")
    call, reply = next(turns for words, turns in SCRIPT.items() if words in request)
    return [reply if messages[-1]["role"] == "tool" else call]


def size(picture):
    """The width and the height, as the PNG's header has them."""
    return picture.read_bytes()[16:24]


def test_the_tutorial_is_what_a_terminal_shows(shell, model, tmp_path):
    model.script = follow_the_script
    shutil.copy(ROOT / "examples/walks.pen", tmp_path)
    for transcript in blocks("console", [TUTORIAL]):
        expected, shown, status = play(transcript, shell)
        assert NEW_ID.sub(r"\1", shown) == NEW_ID.sub(r"\1", expected)
        assert status == any(mark in transcript for mark in EXIT_WITH_1), transcript

    results = [messages[-1]["content"] for messages in model.requests if messages[-1]["role"] == "tool"]
    assert any('contrast "ridge-label"' in result for result in results), "the model is told of the problem"

    pictures = re.findall(r'src="tutorial/(.+?)"', TUTORIAL.read_text())
    assert set(pictures) == {picture.name for picture in tmp_path.glob("*.png")}

    # The README's picture is a design too, which sets three of these side by side.
    shutil.copy(PICTURES / "overview.pen", tmp_path)
    line = "garzone render overview.pen --scale 2 -o overview.png"
    drawn = subprocess.run(["sh", "-c", line], capture_output=True, check=True, **shell)
    assert len((drawn.stdout + drawn.stderr).splitlines()) == 1, "nothing is drawn as a stand-in"

    for name in [*pictures, "overview.png"]:
        if os.environ.get("REDRAW"):
            shutil.copyfile(tmp_path / name, PICTURES / name)
        assert size(PICTURES / name) == size(tmp_path / name), f"{name} is stale: run this test with REDRAW=1"
