import pytest
from support import DictPort, node

import garzone


@pytest.mark.live
def test_a_real_model_edits_through_a_python_port():
    port = DictPort(node("card", "frame", node("title", "text", text="Hello")), ["title"])
    response = garzone.configure_garzone(port).run("Change the title's text to Welcome", on_event=print)
    assert response.outcome == "committed"
    assert port.root == node("card", "frame", node("title", "text", text="Welcome"))
