"""Two hundred files, a model that fails one request in ten, and a run that is ended midway."""

import itertools
import signal
import subprocess
import threading

import pytest

FILES = 200
# Two turns of writes, so that a file can be caught between them.
TURNS = [
    [("setProp", {"nodeIds": ["price"], "props": {"text": "€15"}})],
    [("setProp", {"nodeIds": ["title"], "props": {"text": "Team"}})],
    ["Done."],
]


class Run:
    def __init__(self, binary, design, model):
        self.old = design.read_text()
        self.new = self.old.replace('"€12"', '"€15"').replace('"Pro"', '"Team"')
        self.files = [design.with_name(f"screen-{number}.pen") for number in range(FILES)]
        for file in self.files:
            file.write_text(self.old)
        self.numbers = itertools.count(1)
        self.midway = threading.Event()
        model.script = self.answer
        args = [binary, "edit", *self.files, "-m", "Raise the price", "--jobs", "8", "--write"]
        self.process = subprocess.Popen(args, env=model.env, stdout=subprocess.PIPE, text=True)

    def answer(self, messages):
        number = next(self.numbers)
        if number == FILES:
            self.midway.set()
        # A 500 is tried again, and a 400 is not.
        if number % 10 == 0:
            return 500 if number % 40 == 0 else 400
        return TURNS[sum(message["role"] == "assistant" for message in messages)]

    def edited(self):
        texts = [file.read_text() for file in self.files]
        assert set(texts) == {self.old, self.new}
        return texts.count(self.new)


@pytest.fixture
def run(binary, design, model):
    run = Run(binary, design, model)
    with run.process:
        yield run
        run.process.kill()


def test_killed_midway_each_file_is_old_or_wholly_edited(run):
    assert run.midway.wait(60)
    run.process.kill()
    assert run.process.wait() == -signal.SIGKILL
    assert 0 < run.edited() < FILES / 2


def test_interrupted_midway_the_table_tells_what_was_saved(run, design):
    assert run.midway.wait(60)
    run.process.send_signal(signal.SIGINT)
    output, _ = run.process.communicate(timeout=60)
    assert run.process.returncode == 130
    assert f"{FILES} files: {run.edited()} changed" in output
    assert " not run." in output
    assert len(list(design.parent.iterdir())) == FILES + 1


def test_run_to_its_end_the_table_matches_the_files(run):
    output, _ = run.process.communicate(timeout=120)
    assert run.process.returncode == 2
    assert f"{run.edited()} changed, 0 unchanged, 0 asked, {FILES - run.edited()} failed." in output
    rows = dict(line.split()[:2] for line in output.splitlines() if line.count(".pen ") == 1)
    assert rows == {str(file): "changed" if file.read_text() == run.new else "failed" for file in run.files}
