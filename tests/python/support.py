"""What the tests share: a tiny tree, a port over it, scripted turns and a model's server on loopback."""

import json
import runpy
import subprocess
import sys
import textwrap
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import garzone

ROOT = Path(__file__).parents[2]
KEY = "sk-test-4f9a8b7c6d5e"
PATIENCE = 30
STALL = object()

DictPort = runpy.run_path(str(ROOT / "examples/python/port.py"))["DictPort"]


def node(id, type, *children, **props):
    return {"id": id, "type": type, "props": props, "children": list(children)}


def card():
    return node("page", "frame", node("card", "frame", node("title", "text", text="Hello"), gap="4px"))


class Port(DictPort):
    """The example's port, which also keeps what it was asked to commit."""

    def __init__(self):
        super().__init__(card(), ["card"])
        self.commits = []

    def commit(self, change):
        super().commit(change)
        self.commits.append(change)


def call(name, **arguments):
    return {"calls": [{"name": name, "arguments": arguments}]}


def set_prop(id="card", **props):
    return call("setProp", nodeIds=[id], props=props)


def scripted(port, *turns):
    """An agent that plays these turns, or else sets the card's gap."""
    return garzone.configure_garzone(port, garzone.ScriptedDriver(turns or [set_prop(gap=8), "Done."]))


def python(source, *args, **options):
    """Starts another interpreter, which can import this module."""
    command = [sys.executable, "-c", textwrap.dedent(source), *args]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=Path(__file__).parent, text=True, **pipes, **options)


def finished(process):
    """Its exit status, output and errors."""
    try:
        output, errors = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    return process.returncode, output, errors


class Server(ThreadingHTTPServer):
    """Chat Completions. `reply` maps a request to a scripted turn, an HTTP status or `STALL`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.routes = [], {}
        self.asked, self.closing = threading.Event(), threading.Event()
        self.play("Hello there.")

    def play(self, *turns):
        """The turn is told by the request, so any number of responses can play these."""

        def reply(request):
            roles = [message["role"] for message in reversed(request["messages"])]
            return turns[roles[: roles.index("user")].count("assistant")]

        self.reply = reply

    def provider(self, **options):
        return garzone.Provider("compatible/test", base_url=self.url, api_key=KEY, max_retries=0, **options)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        """Any other request is answered from `routes`, which maps `METHOD path` to a status and JSON."""
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append({**json.loads(body or "{}"), "headers": self.headers})
        status, answer = self.server.routes[f"{self.command} {self.path}"]
        self.answer(status, "application/json", json.dumps(answer))

    do_PUT = do_DELETE = do_GET

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**request, "headers": self.headers, "peer": self.client_address})
        self.server.asked.set()
        turn = self.server.reply(request)
        if turn is STALL:
            self.server.closing.wait()
            self.close_connection = True
        elif isinstance(turn, int):
            error = {"message": f"No luck with {self.headers['Authorization']}"}
            self.answer(turn, "application/json", json.dumps({"error": error}))
        else:
            self.answer(200, "text/event-stream", stream({"text": turn} if isinstance(turn, str) else turn))

    def answer(self, status, content_type, body):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def stream(turn):
    text, calls = turn.get("text", ""), turn.get("calls", [])
    deltas = [{"content": text[at : at + 4]} for at in range(0, len(text), 4)]
    for at, each in enumerate(calls):
        function = {"name": each["name"], "arguments": json.dumps(each["arguments"])}
        deltas.append({"tool_calls": [{"index": at, "id": f"call{at}", "function": function}]})
    chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}
    chunks.append({"choices": [end], "usage": {"prompt_tokens": 7, "completion_tokens": 3}})
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
