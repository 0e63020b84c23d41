// The C++ blocks of docs/c.md, with what they leave to the reader.
#include <chrono>

#include "check.hpp"

using namespace std::chrono_literals;

namespace {

void reviewing_on_the_ui_thread() {
  const auto port = garzone::Document::parse(PAGE);
  garzone::Agent agent(port, garzone::Provider::scripted(RETITLE_SCRIPT));
  const std::string request = "Retitle";
  const garzone::Conversation conversation;
  const garzone::Cancel cancel;
  const auto on_event = [&](const garzone::Event &) { CHECK_HAS(port.node("title"), "Old"); };
#include "fragment1.inc"
  CHECK_HAS(port.node("title"), "New");
}

// Stands in for a host's HTTP client, and uses no socket.
struct Http {
  uint16_t code;
  std::vector<std::string> pieces;
  size_t read = 0;

  bool ok() const { return code == 200; }
  uint16_t status() const { return code; }
  std::string body() const { return R"({"error": {"message": "No"}})"; }
  std::optional<std::string> read_for(std::chrono::milliseconds) {
    return read < pieces.size() ? std::optional(pieces[read++]) : std::nullopt;
  }
};

uint16_t http_status = 200;

Http my_post(const std::string &request) {
  CHECK_HAS(request, "/v1/messages");
  const auto frame = [](const std::string &json) { return "data: " + json + "\n\n"; };
  return {http_status,
          {frame(R"({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}})"), "",
           frame(R"({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Hi"}})"),
           frame(R"({"type": "message_delta", "delta": {"stop_reason": "end_turn"}})"),
           frame(R"({"type": "message_stop"})")}};
}

void your_own_networking() {
  setenv("ANTHROPIC_API_KEY", "sk-test-secret", 1);
#include "fragment2.inc"
  garzone::Agent agent(garzone::Document::parse(PAGE), provider);
  CHECK(agent.run("Greet").text() == "Hi");
  http_status = 401;
  CHECK(thrown_by([&] { agent.run("Greet"); }).status() == GARZONE_ERROR_AUTH);
}

} // namespace

int main() {
  RUN(reviewing_on_the_ui_thread);
  RUN(your_own_networking);
}
