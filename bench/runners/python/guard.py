"""The `guard` suite through Python. Usage: guard.py TOKENS_FILE DECLARATIONS_FILE REPEATS"""

import json
import sys
from pathlib import Path

from garzone import Catalog, check_prop


def count_accepted(declarations: list[tuple[str, str]], catalog: Catalog) -> int:
    accepted = 0
    for key, value in declarations:
        if check_prop(key, value, catalog).ok:
            accepted += 1
    return accepted


tokens_file, declarations_file, repeats = sys.argv[1:]
catalog = Catalog.load(tokens_file)
declarations = json.loads(Path(declarations_file).read_text())
for _ in range(int(repeats)):
    accepted = count_accepted(declarations, catalog)
print(json.dumps({"accepted": accepted, "rejected": len(declarations) - accepted}))
