"""Each way to install gives `import garzone` and the command, outside the checkout.

GARZONE_PYTHONS lists the interpreters to try, by default this one. The git URL gives the last commit.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHONS = os.environ.get("GARZONE_PYTHONS", "").split() or [sys.executable]
# Dependencies compile once, and only the wheel is optimised: the other builds show that no file is missing.
ENVIRONMENT = {"CARGO_TARGET_DIR": str(ROOT / "target"), "MATURIN_PEP517_ARGS": "--profile dev", **os.environ}
USE = """
import pathlib, sys, garzone

folder = pathlib.Path(garzone.__file__).parent
assert folder.is_relative_to(sys.prefix)
assert (folder / "py.typed").exists() and (folder / "_garzone.pyi").exists()
document = garzone.Document({"id": "card", "type": "frame"})
turn = {"calls": [{"name": "setProp", "arguments": {"nodeIds": ["card"], "props": {"gap": 8}}}]}
response = garzone.configure_garzone(document, garzone.ScriptedDriver([turn, "Done."])).run("Go")
assert response.edits[0].value == "8px"
print("garzone", garzone.__version__)
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def built(tmp_path_factory, *command):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "maturin", *command, "--out", folder, cwd=ROOT)
    (file,) = folder.iterdir()
    return file


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    file = built(tmp_path_factory, "build", "--release")
    assert "-cp310-abi3-" in file.name
    return file


@pytest.fixture(scope="session")
def sdist(tmp_path_factory):
    return built(tmp_path_factory, "sdist")


@pytest.fixture
def folder():
    return ROOT


@pytest.fixture
def git():
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("source", ["wheel", "folder", "sdist", "git"])
def test_install(source, python, tmp_path, request):
    run(python, "-m", "venv", "venv", cwd=tmp_path)
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "pip", "install", request.getfixturevalue(source), cwd=tmp_path)
    assert run(scripts / "python", "-c", USE, cwd=tmp_path) == run(
        scripts / "garzone", "--version", cwd=tmp_path
    )
