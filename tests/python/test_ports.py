"""What a port may answer, and what happens when it answers wrongly or raises."""

import dataclasses
import itertools
import types

import pytest
from support import ROOT, DictPort, Port, call, card, node, scripted, set_prop

import garzone

INSERT = call("insertNode", parentId="card", type="text", props={"text": "New"})
INK = [{"id": "ink", "roles": ["text"], "value": "#111111"}]


def raiser(error):
    def callback(*_):
        raise error

    return callback


def test_the_example_port_is_short_and_conforms():
    assert len((ROOT / "examples/python/port.py").read_text().splitlines()) <= 40
    port = DictPort(card(), ["card"])
    report = garzone.check_port(port)
    assert report, str(report)
    assert report.restored
    assert port.root == card()


def test_conformance_finds_a_wrong_move(port):
    commit = port.commit

    def append_always(change):
        commit(
            {"edits": [{**edit, "index": 99} if edit["op"] == "move" else edit for edit in change["edits"]]}
        )

    port.commit = append_always
    report = garzone.check_port(port)
    assert not report
    assert "move" in report.problems[0].check
    assert report.problems[0].message in str(report)


def test_conformance_lets_an_interrupt_out(port):
    port.commit = raiser(KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        garzone.check_port(port)


def test_callbacks_get_plain_dicts(port):
    checked = []
    port.check_edit, port.new_id = checked.append, lambda: "fresh"
    scripted(port, INSERT, "Done.").run("Add")
    edit = {"op": "insert", "parent": "card", "index": 1, "node": node("fresh", "text", text="New")}
    assert checked == port.commits[0]["edits"] == [edit]
    assert {type(checked[0]), type(port.commits[0]), type(port.commits[0]["edits"][0])} == {dict}


def test_a_port_gets_a_theme_once_it_describes_its_axes(port):
    themed = [{"theme": {"Density": "Compact"}, "value": "6px"}]
    port.list_tokens = lambda: [{"id": "space-m", "value": "12px", "themed": themed}]
    arguments = {"nodeIds": ["card"], "props": {"theme": "compact", "gap": "space-m"}}
    assert "no themes" in garzone.Session(port).call("setProp", arguments).content

    port.describe = lambda: {"themes": {"Density": ["Normal", "Compact"]}}
    scripted(port, call("setProp", **arguments), "Done.").run("Make it compact")
    assert port.root["children"][0]["props"] == {"theme": "Density=Compact", "gap": "6px"}
    (asked,) = scripted(port, set_prop(gap=12), "No.").run("Widen it").clarifications
    assert (asked.node_id, asked.reason) == ("card", "off-scale")


def test_the_model_hears_a_veto_and_a_description(port):
    port.check_edit, port.describe = lambda edit: "the layer is locked", lambda: {"notes": "Cards are square"}
    agent = scripted(port)
    [asked] = agent.run("Go").clarifications
    assert asked.reason == "vetoed"
    assert "the layer is locked" in asked.question
    assert "Cards are square" in agent.provider.requests[0][-1].content


@pytest.mark.parametrize(
    "tokens",
    [
        INK,
        tuple(INK),
        garzone.Catalog(INK),
        garzone.Catalog(INK).tokens,
        {"tokens": INK, "options": {}},
        {"ink": {"$type": "color", "$value": "#111111"}},
    ],
)
def test_tokens_in_any_form(port, tokens):
    port.list_tokens = lambda: tokens
    response = scripted(port, set_prop("title", color="ink"), "Done.").run("Ink")
    assert (response.edits[0].value, response.tokens[0].id, response.used_seed_catalog) == (
        "var(--ink)",
        "ink",
        False,
    )


@pytest.mark.parametrize("tokens", [None, [], {}])
def test_no_tokens_mean_the_seed(port, tokens):
    port.list_tokens, port.describe, port.new_id, port.check_edit = (
        lambda: tokens,
        lambda: None,
        lambda: None,
        None,
    )
    assert scripted(port, INSERT, "Done.").run("Add").used_seed_catalog


def test_tokens_changed_in_place_are_seen(port):
    tokens = [dict(INK[0])]
    port.list_tokens = lambda: tokens
    agent = scripted(port, "Hi.", set_prop("title", color="coal"), "Done.")
    agent.run("Hi")
    tokens[0]["id"] = "coal"
    assert agent.run("Coal").outcome == "committed"


@pytest.mark.parametrize("commit", [True, False])
def test_integer_ids_come_back_as_integers(commit):
    port = DictPort(node(1, "frame", node(2, "frame", node(3, "text", text="7"))), [2])
    port.new_id, events = itertools.count(10).__next__, []
    agent = scripted(port, call("duplicateNode", nodeId="2"), set_prop("3", text="8"), "Done.")
    response = agent.run("Twice", within=[1], commit=commit, on_event=events.append)
    if not commit:
        agent.apply(response)
    copy, text = response.edits
    assert (copy.parent, copy.node.id, copy.node.copy_of, copy.node.children[0].id) == (1, 10, 2, 11)
    assert (text.id, text.value, text.was) == (3, "8", "7")
    assert [event.edit for event in events if event.type == "edit"] == response.edits
    assert sorted(port.found) == [1, 2, 3, 10, 11]
    assert garzone.check_port(port)


def test_dataclasses_generators_and_mappings_are_data():
    @dataclasses.dataclass
    class Record:
        id: str
        type: str
        props: object

    class Host:
        def get_selection(self):
            return {"root": "card", "ids": {"card"}}

        def read_nodes(self, ids):
            for id in ids:
                yield Record(id, "frame", types.MappingProxyType({"gap": 4})) if id == "card" else None

        def commit(self, change):
            pass

    assert scripted(Host()).run("Go").edits[0].was == 4


@pytest.mark.parametrize(
    "name", ["get_selection", "read_nodes", "list_tokens", "describe", "check_edit", "new_id", "commit"]
)
@pytest.mark.parametrize("error_class", [ValueError, KeyboardInterrupt, StopIteration, garzone.ConflictError])
def test_an_exception_comes_out_as_it_went_in(port, name, error_class):
    error, types = error_class("mine"), []
    setattr(port, name, raiser(error))
    with pytest.raises(error_class) as caught:
        scripted(port, INSERT, "Done.").run("Add", on_event=lambda event: types.append(event.type))
    assert caught.value is error
    assert caught.traceback[-1].name == "callback"
    assert (port.root, types[-1]) == (card(), "error")


def test_an_exception_in_a_generator_comes_out_too(port):
    error = ValueError("mine")
    port.read_nodes = lambda ids: map(raiser(error), ids)
    with pytest.raises(ValueError, match="mine") as caught:
        scripted(port).run("Go")
    assert caught.value is error


@pytest.mark.parametrize("on", ["tool-call", "tool-result", "edit", "turn-end", "text-delta"])
def test_a_listener_that_raises_commits_nothing(port, on):
    raised = []

    def hear(event):
        if event.type == on or raised:
            raised.append(RuntimeError(event.type))
            raise raised[-1]

    agent = scripted(port)
    with pytest.raises(RuntimeError) as caught:
        agent.run("Go", on_event=hear)
    assert caught.value is raised[0]
    assert (port.commits, agent.last_response, hasattr(caught.value, "committed")) == ([], None, False)


def fail_on_done(agent, first=lambda response: None, **options):
    """The exception that comes out when the listener does `first` with the response, and then raises."""
    error = RuntimeError("late")

    def hear(event):
        if event.type == "done":
            first(event.response)
            raise error

    with pytest.raises(RuntimeError) as caught:
        agent.run("Go", on_event=hear, **options)
    assert caught.value is error
    return error


@pytest.mark.parametrize("options", [{}, {"commit": False, "first": garzone.Response.apply}])
def test_an_exception_on_done_says_that_it_came_after_the_commit(port, options):
    agent, conversation = scripted(port), garzone.Conversation()
    error = fail_on_done(agent, conversation=conversation, **options)
    assert (error.committed, agent.last_response.outcome, len(port.commits)) == (True, "committed", 1)
    assert (len(conversation.messages), conversation.to_dict()["editsNotApplied"]) == (4, False)


@pytest.mark.parametrize(
    "turns",
    [[set_prop(gap=8), "Done."], ["QUESTION: Which?"], ["Hi."]],
    ids=["pending", "asked", "unchanged"],
)
def test_an_exception_on_done_without_a_commit_leaves_no_trace(port, turns):
    agent, conversation = scripted(port, "Hello.", *turns), garzone.Conversation()
    agent.run("Hi", conversation=conversation)
    before = conversation.to_dict()
    error = fail_on_done(agent, conversation=conversation, commit=False)
    assert (hasattr(error, "committed"), agent.last_response, conversation.to_dict()) == (False, None, before)


def test_an_exception_on_done_keeps_a_commit_that_the_listener_went_on_to_make(port):
    agent, conversation = scripted(port, "QUESTION: Which?", set_prop(gap=8), "Done."), garzone.Conversation()
    fail_on_done(agent, lambda _: agent.run("The card", conversation=conversation), conversation=conversation)
    assert (agent.last_response.outcome, len(conversation.messages)) == ("committed", 6)


def record(**fields):
    return lambda ids: [{"id": id, "type": "frame", **fields} for id in ids]


CYCLIC = {}
CYCLIC["gap"] = CYCLIC


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("get_selection", lambda: None, "get_selection: invalid type: null"),
        ("get_selection", lambda: {"ids": []}, "get_selection: missing field `root`$"),
        ("read_nodes", lambda ids: [], "0 answers"),
        ("read_nodes", record(props={"gap": [4]}), 'read_nodes: node "card": its prop "gap" must be'),
        ("read_nodes", record(props={"gap": object()}), 'read_nodes: node "card": object is not JSON'),
        ("read_nodes", record(props=CYCLIC), 'read_nodes: node "card": Circular'),
        ("read_nodes", record(parent="card", children=["card"]), "card"),
        ("list_tokens", lambda: 7, "list_tokens"),
        ("check_edit", lambda edit: True, "check_edit"),
        ("check_edits", lambda edits: [], "check_edits: 0 answers for 1 edits"),
        ("describe", lambda: {"props": {"blur": {"min": "1"}}}, "describe: props.blur.min: invalid type"),
        ("describe", lambda: {"prop": []}, "describe"),
        ("commit", lambda change: False, "returned False"),
    ],
)
def test_a_wrong_answer_is_named(port, name, answer, message):
    setattr(port, name, answer)
    with pytest.raises(garzone.PortError, match=message):
        scripted(port).run("Go")
    assert port.root == card()


