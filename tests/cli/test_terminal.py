"""The command on a real pseudo-terminal."""

import json
import threading

import pexpect
import pytest

# pexpect forks while the scripted model's thread runs, and then at once executes the command.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of forkpty:DeprecationWarning")


def colour_price(value):
    return [("setProp", {"nodeIds": ["price"], "props": {"color": value}})]


MUTE = (colour_price("text-secondary"), ["Done."])


def price_fill(path):
    stack = [json.loads(path.read_text())]
    while (node := stack.pop()).get("id") != "price":
        stack += node.get("children", [])
    return node["fill"]


class Terminal(pexpect.spawn):
    def sees(self, *texts):
        for text in texts:
            self.expect_exact(text)

    def types(self, line, *texts):
        self.sendline(line)
        self.sees(*texts)

    def ends(self):
        self.expect(pexpect.EOF)
        self.close()
        return self.exitstatus


@pytest.fixture
def start(binary, design, model):
    started = []

    def start(*args, env=None):
        env = model.env | ({"NO_COLOR": "1"} if env is None else env)
        started.append(Terminal(binary, list(args), cwd=design.parent, env=env, encoding="utf-8", timeout=30))
        started[-1].delaybeforesend = None
        return started[-1]

    yield start
    for terminal in started:
        terminal.close(force=True)


@pytest.fixture
def chat_with_change(start, model):
    model.replies(*MUTE)
    chat = start("edit", "pricing.pen")
    chat.types("Mute the price", "Accept? [y/n]")
    chat.types("y", "unsaved> ")
    return chat


def test_pick_a_candidate_accept_undo_redo_and_save(start, design, model):
    original = design.read_text()
    model.replies(colour_price("#ff0000"), ["Red is no token."], *MUTE)
    chat = start("edit", "pricing.pen", "--select", "Price")
    chat.sees("Selected Price (price)")
    chat.types("Make it #ff0000", "Red is no token.", "? ")
    chat.expect(r"   2  (\S+)")
    second = chat.match.group(1)
    chat.types("99", "pick a number from 1 to")
    chat.types("2", "~ Price (price)", "var(--text-primary) → var(--text-secondary)", "Accept? [y/n]")
    assert f"Use the token {second} for color." in model.requests[2][-1]["content"]
    chat.types("", "Accept? [y/n]")
    chat.types("y", "Accepted.")
    assert design.read_text() == original

    chat.types("/undo", "Undone: Make it #ff0000")
    chat.types("/save", "Saved pricing.pen.")
    assert design.read_text() == original
    chat.types("redo", "Redone: Make it #ff0000")
    chat.types("/save", "Saved pricing.pen.")
    chat.types("/quit")
    assert chat.ends() == 0
    assert price_fill(design) == "$text-secondary"
    assert list(design.parent.iterdir()) == [design]


def test_a_rejected_change_and_a_failed_request_leave_the_chat_going(start, design, model):
    original = design.read_text()
    model.replies(*MUTE, 401, ["Hello."])
    chat = start("edit", "pricing.pen")
    chat.types("Mute the price", "Accept?")
    chat.types("n", "Rejected.")
    chat.types("Again", "error: ")
    chat.types("/nonsense", "/help lists them")
    chat.types("/layers Pro card", "  Price (price)")
    chat.types("/select Title, price", "Selected Title (title)", "Selected Price (price)")
    chat.types("Hi", "Hello.", "Nothing changed.", "> ")
    chat.sendeof()
    assert chat.ends() == 0
    assert design.read_text() == original


@pytest.mark.parametrize(("answer", "fill"), [("y", "$text-secondary"), ("n", "$text-primary")])
def test_leaving_asks_about_unsaved_changes(chat_with_change, design, answer, fill):
    chat_with_change.sendeof()
    chat_with_change.sees("Save the changes to pricing.pen?")
    chat_with_change.types(answer)
    assert chat_with_change.ends() == 0
    assert price_fill(design) == fill
    assert list(design.parent.iterdir()) == [design]


def test_ctrl_c_keeps_unsaved_changes_aside(chat_with_change, design):
    chat_with_change.sendintr()
    chat_with_change.sees("the changes are in pricing.unsaved.pen")
    assert chat_with_change.ends() == 130
    assert price_fill(design) == "$text-primary"
    assert price_fill(design.with_suffix(".unsaved.pen")) == "$text-secondary"


