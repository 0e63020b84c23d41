import copy
import json
import shutil

import pytest
from support import ROOT, card, node, scripted

import garzone
from garzone import Catalog, Document

SHEET = "a { color: #1c1b22; gap: 13px }"


def test_edit_undo_redo_and_save(tmp_path):
    path = tmp_path / "card.json"
    path.write_text(json.dumps(card()))
    document = Document.open(path)
    document.select(["card"])
    scripted(document).run("Loosen it")
    assert (document.path, document.format, document.is_modified) == (path, "garzone", True)
    assert document.undo() == document.redo_label == "Loosen it"
    assert (document.to_dict(), document.undo()) == (card(), None)
    document.redo()
    document.save(tmp_path / "out.json")
    assert json.loads(path.read_text()) == card()
    assert Document.open(str(tmp_path / "out.json")).tree("card").props == {"gap": "8px"}


def test_bounds_are_relative_to_the_board():
    dot = {"id": "dot", "type": "frame", "props": {"name": "Dot", "width": 4, "height": 6}}
    document = Document({"id": "card", "type": "frame", "props": {"padding": 8}, "children": [dot]})
    assert document.bounds("Dot") == {"x": 8, "y": 8, "width": 4, "height": 6}
    assert document.bounds("card").height == 22


def test_fonts_are_folders_that_exist(tmp_path):
    path = ROOT / "examples/pricing.pen"
    assert Document.open(path, fonts=[tmp_path]).bounds("free-card") == Document.open(path).bounds(
        "free-card"
    )
    with pytest.raises(garzone.GarzoneError, match=r"fonts.*gone"):
        Document.open(path, fonts=tmp_path / "gone")
    with pytest.raises(TypeError, match="fonts is a path"):
        Document.open(path, fonts=3)


def test_saving_over_a_changed_file_is_a_conflict(tmp_path):
    path = shutil.copy(ROOT / "examples/pricing.pen", tmp_path)
    document = Document.open(path)
    assert document.format == "pen"
    assert not document.catalog.is_seed
    (tmp_path / "pricing.pen").write_text("theirs")
    with pytest.raises(garzone.ConflictError):
        document.save()


def test_tokens_and_options():
    ink = [{"id": "ink", "roles": ["text"], "value": "#111"}]
    assert Document(card(), tokens=ink, strict=True).catalog == Catalog(ink, strict=True)
    document = Document(card(), lengths="var")
    assert scripted(document).run("Go").edits[0].value == "var(--space-8)"


def test_selecting_and_reading():
    document = Document(node("1", "frame", node("2", "text", name="Title")))
    for ids in ("2", 2, ["2"], (id for id in [2]), document.resolve("title")):
        document.select(ids)
        assert document.selected == ["2"]
    assert (document.node(2).parent, document.node("3"), document.tree().children[0].type) == (
        "1",
        None,
        "text",
    )
    with pytest.raises(garzone.InvalidInputError, match="nope"):
        document.select(["nope"])
    with pytest.raises(TypeError, match=r"Document\.open"):
        Document("app.pen")


def test_an_integer_of_any_size_is_an_id():
    document = Document(node(str(2**127), "frame"))
    assert document.node(2**127).type == "frame"


def test_copies_are_independent():
    document = Document(card())
    for twin in (document.copy(), copy.copy(document), copy.deepcopy(document)):
        scripted(twin).run("Go")
        assert twin.to_dict() != document.to_dict() == card()


def test_a_responses_change_commits_elsewhere():
    first, second = Document(card()), Document(card())
    second.commit(scripted(first).run("Go").change)
    assert second.to_text() == first.to_text()


def test_lint_and_fix_a_document():
    document = Document(node("title", "text", color="#1c1b22"), tokens=Catalog.seed())
    (finding,) = document.lint()
    assert (finding.node, finding.reason, finding.fix) == ("title", "raw-colour", "var(--text-primary)")
    assert (document.fix(), document.lint()) == (1, [])


def test_lint_and_fix_text():
    assert [finding.key for finding in garzone.lint_css(SHEET, Catalog.seed())] == ["color", "gap"]
    assert garzone.fix_css(SHEET, Catalog.seed()) == (SHEET.replace("#1c1b22", "var(--text-primary)"), 1)


