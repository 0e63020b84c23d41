import copy
import json
import pickle

import pytest
from support import KEY, Port, call, card, scripted, set_prop

import garzone

GAP = {"op": "set", "id": "card", "key": "gap", "value": "8px", "was": "4px"}


def test_a_response_over_http(port, server):
    server.play(set_prop(gap="space-8"), "Roomier now.")
    response = garzone.configure_garzone(port, provider=server.provider()).run("Loosen it")
    assert (response.outcome, response.text, response.turns) == ("committed", "Roomier now.", 2)
    assert (response.usage.input, response.usage.output, response.finish_reason) == (14, 6, "stop")
    assert response.used_seed_catalog
    assert port.commits == [response.change]
    assert response.edits == [GAP]
    assert response.edits[0].value == response.edits[0]["value"] == "8px"
    assert json.loads(json.dumps(response.edits)) == response.to_dict()["edits"]
    assert repr(response) == "<Response outcome='committed' edits=1 turns=2 text='Roomier now.'>"


def test_questions_are_data(port):
    response = scripted(port, set_prop(backgroundColor="#f00"), "Which red?").run("Red")
    (asked,) = response.clarifications
    assert (response.outcome, asked.reason, asked.value, port.commits) == ("asked", "raw-colour", "#f00", [])
    assert asked.to_dict()["candidates"] == asked.candidates


def test_events_have_their_fields(port):
    events = []
    response = scripted(port).run("Loosen it", on_event=events.append)
    called, result, edit, turn_end, delta, _, done = events
    assert (called.type, called.name, called.arguments["props"]) == ("tool-call", "setProp", {"gap": 8})
    assert (result.type, result.id, result.status, result.text) == ("tool-result", called.id, "ok", None)
    assert (edit.edit, turn_end.turn, turn_end.finish_reason) == (GAP, 1, "tool-calls")
    assert (
        delta.to_dict()
        == {"type": "text-delta", "text": delta.text}
        == {"type": delta["type"], "text": "Done."}
    )
    assert done.response is response
    assert done.to_dict() == {"type": "done", **response.to_dict()}
    assert [repr(event).split()[1] for event in events] == [event.type for event in events]
    assert not hasattr(delta, "txet")


def test_a_failure_ends_with_one_error_event(port):
    events = []
    with pytest.raises(garzone.RateLimitError) as caught:
        scripted(port, {"error": "rate_limit"}).run("Go", on_event=events.append)
    assert [event.to_dict() for event in events] == [{"type": "error", **caught.value.to_dict()}]
    assert events[0].error.kind == "rate_limit"


def test_results_cross_to_other_processes(port):
    events = []
    response = scripted(port).run("Loosen it", on_event=events.append)
    for result in [response, *events, response.usage, response.edits[0]]:
        assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    assert pickle.loads(pickle.dumps(response)).edits[0].key == "gap"
    assert response == scripted(Port()).run("Loosen it")


@pytest.mark.parametrize(
    "kind",
    [
        "invalid_input",
        "io",
        "config",
        "port",
        "conflict",
        "incomplete",
        "turn_limit",
        "truncated",
        "cancelled",
        "busy",
        "auth",
        "rate_limit",
        "quota",
        "context_length",
        "content_filter",
        "network",
        "protocol",
        "provider",
    ],
)
def test_each_kind_has_a_class_that_pickles(port, kind):
    with pytest.raises(garzone.GarzoneError) as caught:
        scripted(port, {"error": kind}).run("Go")
    twin = pickle.loads(pickle.dumps(caught.value))
    assert type(twin) is type(caught.value) is not garzone.GarzoneError
    assert twin.to_dict() == {"kind": kind, "message": "the script fails here", "committed": False}


def test_review_then_apply_once(port):
    agent = scripted(port)
    response = agent.run("Loosen it", commit=False, label="Gap")
    assert (response.outcome, port.commits) == ("pending", [])
    agent.apply(response)
    assert (response.outcome, port.commits[0]["label"]) == ("committed", "Gap")
    with pytest.raises(garzone.InvalidInputError, match="pending"):
        response.apply()
    assert len(port.commits) == 1


def test_apply_notices_a_conflict(port):
    response = scripted(port).run("Loosen it", commit=False)
    port.commit({"edits": [{**GAP, "value": "16px"}]})
    with pytest.raises(garzone.ConflictError):
        response.apply()
    assert response.outcome == "pending"


