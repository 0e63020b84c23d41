"""The requests of three-turn tool conversations, held to the types of the vendors' own packages."""

import copy
import json
import os
import subprocess
from pathlib import Path

import pydantic
import pytest
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from google.genai import types as genai
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from strict import Mismatch, check


class GeminiRequest(pydantic.BaseModel, extra="forbid"):
    """The package has a type for each field of the body, but none for the body."""

    contents: list[genai.Content]
    system_instruction: genai.Content = pydantic.Field(alias="systemInstruction")
    tools: list[genai.Tool]
    generation_config: genai.GenerationConfig = pydantic.Field(alias="generationConfig")


def check_gemini(body):
    try:
        request = GeminiRequest.model_validate_json(json.dumps(body), strict=True)
    except pydantic.ValidationError as error:
        raise Mismatch(error) from None
    # Its types make every field optional, and a role any string.
    for content in request.contents:
        if content.role not in ("user", "model") or not content.parts:
            raise Mismatch(content)
        for part in content.parts:
            filled = [
                data
                for data in (part.text, part.inline_data, part.function_call, part.function_response)
                if data is not None
            ]
            if len(filled) != 1 or not getattr(filled[0], "name", True):
                raise Mismatch(part)


CHECKS = {
    "chat": lambda body: check(body, CompletionCreateParamsStreaming),
    "responses": lambda body: check(body, ResponseCreateParamsStreaming),
    "anthropic": lambda body: check(body, MessageCreateParamsStreaming),
    "gemini": check_gemini,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the Rust tests leave what their loopback servers received."""
    folder = tmp_path_factory.mktemp("wire")
    packages = os.environ.get("CARGO_PACKAGES", "").split()
    subprocess.run(
        [
            "cargo",
            "test",
            "-q",
            *packages,
            "--test",
            "provider",
            "--",
            "from_format_to_format",
            "images_have_their_place",
        ],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "GARZONE_WIRE_OUT": str(folder)},
        check=True,
    )
    return folder


@pytest.fixture(scope="module")
def bodies(folder):
    """For each format, two responses of three turns."""
    return {name: json.loads((folder / f"{name}.json").read_bytes()) for name in CHECKS}


@pytest.mark.parametrize("name", CHECKS)
def test_each_request_has_the_vendors_type(bodies, name):
    assert len(bodies[name]) == 6
    for body in bodies[name]:
        CHECKS[name](body)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("chat", "url"),
        ("responses", "image_url"),
        ("anthropic", "media_type"),
        ("gemini", "mimeType"),
        ("gemini-3", "mimeType"),
    ],
)
def test_so_has_one_with_an_image_from_the_user_and_two_from_tools(folder, name, key):
    body, check_body = json.loads((folder / f"images-{name}.json").read_bytes()), CHECKS[name.split("-")[0]]
    check_body(body)
    holders = [holder for holder in objects(body) if key in holder]
    assert len(holders) == 3
    for holder in holders:
        holder["surplus"] = 1
        with pytest.raises(Mismatch):
            check_body(body)
        del holder["surplus"]


SCHEMAS = {
    "chat": lambda tools: [tool["function"]["parameters"] for tool in tools],
    # Under strict, which is the default, an open object is refused.
    "responses": lambda tools: [tool["parameters"] for tool in tools if tool["strict"] is False],
    "anthropic": lambda tools: [tool["input_schema"] for tool in tools],
    "gemini": lambda tools: [tool["parametersJsonSchema"] for tool in tools[0]["functionDeclarations"]],
}
# Those that Gemini's JSON Schema and the others all take.
KEYWORDS = {"type", "description", "enum", "properties", "required", "additionalProperties", "items"}


def check_argument(schema):
    assert set(schema) <= KEYWORDS, schema
    assert isinstance(schema["type"], str), schema
    if schema["type"] == "array":
        check_argument(schema["items"])
    if schema["type"] == "object":
        assert schema["properties"], schema
        assert schema["additionalProperties"] is True, schema
        for member in schema["properties"].values():
            check_argument(member)


@pytest.mark.parametrize("name", CHECKS)
def test_each_object_argument_arrives_open_and_with_members(bodies, name):
    schemas = SCHEMAS[name](bodies[name][0]["tools"])
    assert len(schemas) == 12
    for schema in schemas:
        assert schema["type"] == "object"
        assert set(schema) <= KEYWORDS
        for argument in schema["properties"].values():
            check_argument(argument)


def objects(value):
    """Every object in the value, outermost first."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects(item)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("chat", "messages"),
        ("chat", "tool_call_id"),
        ("chat", "arguments"),
        ("responses", "arguments"),
        ("responses", "summary"),
        ("responses", "strict"),
        ("anthropic", "max_tokens"),
        ("anthropic", "signature"),
        ("anthropic", "tool_use_id"),
        ("anthropic", "input_schema"),
        ("gemini", "contents"),
        ("gemini", "functionCall"),
        ("gemini", "functionResponse"),
    ],
)
@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda holder, key: holder.pop(key), id="missing"),
        pytest.param(lambda holder, key: holder.update({key: 1.5}), id="mistyped"),
        pytest.param(lambda holder, key: holder.update(surplus=holder[key]), id="unknown"),
    ],
)
def test_a_broken_request_fails(bodies, name, key, damage):
    body = copy.deepcopy(bodies[name][-1])
    damage(next(holder for holder in objects(body) if key in holder), key)
    with pytest.raises(Mismatch):
        CHECKS[name](body)
