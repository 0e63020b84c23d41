import pickle
from decimal import Decimal

import pytest

import garzone
from garzone import Catalog, check_prop

INK = [{"id": "ink", "roles": ["text"], "value": "#111111"}]
DTCG = {"text": {"ink": {"$type": "color", "$value": "#111111"}}}


def test_a_token_passes_in_its_stored_form():
    verdict = check_prop("color", "text-primary", Catalog.seed())
    assert verdict
    assert (verdict.ok, verdict.value, verdict.reason, verdict.candidates) == (
        True,
        "var(--text-primary)",
        None,
        [],
    )
    assert verdict.to_dict() == {"status": "ok", "value": "var(--text-primary)"}
    assert repr(verdict) == "<Verdict ok value='var(--text-primary)'>"


def test_a_raw_colour_becomes_a_question():
    verdict = check_prop("color", "#f00")
    assert not verdict
    assert (verdict.status, verdict.reason, verdict.value) == ("needs-clarification", "raw-colour", None)
    assert "#f00" in verdict.question
    assert verdict.candidates[0] in Catalog.seed()
    assert verdict.clarification.key == "color"
    assert pickle.loads(pickle.dumps(verdict)) == verdict != check_prop("color", "#0f0")


@pytest.mark.parametrize(
    ("key", "value", "stored"),
    [
        ("gap", 8, "8px"),
        ("gap", 8.0, "8px"),
        ("gap", Decimal(8), "8px"),
        ("gap", None, None),
        ("style", {"gap": 8}, {"gap": "8px"}),
        ("text", "é😀", "é😀"),
    ],
)
def test_python_values(key, value, stored):
    assert check_prop(key, value).to_dict() == {"status": "ok", "value": stored}


@pytest.mark.parametrize("value", [True, float("nan"), float("inf"), 13, [8]])
def test_what_is_no_step_is_refused(value):
    assert not check_prop("gap", value).ok


def test_a_value_that_json_cannot_hold_is_an_error():
    cyclic, deep, deeper = {}, {}, {}
    cyclic["style"] = cyclic
    for _ in range(200):
        deep = {"style": deep}
    for _ in range(100_000):
        deeper = {"style": deeper}
    for value in (cyclic, deep, deeper, object(), b"8px", 10**400):
        with pytest.raises(garzone.InvalidInputError, match="style"):
            check_prop("style", value)


def test_the_context_is_a_system_message():
    assert "--space-8 (8px)" in garzone.compose_token_context_message(for_code=True).content
    message = garzone.compose_token_context_message(Catalog(INK))
    assert message == {"role": "system", "content": message.content}
    assert "ink" in message.content


def test_every_way_to_name_tokens(tmp_path):
    sheet = tmp_path / "space.css"
    sheet.write_text(":root { --space-2: 0.5rem }")
    (tmp_path / "garzone.toml").write_text('tokens = ["space.css"]')
    catalog = Catalog.load(sheet)
    assert catalog["var(--space-2)"].px == 8
    assert (
        catalog == Catalog.load(str(sheet)) == Catalog.load([sheet]) == Catalog.load(tmp_path.glob("*.css"))
    )
    assert catalog == Catalog(sheet) == Catalog.from_sources({"space.css": sheet.read_text()})
    assert catalog == Catalog.from_config(tmp_path) == Catalog.from_config(tmp_path / "garzone.toml")
    assert Catalog.load(sheet, rem=10).tokens[0].px == 5
    assert check_prop("color", "ink", INK).ok
    assert check_prop("color", "text-ink", DTCG).ok


@pytest.mark.parametrize("tokens", [INK, DTCG, Catalog(INK), Catalog(INK).to_dict(), {"tokens": INK}])
def test_options_reach_any_form_of_tokens(tokens):
    assert check_prop("gap", 13, Catalog(tokens)).ok
    assert not check_prop("gap", 13, Catalog(tokens, strict=True)).ok


def test_a_catalog_is_a_collection_and_survives_pickling():
    catalog = Catalog(INK).with_options(lengths="var")
    assert [token.id for token in catalog] == ["ink"]
    assert (len(catalog), catalog.get("nope"), catalog.options["lengths"]) == (1, None, "var")
    assert "spacing" in catalog.unguarded
    assert any("no spacing scale" in str(note) for note in catalog.diagnostics)
    assert pickle.loads(pickle.dumps(catalog)) == catalog
    assert pickle.loads(pickle.dumps(Catalog.seed())) == Catalog.seed()
    with pytest.raises(KeyError):
        catalog["nope"]


@pytest.mark.parametrize("options", [{"stric": True}, {"rem": 0}, {"roles": {"a": ["ink"]}}])
def test_a_bad_option_is_named(options):
    for attempt in (Catalog.seed().with_options, lambda **options: Catalog(INK, **options)):
        with pytest.raises(garzone.ConfigError, match=r"stric|rem|ink"):
            attempt(**options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(OSError, match=r"gone\.json") as caught:
        Catalog.load(tmp_path / "gone.json")
    assert caught.value.kind == "io"
