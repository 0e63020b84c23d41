"""`garzone mcp`, through the official client."""

import asyncio
import json
import signal
import subprocess
from contextlib import asynccontextmanager

import pytest
from mcp import Client, MCPError, StdioServerParameters

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, *, fails=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error == fails, result.content
        return result.content[0].text

    async def set(self, node, *, fails=False, **props):
        return await self.call("setProp", fails=fails, nodeIds=[node], props=props)


@pytest.fixture
def connect(binary, design):
    @asynccontextmanager
    async def connect(*args, mode="auto"):
        server = StdioServerParameters(command=binary, args=["mcp", str(design), *args])
        async with Client(server, mode=mode, read_timeout_seconds=30) as client:
            yield Agent(client)

    return connect


def replace_in(path, old, new, count=-1):
    path.write_text(path.read_text().replace(old, new, count))


async def test_the_rules_come_before_a_client_cuts_the_instructions(connect, design):
    colors = {f"text-{n}-of-many": {"$type": "color", "$value": f"#2030{n:02x}"} for n in range(200)}
    tokens, rules = design.with_name("many.tokens.json"), design.with_name("rules.md")
    tokens.write_text(json.dumps(colors))
    rules.write_text("Buttons are verbs.")
    async with connect("--tokens", str(tokens), "--instructions", str(rules)) as agent:
        assert len(agent.client.instructions) > 2048
        for rule in ["commit", "is data", "ask the user", "Buttons are verbs.", "no margin"]:
            assert rule in agent.client.instructions[:2048]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_offers_the_tools_and_the_token_context(connect, binary, design, mode):
    context = subprocess.check_output([binary, "tokens", design, "--prompt"], text=True)
    async with connect(mode=mode) as agent:
        assert context[context.index("Design tokens") :].strip() in agent.client.instructions
        tools = (await agent.client.list_tools()).tools
        assert len(tools) == 14
        assert [tool.name for tool in tools[-2:]] == ["commit", "discard"]
        readers = [tool.name for tool in tools if tool.annotations.read_only_hint]
        assert readers == ["getSelection", "readSubtree", "listTokens"]
        assert "price" in await agent.call("readSubtree", where={"text": "€12"})
        with pytest.raises(MCPError, match="no tool"):
            await agent.call("paint")


async def test_a_picture_is_image_content_and_shows_the_waiting_edits(connect):
    async with connect() as agent:
        look = {"nodeId": "price", "picture": True}
        text, before = (await agent.client.call_tool("readSubtree", look)).content
        assert 'Picture of "price"' in text.text
        assert (before.type, before.mime_type) == ("image", "image/png")
        await agent.set("price", text="€15")
        assert (await agent.client.call_tool("readSubtree", look)).content[1].data != before.data


async def test_a_commit_does_not_open_the_projects_images_to_the_model(connect, binary, design):
    subprocess.run(
        [binary, "render", design, "--select", "price", "-o", design.with_name("private.png")], check=True
    )
    async with connect() as agent:
        await agent.set("pro-card", src="private.png")
        await agent.call("commit")
        assert "Stand-in" in await agent.call("readSubtree", nodeId="pro-card", picture=True)


async def test_a_write_and_the_commit_tell_of_problems(connect):
    async with connect() as agent:
        assert '- contrast "price"' in await agent.set("price", opacity=0.1)
        assert '- contrast "price"' in await agent.call("commit")
    async with connect("--no-checks") as agent:
        assert "contrast" not in await agent.set("title", opacity=0.1)


async def test_edits_collect_until_commit_and_a_refusal_voids_only_its_own_call(connect, design):
    original = design.read_text()
    async with connect() as agent:
        await agent.set("price", text="€15")
        assert "text-primary" in await agent.set("note", text="Lost", color="#111", fails=True)
        await agent.set("nobody", text="Lost", fails=True)
        await agent.set("title", text="Team")
        assert "€15" in await agent.call("readSubtree", nodeId="price")
        assert design.read_text() == original
        assert await agent.call("commit") == "Edits saved: 2."
        assert design.read_text() == original.replace('"€12"', '"€15"').replace('"Pro"', '"Team"')
        assert "nothing to save" in await agent.call("commit")


async def test_commit_names_the_variables_that_the_file_gains(connect, design):
    design.write_text('{"version": "2.17", "children": [{"type": "text", "id": "title", "content": "Hi"}]}')
    async with connect() as agent:
        await agent.set("title", color="text-primary")
        told = await agent.call("commit")
    (name,) = json.loads(design.read_text())["variables"]
    assert f'gains the variables that they use: "{name}".' in told


async def test_discard_drops_the_edits(connect, design):
    original = design.read_text()
    async with connect() as agent:
        await agent.call("removeNodes", nodeIds=["price"])
        assert await agent.call("discard") == "Edits dropped: 1."
        assert "€12" in await agent.call("readSubtree", nodeId="price")
        await agent.call("commit")
    assert design.read_text() == original


