"""Threads, signals, fork, exit and the collector: where native modules are known to go wrong."""

import _thread
import asyncio
import collections
import contextlib
import gc
import os
import signal
import subprocess
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import PATIENCE, STALL, Port, card, finished, node, python, scripted, set_prop

import garzone

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")


def test_agents_on_threads_wait_side_by_side(server):
    together, provider = threading.Barrier(4, timeout=PATIENCE), server.provider()
    server.reply = lambda request: f"Number {together.wait()}"

    async def main():
        agents = [garzone.configure_garzone(Port(), provider) for _ in range(4)]
        return await asyncio.gather(*(asyncio.to_thread(agent.run, "Hi") for agent in agents))

    assert sorted(response.text for response in asyncio.run(main())) == [f"Number {n}" for n in range(4)]


def test_another_thread_cancels_and_finds_the_agent_busy(port, server):
    server.play(STALL)
    agent, cancel, conversation = (
        garzone.configure_garzone(port, server.provider()),
        garzone.Cancel(),
        garzone.Conversation(),
    )
    with ThreadPoolExecutor() as pool:
        running = pool.submit(agent.run, "Hi", cancel=cancel, conversation=conversation)
        server.asked.wait(PATIENCE)
        try:
            with pytest.raises(garzone.BusyError, match="agent"):
                agent.run("Me too")
            with pytest.raises(garzone.BusyError, match="conversation"):
                scripted(port).run("Me too", conversation=conversation)
        finally:
            cancel.cancel()
        assert isinstance(running.exception(PATIENCE), garzone.CancelledError)
    server.play("Back.")
    assert agent.run("Hi", conversation=conversation).text == "Back."


def test_threads_share_one_document_and_lose_no_update():
    document = garzone.Document(node("count", "text", text="0"))

    def count_up(_):
        while True:
            session = garzone.Session(document)
            session.call("setProp", {"nodeIds": ["count"], "props": {"text": "unknown"}})
            number = int(session.edits[0].was)
            session.call("setProp", {"nodeIds": ["count"], "props": {"text": str(number + 1)}})
            with contextlib.suppress(garzone.ConflictError):
                return session.commit()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_up, range(200), timeout=PATIENCE))
    assert document.node("count").props["text"] == "200"


def test_a_callback_may_use_everything_but_a_second_run():
    document, conversation, seen = garzone.Document(card()), garzone.Conversation(), []
    agent = scripted(document)

    def hear(event):
        repr([agent, agent.port, agent.provider, conversation.messages, document.tree()])
        if event.type == "edit":
            seen.append(document.node("card").props["gap"])
            with pytest.raises(garzone.BusyError):
                agent.run("Again")
            agent.set_provider(garzone.ScriptedDriver([]))
        if event.type == "done":
            agent.apply(event.response)

    assert agent.run("Go", on_event=hear, conversation=conversation, commit=False).outcome == "committed"
    assert seen == ["4px"]


def test_a_commit_may_read_its_response_but_not_apply_it(port):
    response, session = scripted(port).run("Go", commit=False), garzone.Session(port)

    def commit(change):
        assert change["edits"] == response.edits
        with pytest.raises(garzone.BusyError):
            response.apply()

    port.commit = commit
    response.apply()
    port.read_nodes = lambda ids: session.overview()
    session.discard()
    with pytest.raises(garzone.BusyError, match="session"):
        session.overview()


@pytest.mark.parametrize("holder", ["agent", "response", "events", "session", "provider", "listener"])
def test_a_cycle_through_a_native_object_is_collected(holder):
    port, events = Port(), []
    agent = scripted(port)
    response = agent.run("Go", on_event=events.append)
    if holder == "provider":
        agent.set_provider(agent.run)
    elif holder == "listener":
        garzone.subscribe_garzone_config(agent, agent.run)
    else:
        port.held = {
            "agent": agent,
            "response": response,
            "events": events,
            "session": garzone.Session(port),
        }[holder]
    alive = weakref.ref(port)
    del port, events, agent, response
    gc.collect()
    assert alive() is None


@posix
@pytest.mark.parametrize("blocked", ["agent.run('Hi')", "garzone.Provider().turn('Hi')"])
def test_ctrl_c_stops_a_stalled_response(default_model, blocked):
    default_model.play(STALL)

    def seconds_to_stop():
        default_model.asked.clear()
        child = python(f"""
            import signal, time, garzone, support
            signal.signal(signal.SIGINT, signal.default_int_handler)
            agent = garzone.configure_garzone(support.Port())
            try:
                {blocked}
            except KeyboardInterrupt:
                print(time.time())
        """)
        default_model.asked.wait(PATIENCE)
        sent = time.time()
        child.send_signal(signal.SIGINT)
        status, output, errors = finished(child)
        assert (status, errors) == (0, "")
        return float(output) - sent

    # A loaded machine may keep the child waiting for a core.
    assert any(seconds_to_stop() < 0.2 for _ in range(3))


