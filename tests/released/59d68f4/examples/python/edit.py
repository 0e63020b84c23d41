"""Edits a small tree through `DictPort`, with the model that GARZONE_MODEL names.

python edit.py "Change the title's text to Welcome"
"""

import json
import sys

from port import DictPort

import garzone

title = {"id": "title", "type": "text", "props": {"text": "Hello"}, "children": []}
port = DictPort({"id": "card", "type": "frame", "props": {}, "children": [title]}, selected=["title"])

response = garzone.configure_garzone(port).run(" ".join(sys.argv[1:]) or "Change the text to Welcome")
for clarification in response.clarifications:
    print(clarification.question)
print(response.outcome, json.dumps(port.root, indent=2))
