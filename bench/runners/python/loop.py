"""The `loop` suite with a Python callback on every event. Usage: loop.py BASE_URL WORKLOAD REPEATS"""

import json
import os
import sys
from pathlib import Path

import garzone


class Tally:
    def __init__(self) -> None:
        self.text_chars = 0
        self.tool_calls = 0

    def hear(self, event: garzone.Event) -> None:
        if event.type == "text-delta":
            self.text_chars += len(event.text)
        elif event.type == "tool-result":
            self.tool_calls += event.status == "ok"


base_url, workload, repeats = sys.argv[1:]
inputs = Path(os.environ["PEERS_INPUTS"])
request = json.loads((inputs / "request.json").read_text())
document = garzone.Document.open(inputs / "document.json", tokens=inputs / "tokens.json")
document.select(request["selection"])
provider = garzone.Provider(f"compatible/{workload}", base_url=base_url, api_key="unused", max_retries=0)
agent = garzone.configure_garzone(document, provider=provider)

for _ in range(int(repeats)):
    tally = Tally()
    agent.run(request["prompt"], on_event=tally.hear, max_turns=100_000)
    document.undo()
print(json.dumps(vars(tally)))
