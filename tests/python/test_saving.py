"""Saves that need another user or a limit, and so a process of their own."""

import os
import signal
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

import garzone

resource = pytest.importorskip("resource", reason="needs Unix")

OWNER, COLLEAGUE, TEAM = 5001, 5002, 5000
DESIGN = '{"id": "title", "type": "text", "props": {"text": "Old"}}'

needs_root = pytest.mark.skipif(os.getuid() != 0, reason="only root can act as other users")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture
def path() -> Iterator[Path]:
    # Other users cannot enter pytest's own folders.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        design = Path(folder, "design.json")
        design.write_text(DESIGN)
        yield design


def saves(path: Path, prepare: Callable[[], None], text: str = "New", to: Path | None = None) -> bool:
    """Whether a child process can save an edit once it has run `prepare`."""
    document = garzone.Document.open(path)
    session = garzone.Session(document)
    session.call("setProp", {"nodeIds": ["title"], "props": {"text": text}})
    session.commit()
    if not (child := os.fork()):
        status = 2
        try:
            prepare()
            document.save(to)
            status = 0
        except garzone.GarzoneError:
            status = 1
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 1)
    assert not list(path.parent.glob(".*"))
    return status == 0


def become_colleague() -> None:
    os.setgroups([TEAM])
    os.setgid(COLLEAGUE)
    os.setuid(COLLEAGUE)


def give(path: Path, owner: int, group: int, mode: int) -> None:
    os.chown(path, owner, group)
    path.chmod(mode)


def access(path: Path) -> tuple[int, int, int]:
    found = path.stat()
    return found.st_uid, found.st_gid, found.st_mode & 0o7777


@needs_root
@pytest.mark.parametrize("prepare", [become_colleague, lambda: None])
@pytest.mark.parametrize("held", [(OWNER, TEAM, 0o660), (COLLEAGUE, TEAM, 0o640), (COLLEAGUE, OWNER, 0o640)])
def test_owner_group_and_mode_stay_whoever_saves(
    path: Path, prepare: Callable[[], None], held: tuple[int, int, int]
) -> None:
    give(path, *held)
    assert saves(path, prepare)
    assert (path.read_text(), access(path)) == (DESIGN.replace("Old", "New"), held)


@needs_root
def test_a_file_that_only_its_owner_may_write_is_not_replaced(path: Path) -> None:
    give(path, OWNER, TEAM, 0o644)
    assert not saves(path, become_colleague)
    assert path.read_text() == DESIGN


@needs_root
@pytest.mark.parametrize(
    ("held", "copied"),
    [
        ((OWNER, TEAM, 0o640), (COLLEAGUE, TEAM, 0o640)),
        ((COLLEAGUE, OWNER, 0o640), (COLLEAGUE, COLLEAGUE, 0o600)),
    ],
)
def test_a_copy_has_the_group_of_its_design_or_is_private(
    path: Path, held: tuple[int, int, int], copied: tuple[int, int, int]
) -> None:
    give(path, *held)
    assert saves(path, become_colleague, to=path.with_name("copy.json"))
    assert access(path.with_name("copy.json")) == copied


@needs_root
def test_a_private_design_is_not_saved_into_a_public_file_of_another_user(path: Path) -> None:
    public = path.with_name("public.json")
    public.touch()
    give(public, OWNER, TEAM, 0o666)
    give(path, COLLEAGUE, COLLEAGUE, 0o600)
    assert not saves(path, become_colleague, to=public)
    assert public.read_text() == ""


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_save_that_finds_no_room_leaves_the_file_as_it_was(path: Path, is_linked: bool) -> None:
    def limit() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    if is_linked:
        os.link(path, path.with_name("link.json"))
    assert not saves(path, limit, text="Long " * 100)
    assert path.read_text() == DESIGN
