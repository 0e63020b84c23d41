"""Finds the fenced blocks of the manual's pages, and plays their transcripts on a terminal."""

import re
from pathlib import Path

import pexpect

ROOT = Path(__file__).resolve().parents[2]
TUTORIAL = ROOT / "docs/tutorial.md"
# In a transcript, what follows a prompt is typed.
PROMPT = re.compile(r"^((?:unsaved)?> |.*\[y/n\] )(.+)$", re.MULTILINE)


def blocks(language, pages):
    texts = (page.read_text() for page in pages)
    return [block for text in texts for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


def play(transcript, shell):
    """Types its answers. Gives the output that it expects, the real output, and the exit status."""
    command, expected = transcript.removeprefix("$ ").split("\n", 1)
    shown = ""
    with pexpect.spawn("sh", ["-c", command], **shell) as terminal:
        for prompt, typed in PROMPT.findall(expected):
            terminal.expect_exact("\n" + prompt)
            shown += terminal.before + terminal.after
            terminal.sendline(typed)
        shown = (shown + terminal.read()).replace("\r\n", "\n")
    return expected, shown, terminal.exitstatus