def test_half_a_surrogate_pair_and_a_nan_do_not_stop_a_response(port):
    title = port.found["title"][0]
    title["props"]["text"] = "Hi \ud83d"
    title["bounds"] = {"x": float("nan"), "y": 0, "width": 10, "height": 10}
    assert 'text="Hi \ufffd"' in garzone.Session(port).overview()
    assert scripted(port).run("Go").outcome == "committed"


def test_an_async_method_is_refused_rather_than_skipped():
    class Host(Port):
        async def commit(self, change):
            pass

    with pytest.raises(TypeError, match="commit is async"):
        scripted(Host()).run("Go")


def test_a_commit_that_never_runs_is_not_reported_as_done():
    def plain(change):
        yield

    async def asynchronous(change):
        yield

    for commit in plain, asynchronous:
        port = Port()
        port.commit = commit
        with pytest.raises(TypeError, match=commit.__name__):
            scripted(port).run("Go")


def test_bytes_are_no_ids(port):
    with pytest.raises(TypeError, match="not bytes"):
        scripted(port).run("Go", within=b"card")


def test_what_is_no_port_or_provider_is_refused_at_once(port):
    with pytest.raises(TypeError, match="this str has no get_selection"):
        garzone.configure_garzone("app.pen")
    with pytest.raises(TypeError, match="not dict"):
        garzone.configure_garzone(port, provider={})