def test_a_closed_terminal_loses_nothing(chat_with_change, design):
    chat_with_change.close(force=True)
    assert price_fill(design.with_suffix(".unsaved.pen")) == "$text-secondary"


def test_a_file_changed_meanwhile_is_not_overwritten(chat_with_change, design):
    theirs = design.read_text().replace("€12", "€14")
    design.write_text(theirs)
    chat_with_change.types("/quit", "[y/n]")
    chat_with_change.types("y", "changed on disk", "unsaved> ")
    chat_with_change.types("/save mine.pen", "Saved mine.pen.")
    chat_with_change.types("/quit")
    assert chat_with_change.ends() == 0
    assert design.read_text() == theirs
    assert price_fill(design.with_name("mine.pen")) == "$text-secondary"


def test_the_design_is_not_saved_where_the_chat_would_overwrite_it(start):
    chat = start("edit", "pricing.pen", "--conversation", "chat.json", "--preview", "page.html")
    for file in ["chat.json", "./page.html"]:
        chat.types(f"/save {file}", "the chat itself writes that file")


def test_a_conversation_resumes(start, model):
    model.replies(["QUESTION: Which card?"], ["Fine."])
    for request, reply in [("Tidy the card", "Which card?"), ("The free one", "Fine.")]:
        chat = start("edit", "pricing.pen", "--conversation", "chat.json")
        chat.types(request, reply)
        chat.types("/quit")
        assert chat.ends() == 0
    assert "Tidy the card" in model.requests[1][1]["content"]


@pytest.mark.parametrize(("answer", "fill"), [("y", "$text-secondary"), ("n", "$text-primary")])
@pytest.mark.parametrize(
    "args",
    [("edit", "pricing.pen", "-m", "Mute"), ("swap", "text-primary", "text-secondary", "pricing.pen")],
    ids=["edit", "swap"],
)
def test_one_command_saves_only_on_a_yes(start, design, model, args, answer, fill):
    model.replies(*MUTE)
    terminal = start(*args)
    terminal.sees("var(--text-secondary)", "[y/n]")
    terminal.types(answer)
    assert terminal.ends() == 0
    assert price_fill(design) == fill


def test_the_reply_streams_and_ctrl_c_stops_it(start, design, model):
    original = design.read_text()
    released = threading.Event()

    def stalling():
        yield "I have made a start"
        released.wait()

    model.replies(colour_price("text-secondary"), stalling())
    terminal = start("edit", "pricing.pen", "-m", "Mute", "--write")
    terminal.sees("I have made a start")
    terminal.sendintr()
    status = terminal.ends()
    released.set()
    assert status == 130
    assert design.read_text() == original


def test_ctrl_c_in_a_chat_stops_only_the_request(start, design, model):
    released = threading.Event()

    def stalling():
        yield "I have made a start"
        released.wait()

    model.replies(colour_price("text-secondary"), stalling(), stalling(), *MUTE)
    chat = start("edit", "pricing.pen", "--write")
    for _ in range(2):
        chat.types("Mute the price", "I have made a start")
        chat.sendintr()
        chat.sees("Stopped. Nothing changed.", "> ")
    released.set()
    assert price_fill(design) == "$text-primary"
    chat.types("Mute the price", "Accept? [y/n]")
    chat.types("y", "Saved pricing.pen.", "> ")
    assert price_fill(design) == "$text-secondary"
    chat.sendintr()
    assert chat.ends() == 130


def test_many_files_show_progress(start, design, model):
    design.with_name("other.pen").write_text(design.read_text())
    released = threading.Event()
    model.script = lambda _: released.wait() and ["Fine as it is."]
    terminal = start("edit", "pricing.pen", "other.pen", "-m", "Check")
    terminal.sees("0/2 files")
    released.set()
    terminal.sees("2 files: 0 changed, 2 unchanged")
    assert terminal.ends() == 0


@pytest.mark.parametrize(
    ("env", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour_can_be_refused(start, env, has_colour):
    terminal = start("tokens", "pricing.pen", env=env)
    assert terminal.ends() == 0
    assert "text-primary" in terminal.before
    assert ("\x1b[" in terminal.before, "██" in terminal.before) == (has_colour, has_colour)
