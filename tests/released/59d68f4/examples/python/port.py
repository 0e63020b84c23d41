"""A whole ToolPort over nested dicts: {"id", "type", "props", "children"}."""

from copy import deepcopy
from typing import Any

Json = dict[str, Any]


def index(node: Json, parent: Json | None = None) -> Json:
    below = (index(child, node) for child in node["children"])
    return {node["id"]: (node, parent)} | {id: pair for found in below for id, pair in found.items()}


class DictPort:
    def __init__(self, root: Json, selected: list[str]) -> None:
        self.root, self.selected, self.found = root, selected, index(root)

    def get_selection(self) -> Json:
        return {"root": self.root["id"], "ids": [id for id in self.selected if id in self.found]}

    def read_nodes(self, ids: list[str]) -> Json:
        return {
            node["id"]: {**node, "parent": up and up["id"], "children": [c["id"] for c in node["children"]]}
            for node, up in (self.found[id] for id in ids if id in self.found)
        }

    def commit(self, change: Json) -> None:
        found = index(root := deepcopy(self.root))  # All or nothing: edit a copy, then swap it in.
        for edit in change["edits"]:
            node, parent = (edit["node"], None) if edit["op"] == "insert" else found[edit["id"]]
            if edit["op"] == "set":
                props = node["props"] | {edit["key"]: edit["value"]}
                node["props"] = {key: value for key, value in props.items() if value is not None}
            elif parent:
                parent["children"].remove(node)
            if edit["op"] in ("insert", "move"):
                parent = found[edit["parent"]][0]
                parent["children"].insert(edit["index"], node)
                found |= index(node, parent)
        self.root, self.found = root, index(root)