async def test_reads_follow_the_file_and_survive_a_broken_one(connect, design):
    original = design.read_text()
    async with connect() as agent:
        await agent.call("readSubtree", nodeId="price")
        design.write_text(original[:100])
        assert "pricing.pen" in await agent.call("readSubtree", nodeId="price", fails=True)
        design.write_text(original.replace("€12", "€120"))
        assert "€120" in await agent.call("readSubtree", nodeId="price")


async def test_commit_keeps_an_unrelated_change_to_the_file(connect, design):
    original = design.read_text()
    async with connect() as agent:
        await agent.set("price", text="€15")
        replace_in(design, '"Pro"', '"Theirs"')
        assert "changed on disk" in await agent.call("getSelection")
        await agent.call("commit")
    assert design.read_text() == original.replace('"€12"', '"€15"').replace('"Pro"', '"Theirs"')


async def test_commit_refuses_a_clash(connect, design):
    async with connect() as agent:
        await agent.set("price", text="€15")
        replace_in(design, "€12", "€14")
        theirs = design.read_text()
        assert "Call discard" in await agent.call("commit", fails=True)
        assert design.read_text() == theirs
        await agent.call("discard")
        await agent.set("price", text="€15")
        await agent.call("commit")
    assert design.read_text() == theirs.replace("€14", "€15")


async def test_edits_outlast_a_failed_save(connect, design):
    async with connect() as agent:
        await agent.set("price", text="€15")
        design.chmod(0o444)
        assert "read-only" in await agent.call("commit", fails=True)
        design.chmod(0o644)
        await agent.call("commit")
    assert "€15" in design.read_text()


async def test_within_fences_writes(connect):
    async with connect("--within", "Free card") as agent:
        await agent.set("price", text="€15", fails=True)
        await agent.set("free-price", text="€1")


@pytest.mark.parametrize(
    ("stop", "status"), [(None, 0), (signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGHUP, 130)]
)
def test_waiting_edits_are_kept_in_a_recovery_copy(binary, design, stop, status):
    design.chmod(0o600)
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    remove = {"name": "removeNodes", "arguments": {"nodeIds": ["price"]}}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([binary, "mcp", design], text=True, **pipes) as server:
        for message in [
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": remove},
        ]:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        replace_in(design, '"Pro"', '"Theirs"')
        if stop:
            server.send_signal(stop)
        else:
            server.stdin.close()
        assert server.wait(30) == status
        copy = design.with_suffix(".unsaved.pen")
        assert (
            f"1 edit not saved, since no commit followed; the changes are in {copy}" in server.stderr.read()
        )
    assert "€12" in design.read_text()
    assert "€12" not in copy.read_text()
    assert "Theirs" in copy.read_text()
    assert copy.stat().st_mode & 0o777 == 0o600


async def test_two_servers_that_commit_at_once_keep_both_edits(connect, design):
    async with connect() as one, connect() as other:
        for number in range(10):
            await one.set("price", text=f"Price {number}")
            await other.set("title", text=f"Title {number}")
            await asyncio.gather(one.call("commit"), other.call("commit"))
            assert f"Price {number}" in design.read_text()
            assert f"Title {number}" in design.read_text()
    assert list(design.parent.iterdir()) == [design]


async def test_tokens_are_set_only_under_the_grant_at_start_up(connect, design):
    green = {"token": "text-primary", "value": "#0a5d3c"}
    async with connect() as agent:
        with pytest.raises(MCPError, match="no tool"):
            await agent.call("setTokenValue", **green)
    async with connect("--edit-tokens=#0a5d3c") as agent:
        assert "setTokenValue" in [tool.name for tool in (await agent.client.list_tools()).tools]
        assert "may not be given" in await agent.call(
            "setTokenValue", fails=True, **green | {"value": "#000"}
        )
        assert "Nothing is saved until commit" in await agent.call("setTokenValue", **green)
        replace_in(design, "#1B1A23", "#222222")
        assert "tokens changed meanwhile" in await agent.call("commit", fails=True)
        await agent.call("discard")
        await agent.call("setTokenValue", **green)
        saved = await agent.call("commit")
        assert saved.startswith("Tokens saved")
        assert "#222222 → #0A5D3C" in saved
        assert "layers follow" in saved
    assert "#0A5D3C" in design.read_text()


async def test_a_library_is_named_while_it_is_missing_and_read_once_it_is_there(connect, design):
    replace_in(design, '"children"', '"imports": {"ui": "ui.lib.pen"}, "children"', 1)
    chip = {"type": "frame", "id": "chip", "name": "Chip", "reusable": True}
    async with connect() as agent:
        assert '"ui.lib.pen") is missing' in agent.client.instructions
        assert '"ui.lib.pen") is missing' in await agent.call("readSubtree", depth=1)
        design.with_name("ui.lib.pen").write_text(json.dumps({"version": "2.17", "children": [chip]}))
        assert '"ui:chip" ("Chip")' in await agent.call("readSubtree", depth=1)