def test_a_conflict_at_the_commit_is_an_error_event_and_stays_out_of_the_conversation():
    document, conversation, types = garzone.Document(card()), garzone.Conversation(), []

    def meddle(event):
        types.append(event.type)
        if event.type == "edit":
            document.commit({"label": "Mine", "edits": [{**GAP, "value": "16px"}]})

    with pytest.raises(garzone.ConflictError):
        scripted(document).run("Loosen it", on_event=meddle, conversation=conversation)
    assert (types[-1], "done" in types, conversation.messages) == ("error", False, [])
    assert document.node("card").props["gap"] == "16px"


def test_limits_and_fences(port):
    with pytest.raises(garzone.IncompleteError) as caught:
        scripted(port).run("Go", max_turns=1)
    assert caught.value.kind == "turn_limit"
    with pytest.raises(garzone.IncompleteError, match="outside"):
        scripted(port).run("Go", within="title")
    assert port.commits == []


COUNTS = {
    "run-max_turns": lambda **given: scripted(Port()).run("Go", **given),
    "run-read_budget": lambda **given: scripted(Port()).run("Go", **given),
    "run-history_budget": lambda **given: scripted(Port()).run("Go", **given),
    "session-read_budget": lambda **given: garzone.Session(Port(), **given),
    "provider-max_output_tokens": lambda **given: garzone.Provider("ollama/any", **given),
    "provider-max_retries": lambda **given: garzone.Provider("ollama/any", **given),
}


@pytest.mark.parametrize("place", COUNTS)
@pytest.mark.parametrize(
    ("value", "error", "fault"),
    [
        (-1, garzone.InvalidInputError, "cannot be negative"),
        (10**40, garzone.InvalidInputError, "is too large"),
        (2.5, TypeError, "is an int, not float"),
    ],
)
def test_a_bad_count_is_named(place, value, error, fault):
    name = place.split("-")[1]
    with pytest.raises(error, match=f"^{name} {fault}"):
        COUNTS[place](**{name: value})


def test_a_conversation_is_saved_and_continued(port):
    conversation = garzone.Conversation()
    scripted(port).run("Loosen it", conversation=conversation)
    assert [message.role for message in conversation.messages] == ["user", "assistant", "tool", "assistant"]
    restored = garzone.Conversation.from_json(conversation.to_json())
    assert (
        restored
        == conversation
        == copy.deepcopy(conversation)
        == garzone.Conversation.from_dict(restored.to_dict())
    )
    restored.mark_undone()
    assert (restored.to_dict()["editsNotApplied"], conversation.to_dict()["editsNotApplied"]) == (True, False)
    agent = scripted(port, "Sorry.")
    agent.run("Why?", conversation=restored)
    assert "Loosen it" in agent.provider.requests[0][1].content
    assert len(restored.messages) == 6


def test_the_environment_names_the_model(port, default_model):
    assert garzone.configure_garzone(port).run("Hi").text == "Hello there."
    assert garzone.configure_garzone(port, provider="compatible/other").run("Hi").outcome == "unchanged"
    assert [request["model"] for request in default_model.requests] == ["test", "other"]


def test_without_a_model_only_running_fails(port):
    agent = garzone.configure_garzone(port)
    with pytest.raises(garzone.ConfigError, match="GARZONE_MODEL"):
        agent.run("Hi")


def test_listeners_hear_of_a_new_port_or_provider(port):
    agent, heard, other = scripted(port), [], Port()
    stop = garzone.subscribe_garzone_config(agent, lambda change: heard.append((change, agent.port)))
    agent.set_port(other)
    agent.set_provider(garzone.ScriptedDriver([call("removeNodes", nodeIds=["title"]), "Gone."]))
    stop()
    stop()
    agent.set_port(other)
    agent.run("Drop the title")
    assert heard == [("port", other), ("provider", other)]
    assert (len(port.commits), len(other.commits)) == (0, 1)


def test_an_async_config_listener_is_refused_rather_than_skipped(port):
    async def listener(change):
        pass

    agent = scripted(port)
    garzone.subscribe_garzone_config(agent, listener)
    with pytest.raises(TypeError, match="listener is async"):
        agent.set_port(port)


def test_no_key_shows(port, server):
    server.play(401)
    provider, events = server.provider(headers={"x-team": "secret-team"}), []
    agent = garzone.configure_garzone(port, provider)
    with pytest.raises(garzone.AuthError) as caught:
        agent.run("Hi", on_event=events.append)
    assert server.requests[0]["headers"]["x-team"] == "secret-team"
    with pytest.raises(TypeError) as misuse:
        garzone.Provider("openai/x", headers={"x-team": [KEY]})
    shown = repr([provider, agent, caught.value, events, misuse.value])
    assert KEY not in shown
    assert "secret-team" not in shown
    with pytest.raises(TypeError):
        pickle.dumps(provider)
