"""The real model, behind `garzone serve`. GARZONE_BIN must have been built with the server feature."""

import json
import os
import subprocess

import pytest
from support import DictPort, node

import garzone


@pytest.mark.live
def test_a_real_model_edits_through_the_proxy_and_the_client_holds_no_key(tmp_path, monkeypatch):
    serve = [os.environ["GARZONE_BIN"], "serve", "--data", str(tmp_path / "data")]
    operator = {"GARZONE_API_KEY": "a-key-that-only-the-server-has", **os.environ, "GARZONE_METERING": "on"}
    operator.pop("DATABASE_URL", None)
    for name in [name for name in os.environ if name.startswith("GARZONE_") or name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)

    token = subprocess.check_output([*serve, "token", "ann"], env=operator, text=True).strip()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*serve, "--listen", "127.0.0.1:0"], env=operator, **pipes) as server:
        try:
            address = server.stdout.readline().split()[-1]
            provider = garzone.Provider("proxy/default", base_url=address, api_key=token)
            port = DictPort(node("card", "frame", node("title", "text", text="Hello")), ["title"])
            agent = garzone.configure_garzone(port, provider=provider)
            response = agent.run("Change the title's text to Welcome", on_event=print)
        finally:
            server.terminate()
            log = server.stderr.read()
            print(log)

    assert response.outcome == "committed"
    assert port.root == node("card", "frame", node("title", "text", text="Welcome"))
    turns = [line for line in map(json.loads, log.splitlines()) if line["message"] == "turn"]
    assert [(turn["key_source"], turn["outcome"]) for turn in turns] == [("arno_pool", "ok")] * response.turns
