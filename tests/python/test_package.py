"""The command, the stubs, and the examples in the docs."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from support import PATIENCE, ROOT, STALL, finished, set_prop

import garzone

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
BLOCKS = {
    f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}": block[1]
    for page in PAGES
    for text in [page.read_text(encoding="utf-8")]
    for block in BLOCK.finditer(text)
}


def start(*args, cwd=None):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *args], cwd=cwd, text=True, **pipes)


def rename_a_node(request):
    """A model that grants any request by renaming the first node that it is shown."""
    last = request["messages"][-1]
    shown = re.search(r'id="([^"]+)" type=(?!document)', last["content"])
    if last["role"] == "user" and request.get("tools") and shown:
        return set_prop(shown[1], name=f"Renamed {len(request['messages'])}")
    return "Done."


@pytest.fixture
def scratch(tmp_path, default_model):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    default_model.reply = rename_a_node
    return tmp_path


@pytest.mark.parametrize("place", BLOCKS)
def test_block_in_the_docs(place, scratch):
    status, _, errors = finished(start("-c", BLOCKS[place], cwd=scratch))
    assert status == 0, errors


def test_the_example_script(scratch):
    status, output, errors = finished(start("examples/python/edit.py", cwd=scratch))
    assert (status, errors, output.split()[0]) == (0, "", "committed")


def test_the_command_runs_and_gives_its_exit_status(scratch):
    assert finished(start("-m", "garzone", "--version")) == (0, f"garzone {garzone.__version__}\n", "")
    status, _, errors = finished(start("-m", "garzone", "tokens", "gone.json", cwd=scratch))
    assert status == 2
    assert "gone.json" in errors


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_ends_the_command_with_130(scratch, default_model):
    default_model.play(STALL)
    child = start("-m", "garzone", "edit", "examples/pricing.pen", "-m", "Hi", cwd=scratch)
    default_model.asked.wait(PATIENCE)
    child.send_signal(signal.SIGINT)
    status, _, errors = finished(child)
    assert status == 130
    assert "Traceback" not in errors


def test_every_public_name_is_there():
    assert all(getattr(garzone, name) for name in dir(garzone))
    assert isinstance(garzone.Document({"id": "a", "type": "frame"}), garzone.ToolPort)
    assert not hasattr(garzone, "Record")


def test_the_stubs_match_the_module(tmp_path):
    checked = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "garzone"], cwd=tmp_path, capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stdout
