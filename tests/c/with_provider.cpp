// Runs a shell command with GARZONE_MODEL set to a provider on loopback, which adds a button to the node PARENT.
// Usage: with_provider PARENT COMMAND
#include "server.hpp"

int main(int count, char **arguments) {
  CHECK(count == 3);
  const std::string parent = arguments[1];
  const Server server([&](const std::string &request) {
    if (request.find("tool_call_id") != std::string::npos) return Server::say("I added a button.");
    const std::string call =
        R"({\"parentId\": \")" + parent + R"(\", \"type\": \"text\", \"props\": {\"text\": \"Buy\"}})";
    const std::string function = R"({"name": "insertNode", "arguments": ")" + call + "\"}";
    return Server::turn(R"({"tool_calls": [{"index": 0, "id": "1", "function": )" + function + "}]}", "tool_calls");
  });
  setenv("GARZONE_MODEL", "compatible/test", 1);
  setenv("GARZONE_BASE_URL", server.url().c_str(), 1);
  unsetenv("GARZONE_API_KEY");
  return std::system(arguments[2]) != 0;
}
