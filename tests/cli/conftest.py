"""The built command, a design to try it on, and a scripted model on loopback."""

import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def binary():
    path = Path(os.environ.get("GARZONE_BIN", ROOT / "target/debug/garzone")).resolve()
    assert path.is_file(), "build the command with `make binary`, or set GARZONE_BIN"
    return str(path)


@pytest.fixture
def design(tmp_path):
    return Path(shutil.copy(ROOT / "examples/pricing.pen", tmp_path))


class Model(ThreadingHTTPServer):
    """Speaks Chat Completions. `script(messages)` gives an HTTP status, or the pieces of a turn.

    A piece is text, or a tool's name with its arguments.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Turn)
        self.script = None
        self.requests = []
        self.usage = {"prompt_tokens": 10, "completion_tokens": 5}
        self.env = {
            "GARZONE_MODEL": "compatible/scripted",
            "GARZONE_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "TERM": "xterm",
        }

    def replies(self, *turns):
        remaining = iter(turns)
        self.script = lambda _: next(remaining, 400)


class Turn(BaseHTTPRequestHandler):
    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        body = self.rfile.read(size)
        if len(body) < size:
            return
        messages = json.loads(body)["messages"]
        self.server.requests.append(messages)
        turn = self.server.script(messages)
        self.send_response(turn if isinstance(turn, int) else 200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        if isinstance(turn, int):
            return
        finish = "stop"
        for index, piece in enumerate(turn):
            if isinstance(piece, str):
                self.event({"delta": {"content": piece}})
            else:
                function = {"name": piece[0], "arguments": json.dumps(piece[1])}
                self.event(
                    {"delta": {"tool_calls": [{"index": index, "id": f"c{index}", "function": function}]}}
                )
                finish = "tool_calls"
        self.event({"delta": {}, "finish_reason": finish}, usage=self.server.usage)
        self.wfile.write(b"data: [DONE]\n\n")

    def event(self, choice, **rest):
        self.wfile.write(f"data: {json.dumps({'choices': [choice], **rest})}\n\n".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with Model() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def search_path(binary, tmp_path_factory):
    """A PATH on which the command is `garzone`, whatever its file is called."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / "garzone").symlink_to(binary)
    return f"{folder}{os.pathsep}{os.defpath}"


@pytest.fixture
def shell(search_path, model, tmp_path):
    """The arguments that start one of the manual's commands, with the command and the model at hand."""
    model.usage = {"prompt_tokens": 1800, "completion_tokens": 30}
    # A dumb terminal gets no colour and no spinner.
    env = model.env | {"PATH": search_path, "TERM": "dumb"}
    env["XDG_DATA_HOME"] = str(tmp_path)
    return {"cwd": tmp_path, "env": env, "encoding": "utf-8", "timeout": 30}
