"""The client of Garzone's server, against canned replies: what is tested is the conversion."""

import pytest
from support import KEY, scripted

import garzone

INFO = {"id": "hero", "title": "Hero", "revision": 3, "updatedAt": 9}
HERO = "/api/v1/garzone/projects/site/conversations/hero"


@pytest.fixture
def account(server):
    return garzone.Account(server.url.removesuffix("/v1"), KEY)


def refusal(status, code, kind):
    return status, {"error": {"code": code, "kind": kind, "message": "No."}}


def test_a_conversation_is_loaded_continued_and_saved(server, account, port):
    server.routes = {
        "GET /api/v1/garzone/projects/site/conversations": (200, {"conversations": [INFO]}),
        f"GET {HERO}": (200, {**INFO, "conversation": garzone.Conversation().to_dict()}),
        f"PUT {HERO}": (200, {**INFO, "revision": 4}),
    }
    assert account.list("site")[0].updated_at == 9
    saved = account.load("site", "hero")
    scripted(port, "Hello.").run("Hi", conversation=saved.conversation)
    assert account.save("site", "hero", saved.conversation, saved.revision).revision == 4
    sent = server.requests[-1]
    assert (sent["revision"], sent["conversation"]["messages"][1]["content"]) == (3, "Hello.")
    assert sent["headers"]["Authorization"] == f"Bearer {KEY}"
    assert KEY not in repr(account)


def test_what_is_missing_or_stale(server, account):
    gone = refusal(404, "not_found", "invalid_input")
    server.routes = {
        f"GET {HERO}": gone,
        f"DELETE {HERO}": gone,
        f"PUT {HERO}": refusal(409, "conflict", "conflict"),
    }
    assert (account.load("site", "hero"), account.delete("site", "hero")) == (None, False)
    with pytest.raises(garzone.ConflictError):
        account.save("site", "hero", garzone.Conversation())
    with pytest.raises(garzone.InvalidInputError, match="revision cannot be negative"):
        account.save("site", "hero", garzone.Conversation(), -1)
    with pytest.raises(garzone.ConfigError, match="proxy"):
        garzone.Account.of(server.provider())


def test_keys_and_usage(server, account):
    key, allowance = {"provider": "openai", "updatedAt": 9}, {"used": 1, "limit": 5}
    server.routes = {
        "PUT /api/v1/garzone/keys/openai": (200, key),
        "GET /api/v1/garzone/keys": (200, {"keys": [key]}),
        "DELETE /api/v1/garzone/keys/openai": (200, None),
        "GET /api/v1/garzone/usage": (
            200,
            {"metering": True, "requests": allowance, "tokens": allowance, "resetsAt": 7},
        ),
    }
    assert [account.set_key("openai", "sk-mine")] == account.keys() == [key]
    assert server.requests[0]["key"] == "sk-mine"
    assert account.delete_key("openai")
    assert account.usage().resets_at == 7