def test_a_fix_that_changes_the_look_has_to_be_asked_for(tmp_path):
    catalog = Catalog.from_sources({"a.css": ":root { --text-a: #111 } .dark { --text-a: #eee }"})
    css = "a { color: #111 }"
    assert [garzone.fix_css(css, catalog, unsafe_fixes=flag)[1] for flag in (False, True)] == [0, 1]
    document = Document(node("title", "text", color="#111"), tokens=catalog)
    (finding,) = document.lint()
    assert (finding.fix, finding.unsafe_fix, finding.withheld) == (None, "var(--text-a)", "themed")
    assert (document.fix(), document.fix(unsafe_fixes=True)) == (0, 1)

    (tmp_path / "app.css").write_text(css)
    report = garzone.lint(tmp_path, tokens=catalog, fix=True)
    assert (report.fixed, report.withheld, report.diff) == (0, {"themed": 1}, None)
    report = garzone.lint(tmp_path, tokens=catalog, unsafe_fixes=True, diff=True)
    assert "+a { color: var(--text-a) }" in report.diff
    assert (tmp_path / "app.css").read_text() == css


def test_lint_files(tmp_path):
    (tmp_path / "app.css").write_text(SHEET)
    report = garzone.lint(tmp_path, tmp_path / "gone.css", tokens=Catalog.seed(), unsafe_fixes=True)
    assert (report.ok, report.fixed, report.findings[0].value, report.errors[0].kind) == (
        False,
        1,
        "13px",
        "io",
    )
    assert json.loads(report.render("sarif"))["version"] == "2.1.0"
    assert "13px" in str(report)
    baseline = tmp_path / "known.json"
    report = garzone.lint(
        [tmp_path / "app.css"], tokens=Catalog.seed(), baseline=baseline, update_baseline=True
    )
    assert (report.ok, report.baselined, baseline.exists()) == (True, 1, True)


def test_notebooks_draw_documents_and_changes(port):
    document = Document(node("card", "frame", node("title", "text", text="<b>Hi"), gap="4px"))
    assert "&lt;b&gt;Hi" in document.preview()
    assert 'data-id="card"' not in document.preview(select=["title"])
    assert document._repr_html_().startswith("<iframe sandbox")
    for commit in (False, True):
        response = scripted(document).run("Go", commit=commit)
        assert "Before" in response.preview()
        assert response._repr_html_().startswith("<iframe sandbox")
    assert scripted(document, "QUESTION: Which?").run("Go")._repr_html_() is None
    foreign = scripted(port).run("Go")
    assert foreign._repr_html_() is None
    assert "Before" in foreign.preview(Document(card()))


def test_extracting_tokens_is_one_undo_step():
    texts = [{"id": f"t{n}", "type": "text", "props": {"color": f"#1{n // 2}1010"}} for n in range(3)]
    document = Document({"id": "page", "type": "frame", "children": texts})
    before, extraction = document.to_text(), document.extract_tokens()
    assert [(token.id, token.value, token.uses) for token in extraction.added] == [
        ("text-primary", "#101010", 2)
    ]
    assert [(twin["from"], twin.to) for twin in extraction.twins] == [("#111010", "text-primary")]
    assert (extraction.bound, extraction.left, extraction.reused) == (2, 1, [])
    assert document.tree("t0").props == {"color": "var(--text-primary)"}
    assert (document.undo(), document.to_text()) == ("Extract tokens", before)


def test_lint_source_reads_the_language_of_the_file_name():
    [finding] = garzone.lint_source(
        "<style lang=scss>$a: red; a { color: $a }</style>", "Card.vue", Catalog.seed()
    )
    assert (finding.file, finding.value, finding.reason) == ("Card.vue", "$a", "raw-colour")
    with pytest.raises(garzone.GarzoneError, match=r"a\.scss: line 2"):
        garzone.lint_source("\na { color: ( }", "a.scss", Catalog.seed())


def test_lint_can_hold_files_to_their_garzone_toml(tmp_path):
    (tmp_path / "garzone.toml").write_text("tokens = 'tokens.scss'\n[lint]\nexclude = ['old.vue']")
    (tmp_path / "tokens.scss").write_text("$text-ink: #111;")
    for name in ("new.vue", "old.vue"):
        (tmp_path / name).write_text("<style lang=scss>a { color: #123 }</style>")
    [finding] = garzone.lint(tmp_path, read_config=True).findings
    assert (finding.file.rpartition("/")[2], list(finding.candidates)) == ("new.vue", ["$text-ink"])


def test_lint_takes_the_flags_of_the_command(tmp_path):
    (tmp_path / "a.css").write_text(SHEET)
    report = garzone.lint(tmp_path, tokens=Catalog.seed(), disable=["off-scale"], strict=True)
    assert [finding.key for finding in report.findings] == ["color"]
    assert (report.coverage["checked"], report.warning) == (2, None)
