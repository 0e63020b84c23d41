"""Single turns of a provider, Python code as a driver, and a loop of one's own over a Session."""

import pytest
from support import STALL, call, card, set_prop

import garzone


def test_one_turn(server):
    pieces = []
    turn = server.provider().turn([{"role": "user", "content": "Hello"}], on_text=pieces.append)
    assert (turn.text, turn.tool_calls, turn.finish, turn.usage.input) == ("Hello there.", [], "stop", 7)
    assert turn.message == {"role": "assistant", "content": "Hello there."}
    assert pieces == ["Hell", "o th", "ere."]


def test_options_reach_the_wire(server):
    server.provider(max_output_tokens=9, extra_body={"temperature": 0}, format="chat").turn("Hello")
    (request,) = server.requests
    assert (request["temperature"], request["max_tokens"]) == (0, 9)
    assert request["messages"] == [{"role": "user", "content": "Hello"}]


def test_messages_and_tools_may_be_in_the_form_of_chat_completions(server):
    called = {"id": "abcdefghi", "type": "function", "function": {"name": "now", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "Time?"},
        {"role": "assistant", "content": None, "tool_calls": [called]},
        {"role": "tool", "tool_call_id": "abcdefghi", "content": "Noon"},
    ]
    server.reply = lambda request: "Noon."
    server.provider().turn(
        messages, [{"type": "function", "function": {"name": "now", "parameters": {"type": "object"}}}]
    )
    (request,) = server.requests
    assert (request["messages"][1]["tool_calls"], request["tools"][0]["function"]["name"]) == (
        [called],
        "now",
    )


def test_a_turn_fails_clearly(server):
    with pytest.raises(garzone.InvalidInputError, match=r"messages: \[0\].role"):
        server.provider().turn([{"role": "robot"}])
    with pytest.raises(ZeroDivisionError):
        server.provider().turn("Hi", on_text=lambda text: 1 / 0)
    server.play(STALL)
    with pytest.raises(garzone.NetworkError, match="silent"):
        server.provider(idle_timeout=0.05).turn("Hi")


def test_a_loop_of_ones_own(port, server):
    server.play(set_prop(gap=8), "Done.")
    session, provider = garzone.Session(port, instructions="Be brief."), server.provider()
    messages = [session.system_message(), {"role": "user", "content": session.overview()}]
    while (turn := provider.turn(messages, garzone.tool_specs())).tool_calls:
        messages.append(turn.message)
        for each in turn.tool_calls:
            assert each.arguments == {"nodeIds": ["card"], "props": {"gap": 8}}
            result = session.call(each.name, each.arguments)
            messages.append({"role": "tool", "toolCallId": each.id, "content": result.content})
    assert (len(session.edits), port.commits) == (1, [])
    assert [session.commit("Gap")] == port.commits
    assert (session.edits, len(server.requests[0]["tools"])) == ([], 12)
    assert "Be brief." in server.requests[0]["messages"][0]["content"]


def test_a_session_guards_checks_and_discards():
    document = garzone.Document(card())
    session = garzone.Session(document, within=["title"])
    assert session.call("getSelection").ok
    refused = session.call("setProp", '{"nodeIds": ["title"], "props": {"color": "red"}}')
    assert (refused.status, refused.clarifications[0].reason) == ("refused", "raw-colour")
    assert session.call("removeNodes", {"nodeIds": ["card"]}).status == "malformed"
    assert session.check("removeNodes", {"nodeIds": ["title"]}).ok
    assert session.edits == []
    session.call("removeNodes", {"nodeIds": ["title"]})
    session.discard()
    assert (session.commit().edits, document.undo()) == ([], None)


def test_a_session_keeps_its_edits_when_the_commit_raises(port):
    session, commit = garzone.Session(port), port.commit
    session.call("removeNodes", {"nodeIds": ["title"]})
    port.commit = lambda change: 1 / 0
    with pytest.raises(ZeroDivisionError):
        session.commit()
    port.commit = commit
    assert session.commit().edits == [{"op": "remove", "id": "title"}]


def test_a_function_is_a_driver(port):
    def model(messages, tools):
        assert (messages[0]["role"], len(tools)) == ("system", 12)
        return "Done." if messages[-1]["role"] == "tool" else {**set_prop(gap=8), "usage": {"output": 5}}

    response = garzone.configure_garzone(port, model).run("Go")
    assert (response.outcome, response.text, response.usage.output) == ("committed", "Done.", 5)


def test_an_object_may_wrap_a_provider(port, server):
    class Logged:
        def turn(self, messages, tools):
            return server.provider().turn(messages, tools)

    server.play(set_prop(gap=8), "Done.")
    assert garzone.configure_garzone(port, Logged()).run("Go").usage.input == 14
    assert len(port.commits) == 1


