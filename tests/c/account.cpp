// A user's data on a real `garzone serve`, which tests/c/with_server starts.
#include "check.hpp"

using namespace garzone;

int main() {
  const Account account{Provider("proxy/default")};
  Conversation conversation;
  Agent(Document::parse(PAGE), Provider::scripted(RETITLE_SCRIPT)).run("Retitle", {{}, conversation, {}, {}});

  uint64_t revision = 9;
  CHECK(!account.load("site", "hero", &revision) && revision == 0);
  CHECK_HAS(account.save("site", "hero", conversation, 0, "The hero"), R"("title":"The hero")");
  CHECK(thrown_by([&] { account.save("site", "hero", conversation, 0); }).status() == GARZONE_ERROR_CONFLICT);
  CHECK(account.load("site", "hero", &revision)->to_json() == conversation.to_json());
  account.save("site", "hero", conversation, revision);
  CHECK_HAS(account.list("site"), "The hero");
  account.remove("site", "hero");
  CHECK(account.list("site") == "[]");

  account.set_key("anthropic", "sk-ant-made-up-for-this-test");
  CHECK_HAS(account.keys(), R"("provider":"anthropic")");
  account.remove_key("anthropic");
  CHECK(account.keys() == "[]");
  CHECK_HAS(account.usage(), R"("metering":false)");

  const Account stranger{Provider("proxy/default", R"({"apiKey": "not-a-token"})")};
  CHECK(thrown_by([&] { stranger.keys(); }).status() == GARZONE_ERROR_AUTH);
  CHECK(thrown_by([] { Account{Provider::scripted("[]")}; }).status() == GARZONE_ERROR_CONFIG);
}
