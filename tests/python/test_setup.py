"""What a new machine lacks is named before anything is built."""

import os
import shutil
import subprocess

import pytest
from support import ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs bash")


@pytest.fixture
def without_tools(tmp_path):
    """Runs a command in the checkout, with a home under `tmp_path` and no compiler on the PATH."""
    (tmp_path / "bin").mkdir()
    for name in ("bash", "dirname", "make", "mkdir", "uname"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    environment = {"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path / "home")}

    def run(*command):
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
        assert done.returncode != 0
        return done.stderr

    return run


def test_each_missing_tool_comes_with_what_to_install(without_tools):
    errors = without_tools("scripts/require", "rust", "cc", "cmake", "python", "c-tests")
    for remedy in ("rustup", "gcc", "python3-venv", "g++", "cmake", "pkg-config", "nlohmann-json3-dev"):
        assert remedy in errors


def test_a_tilde_that_the_shell_left_in_the_prefix_is_the_home(without_tools, tmp_path):
    assert "rustup" in without_tools("make", "install", "PREFIX=~/.local")
    assert (tmp_path / "home/.local").is_dir()
    assert not (ROOT / "~").exists()


def test_a_prefix_that_cannot_be_written_is_refused_before_the_build(without_tools, tmp_path):
    (tmp_path / "file").touch()
    prefix = tmp_path / "file/prefix"
    assert f"cannot write to {prefix}" in without_tools("make", "install", f"PREFIX={prefix}")
