"""The scenarios that every binding runs: on a native Document, and on one behind a Python object."""

import itertools
import json
import re

import pytest
from support import ROOT

import garzone

FOLDER = ROOT / "tests/scenarios"


class Wrapper:
    def __init__(self, document):
        self.document = document

    def __getattr__(self, name):
        return getattr(self.document, name)


def matches(value, pattern):
    if isinstance(pattern, dict):
        return isinstance(value, dict) and all(matches(value.get(key), pattern[key]) for key in pattern)
    if isinstance(pattern, list):
        return isinstance(value, list) and len(value) == len(pattern) and all(map(matches, value, pattern))
    return value == pattern


def run(step, document, port, conversation):
    """What happened, under the keys of `expect`."""
    if "tokens" in step:
        document.set_tokens(FOLDER / "fixtures" / step["tokens"])
    driver, cancel, types = garzone.ScriptedDriver(step["turns"]), garzone.Cancel(), []

    def hear(event):
        types.append(event.type)
        if event.type == step.get("cancelOn"):
            cancel.cancel()

    agent, before = garzone.configure_garzone(port, driver), document.to_text()
    options = {
        re.sub("([A-Z])", r"_\1", key).lower(): value for key, value in step.get("options", {}).items()
    }
    seen = {"error": None, "requests": driver}
    try:
        response = agent.run(
            step["request"], on_event=hear, cancel=cancel, conversation=conversation, **options
        )
        if "meanwhile" in step:
            document.commit(step["meanwhile"])
            before = document.to_text()
        if step.get("apply"):
            agent.apply(response)
        seen["response"] = response
    except garzone.GarzoneError as error:
        seen["error"] = error.kind
    seen["events"] = [
        name for name, run in itertools.groupby(types) for _ in ([1] if name == "text-delta" else run)
    ]
    seen["commits"] = int(document.to_text() != before)
    if seen["commits"]:
        document.undo()
        assert document.to_text() == before
        document.redo()
    return seen


@pytest.mark.parametrize("wrap", [lambda document: document, Wrapper], ids=["native", "python"])
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.json")), ids=lambda path: path.stem)
def test_scenario(path, wrap):
    scenario = json.loads(path.read_text(encoding="utf-8"))
    document = garzone.Document.open(FOLDER / "fixtures" / scenario["document"])
    document.select(scenario.get("select", []))
    conversation = garzone.Conversation()
    for step in scenario["responses"]:
        seen, expected = run(step, document, wrap(document), conversation), dict(step["expect"])
        assert seen["error"] == expected.pop("error", None)
        for key in expected.keys() & {"commits", "events"}:
            assert seen[key] == expected.pop(key)
        if "response" in expected:
            assert matches(seen["response"].to_dict(), expected.pop("response"))
        if "firstCandidate" in expected:
            assert seen["response"].clarifications[0].candidates[0] == expected.pop("firstCandidate")
        for id, pattern in expected.pop("nodes", {}).items():
            assert matches(document.tree(id), pattern)
        for saw in expected.pop("modelSaw", []):
            content = seen["requests"].requests[saw["turn"]][saw["message"]].content
            assert all(text in content for text in saw.get("has", []))
            assert not any(text in content for text in saw.get("lacks", []))
        assert not expected, "this runner does not know these keys"


class ScenarioPort:
    def __init__(self, scenario):
        self.scenario, self.asked, self.edits = scenario, [], None

    def get_selection(self):
        return {"root": "page"}

    def describe(self):
        return self.scenario["describe"]

    def read_nodes(self, ids):
        return {node["id"]: node for node in self.scenario["nodes"]}

    def check_edits(self, edits):
        self.asked.append(len(edits))
        return [self.scenario.get("locked", {}).get(edit["id"]) for edit in edits]

    def commit(self, change):
        self.edits = change["edits"]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("ports/*.json")), ids=lambda path: path.stem)
def test_port_scenario(path):
    scenario = json.loads(path.read_text(encoding="utf-8"))
    port, driver, events = ScenarioPort(scenario), garzone.ScriptedDriver(scenario["turns"]), []
    garzone.configure_garzone(port, driver).run("Do it", on_event=events.append)
    expected = scenario["expect"]
    assert matches(port.edits, expected["edits"])
    assert port.asked == expected["asked"]
    tokens = [token.id for event in events if event.type == "edit" for token in event.tokens]
    assert tokens == expected["eventTokens"]
    for text in expected["modelSaw"]:
        assert any(text in message.content for message in driver.requests[-1])