@pytest.fixture
def interrupted_port():
    """A port whose commit succeeds, with a Ctrl-C on its way that no Python code has noticed yet."""
    ctrl_c = collections.defaultdict(_thread.interrupt_main)

    class Interrupted(Port):
        def commit(self, change):
            super().commit(change)
            return ctrl_c["now"]  # Python looks for signals after a call, but not after a subscript.

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield Interrupted()
    signal.signal(signal.SIGINT, usual)


def test_ctrl_c_at_the_commit_of_a_run_says_that_it_happened(interrupted_port):
    agent, conversation = scripted(interrupted_port), garzone.Conversation()
    with pytest.raises(KeyboardInterrupt) as caught:
        agent.run("Go", conversation=conversation)
    assert (caught.value.committed, agent.last_response.outcome) == (True, "committed")
    assert len(conversation.messages) == 4


def test_ctrl_c_at_the_commit_of_an_apply_says_that_it_happened(interrupted_port):
    response = scripted(interrupted_port).run("Go", commit=False)
    with pytest.raises(KeyboardInterrupt) as caught:
        response.apply()
    assert (caught.value.committed, response.outcome) == (True, "committed")


def test_ctrl_c_at_the_commit_of_a_session_says_that_it_happened(interrupted_port):
    session = garzone.Session(interrupted_port)
    session.call("removeNodes", {"nodeIds": ["title"]})
    with pytest.raises(KeyboardInterrupt) as caught:
        session.commit()
    assert (caught.value.committed, session.edits) == (True, [])


@posix
def test_an_idle_agent_survives_a_fork(default_model):
    child = python("""
        import os, garzone, support
        agent = garzone.configure_garzone(support.Port())
        agent.run("Parent")
        if (pid := os.fork()) == 0:
            os._exit(agent.run("Child").text != "Hello there.")
        assert os.waitpid(pid, 0)[1] == 0
        agent.run("Parent")
    """)
    assert finished(child) == (0, "", "")
    before, forked, after = (request["peer"] for request in default_model.requests)
    assert before == after != forked


@pytest.mark.parametrize(
    ("turn", "listener"),
    [
        (STALL, "None"),
        ("word " * 1000, "lambda event: None"),
        ("word " * 1000, "lambda event: time.sleep(0.001)"),
    ],
    ids=["waiting", "streaming", "in-a-callback"],
)
def test_python_exits_cleanly_while_a_daemon_thread_runs(default_model, turn, listener):
    default_model.play(turn)
    source = f"""
        import sys, threading, time, types, garzone, support
        class SlowExit:
            def __del__(self, sleep=time.sleep):
                sleep(0.1)
        sys.modules["late"] = types.ModuleType("late")
        sys.modules["late"].held = SlowExit()
        def work():
            while True:
                garzone.configure_garzone(support.Port()).run("Hi", on_event={listener})
        threading.Thread(target=work, daemon=True).start()
        sys.stdin.read()
        time.sleep(0.1)
    """
    child = python(source, stdin=subprocess.PIPE)
    default_model.asked.wait(PATIENCE)
    assert finished(child) == (0, "", "")
    assert default_model.requests


def test_import_loads_nothing_else_and_starts_no_thread():
    child = python("""
        import os, sys
        before = set(sys.modules)
        import garzone
        assert garzone.check_prop("color", "text-primary").value
        print(*sorted(set(sys.modules) - before - {"__future__"}))
        assert not os.path.isdir("/proc/self/task") or len(os.listdir("/proc/self/task")) == 1
    """)
    assert finished(child) == (0, "garzone garzone._errors garzone._garzone\n", "")


def test_cancelling_at_the_last_moment_commits_nothing(port):
    cancel, read_nodes = garzone.Cancel(), port.read_nodes

    def cancel_during_the_last_check(event):
        if event.type == "text-delta":
            port.read_nodes = lambda ids: cancel.cancel() or read_nodes(ids)

    with pytest.raises(garzone.CancelledError):
        scripted(port, set_prop(gap=8), "Done.").run(
            "Go", on_event=cancel_during_the_last_check, cancel=cancel
        )
    assert port.commits == []
