import os
import threading

import pytest
from support import Port, Server


@pytest.fixture(autouse=True)
def no_real_model(request, monkeypatch):
    if not request.node.get_closest_marker("live"):
        for name in list(os.environ):
            if name.startswith("GARZONE_") or name.endswith("_API_KEY"):
                monkeypatch.delenv(name)


@pytest.fixture
def port():
    return Port()


@pytest.fixture
def server():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def default_model(server, monkeypatch):
    """The server, as the model that the environment names."""
    monkeypatch.setenv("GARZONE_MODEL", "compatible/test")
    monkeypatch.setenv("GARZONE_BASE_URL", server.url)
    return server