def test_a_generator_streams(port):
    log = []

    def model(messages, tools):
        for piece in ["One ", "two."] if len(messages) == 2 else []:
            yield piece
            log.append("resumed")
        return call("getSelection") if len(messages) == 2 else None

    response = garzone.configure_garzone(port, model).run("Go", on_event=lambda event: log.append(event.text))
    assert (log[:4], response.turns) == (["One ", "resumed", "two.", "resumed"], 2)


def test_no_part_of_a_stream_is_lost(port):
    def model(messages, tools):
        if len(messages) == 2:
            yield from [set_prop(gap=8), None, set_prop("title", text="Hi"), {"usage": {"output": 5}}]
            return {"finish": "tool-calls"}
        yield from [{"text": "All "}, {"text": "done."}]

    response = garzone.configure_garzone(port, model).run("Go")
    assert [edit.key for edit in response.edits] == ["gap", "text"]
    assert (response.text, response.usage.output) == ("All done.", 5)


def test_a_stream_without_text_can_be_cancelled(port):
    cancel = garzone.Cancel()

    def model(messages, tools):
        cancel.cancel()
        yield None
        pytest.fail("it was resumed")

    with pytest.raises(garzone.CancelledError):
        garzone.configure_garzone(port, model).run("Go", cancel=cancel)


def test_a_stray_part_of_a_stream_is_an_error(port):
    with pytest.raises(garzone.ProviderError, match="not bytes"):
        garzone.configure_garzone(port, lambda *_: iter([b"Hi", {"finish": "stop"}])).run("Go")


@pytest.mark.parametrize("reply", [None, 7, {"txet": "Hi"}, {"calls": [{}]}])
def test_a_malformed_turn_is_an_error(port, reply):
    with pytest.raises(garzone.ProviderError, match="driver"):
        garzone.configure_garzone(port, lambda *_: reply).run("Go")


@pytest.mark.parametrize("first", [set_prop(gap=8), set_prop(color="red")], ids=["writing", "relaying"])
def test_a_drivers_exception_comes_out(port, first):
    error = OSError("mine")

    def model(messages, tools):
        if len(messages) > 2:
            raise error
        return first

    with pytest.raises(OSError, match="mine") as caught:
        garzone.configure_garzone(port, model).run("Go")
    assert caught.value is error
    assert port.commits == []


def test_a_drivers_garzone_error_counts_as_a_providers(port):
    error, conversation = garzone.ProviderError("too long", "context_length"), garzone.Conversation()

    def model(messages, tools):
        if len(messages) > 2 or "Fail" in messages[-1]["content"]:
            raise error
        return "Fine."

    agent = garzone.configure_garzone(port, model)
    agent.run("First", conversation=conversation)
    assert agent.run("Second", conversation=conversation).text == "Fine."
    with pytest.raises(garzone.ProviderError) as caught:
        agent.run("Fail")
    assert caught.value is error


def test_an_interrupt_goes_before_a_drivers_error(port):
    def model(messages, tools):
        raise garzone.NetworkError("gone")

    def hear(event):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        garzone.configure_garzone(port, model).run("Go", on_event=hear)


def test_a_model_that_only_asks_is_weak(server, monkeypatch, tmp_path):
    heard = []
    report = garzone.evaluate(lambda *_: "QUESTION: Which one?", on_result=heard.append)
    assert (report.quality, report.results, report.all["edits"]["passed"]) == ("weak", heard, 0)
    assert all(result.passed == (result.kind == "question") for result in heard)
    part = garzone.evaluate(server.provider(), heard[0].id)
    assert (part.model, part.quality, len(part.results)) == ("compatible/test", "unmeasured", 1)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert server.provider().quality == "unmeasured"


def test_the_proxy_option_carries_a_turn(server):
    proxy = f"http://127.0.0.1:{server.server_port}"
    garzone.Provider("compatible/test", base_url="http://models.test/v1", proxy=proxy).turn("Hi")
    assert server.requests[0]["headers"]["Host"] == "models.test"


def test_effort_a_retry_and_the_usage_of_a_failure(server, port, monkeypatch):
    monkeypatch.setenv("GARZONE_COMPATIBLE_OPTIONS", '{"maxRetries": 1, "effort": "low"}')
    replies, events = iter([set_prop(gap=8), 503, 503]), []
    server.reply = lambda _: next(replies)
    provider = garzone.Provider("compatible/test", base_url=server.url, api_key="k", effort="high")
    with pytest.raises(garzone.ProviderError) as caught:
        garzone.configure_garzone(port, provider).run("Go", on_event=events.append)
    retry, last = events[-2:]
    assert (retry.type, retry.attempt, retry.kind, 0 < retry.seconds <= 0.5) == ("retry", 1, "provider", True)
    assert caught.value.usage.input == last.error.usage.input == caught.value.to_dict()["usage"]["input"] == 7
    assert server.requests[0]["reasoning_effort"] == "high"
