"""The one list of operations, which the timed suite and the instruction counts share."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import inputs

PEERS = Path(__file__).resolve().parent.parent / "peers"
sys.path.append(str(PEERS))
import generate  # noqa: E402

SCREEN_NODES = 200
SOME_FOUND = r"[1-9]\d* found"


@dataclass(frozen=True)
class Size:
    tokens: int
    nodes: int
    new_nodes: int
    requests: int


@dataclass(frozen=True)
class Operation:
    arguments: Sequence[str]
    """What a runner takes before REPEATS."""
    proof: str = ""
    """A pattern that its result must hold."""
    command: Sequence[str] = ()
    """The same work on the command line."""
    on_design: bool = False


def write(folder: Path, name: str, content: object) -> str:
    path = folder / name
    path.write_text(
        content if isinstance(content, str) else json.dumps(content, indent=2, ensure_ascii=False)
    )
    return str(path)


def operations(folder: Path, size: Size, sample: Sequence[str] | None = None) -> dict[str, Operation]:
    """Writes the inputs. `sample` is a .pen file to enlarge, and two of its tokens to swap."""
    file, old, new = sample or ("", "text-secondary", "text-muted")
    pen = (
        inputs.enlarged(json.loads(Path(file).read_text()), size.nodes) if file else inputs.design(size.nodes)
    )
    design, out = write(folder, "design.pen", pen), str(folder / "out")
    dtcg = write(folder, "tokens.json", generate.catalog(size.tokens)[0])
    css = write(folder, "tokens.css", inputs.style_sheet(size.tokens))
    tree = write(folder, "tree.json", inputs.tree(size.nodes))
    own = write(folder, "own.css", inputs.own_tokens())
    raw = write(folder, "raw.pen", inputs.raw_design(size.nodes))
    wide = write(folder, "wide.pen", inputs.wide(size.nodes))
    cards = inputs.copies(size.nodes)
    copies = write(folder, "copies.pen", cards)
    ids = [card["id"] for card in cards["children"][0]["children"]]
    convert = write(folder, "convert.json", {"nodeIds": ids, "props": {"component": "n0"}})
    screen = write(folder, "screen.pen", inputs.boards(1, SCREEN_NODES))
    screens = write(folder, "screens.pen", inputs.boards(size.nodes // SCREEN_NODES, SCREEN_NODES))
    first, second = (
        write(folder, f"gap-{px}.json", {"nodeIds": ["n1-0"], "props": {"gap": f"{px}px"}}) for px in (0, 24)
    )
    half = [f"n{n}" for n in range(1, size.nodes, 2)]
    saved = write(folder, "conversation.json", inputs.conversation(size.requests))
    screenshot = folder / "screenshot.png"
    screenshot.write_bytes(inputs.screenshot(2880, 1800))
    board, swap = pen["children"][0]["id"], write(folder, "swap.json", {"from": old, "to": new})
    # Only the generated design is known to hold that text, and values that are off-token.
    found = "found" if file else SOME_FOUND
    swap_command = ["swap", old, new, design]
    names = (f"arguments-{n}.json" for n in count())

    def on_design(name: str, *rest: str, proof: str = "", command: Sequence[str] = ()) -> Operation:
        return Operation([name, design, *rest], proof, command, on_design=True)

    def call(tool: str, proof: str, **arguments: object) -> Operation:
        return on_design("call", tool, write(folder, next(names), arguments), proof=proof)

    def on_list(tool: str, **arguments: object) -> Operation:
        return Operation(
            ["call", wide, tool, write(folder, next(names), {"nodeIds": half, **arguments})], "Done"
        )

    def respond(tool: str, arguments: object) -> Operation:
        turns = [{"calls": [{"name": tool, "arguments": json.dumps(arguments)}]}, {"text": "It is done."}]
        return Operation(["respond", tree, own, write(folder, f"{tool}.json", turns)], "committed")

    return {
        "load DTCG": Operation(["load", dtcg], command=["tokens", dtcg, "--json"]),
        "load CSS": Operation(["load", css], command=["tokens", css, "--json"]),
        "context": Operation(["context", css], "text-", ["tokens", css, "--prompt"]),
        "open": on_design("open"),
        "save": on_design("save", f"{out}.pen"),
        "session: read": call("readSubtree", "<design>.*?#.*?#.*?#", nodeId=board),
        "session: picture": call("readSubtree", "Picture of", nodeId=board, picture=True),
        "session: write": call("setProp", r"Done\.", nodeIds=[board], props={"name": "Renamed"}),
        "find text": call("readSubtree", found, where={"text": inputs.last_text(size.nodes)}),
        "find token": call("readSubtree", SOME_FOUND, where={"token": old}),
        "find off-token": call("readSubtree", found, where={"offToken": True}),
        "swap": on_design("call", "swapToken", swap, proof="now use", command=[*swap_command, "--no-checks"]),
        "swap, checked": on_design("checked", "swapToken", swap, proof="now use", command=swap_command),
        "check: one screen": Operation(["checked", screen, "setProp", first], r"Done\."),
        "check: among many": Operation(["checked", screens, "setProp", first], r"Done\."),
        "check: second write": Operation(["recheck", screen, first, second], r"Done\."),
        "problems": Operation(["problems", screens], r"\n.*[1-9]", ["lint", screens, "--layout"]),
        "undo and redo it": on_design("undo", "swapToken", swap, proof="swapToken"),
        "move half a list": on_list("moveNodes", parentId="list", before=f"n{size.nodes // 2}"),
        "remove half a list": on_list("removeNodes"),
        "copies to instances": Operation(["call", copies, "setProp", convert], "became instances"),
        "lint": on_design("lint", proof="" if file else r"\n.*[1-9]", command=["lint", design]),
        "extract tokens": Operation(["extract", raw], r'"bound":[1-9]', ["tokens", raw, "--extract"]),
        "bounds": on_design("bounds", board, proof=r"[1-9]"),
        "preview": on_design("preview", proof="</html>", command=["preview", design, "-o", f"{out}.html"]),
        # One screen among many, as the large design's single board is too long for a picture.
        "render": Operation(
            ["render", screens, "n0-0"],
            r"\n[1-9]",
            ["render", screens, "--select", "n0-0", "-o", f"{out}.png"],
        ),
        "own port: one edit": respond("setProp", {"nodeIds": ["n1"], "props": {"padding": "16px"}}),
        "own port: big call": respond(
            "insertSubtree", {"parentId": "n1", "subtree": inputs.subtree(size.new_nodes)}
        ),
        "own port: swap": respond("swapToken", {"from": "text-secondary", "to": "text-muted"}),
        "request with a screenshot": on_design("image", str(screenshot), proof="Seen"),
        "conversation JSON": Operation(["conversation", saved], "setProp"),
    }


def run(runner: Sequence[str], operation: Operation, repeats: int) -> str:
    """What the runner printed, once it has passed the proof."""
    command = [*runner, *operation.arguments, str(repeats)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode or not re.search(operation.proof, done.stdout, re.DOTALL):
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout[:1000]}{done.stderr[-1000:]}")
    return done.stdout
