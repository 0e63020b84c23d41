// Runs tests/scenarios through the C ABI: once on a document as the port, and once through callbacks.
// Usage: scenarios FOLDER
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "check.hpp"

using nlohmann::json;
namespace fs = std::filesystem;

namespace {

std::string current;

#define EXPECT(holds, seen) check(holds, #holds, (current + ": " + json(seen).dump()).c_str(), __FILE__, __LINE__)

struct CallbackPort : garzone::Port {
  garzone::Document document;
  std::optional<garzone::Catalog> tokens;

  explicit CallbackPort(garzone::Document shared) : document(std::move(shared)) {}

  std::string get_selection() override {
    const json info = json::parse(document.info());
    return json{{"root", info["root"]}, {"ids", info["selection"]}}.dump();
  }
  std::string read_nodes(std::string_view ids) override {
    json records = json::array();
    for (const json &id : json::parse(ids)) records.push_back(json::parse(document.node(id.get<std::string>())));
    return records.dump();
  }
  std::optional<garzone::Catalog> list_tokens() override { return has_own_tokens() ? document.catalog() : tokens; }
  std::string describe() override {
    return json{{"tokenEdits", has_own_tokens()}, {"themes", json::parse(document.info())["themes"]}}.dump();
  }
  bool has_own_tokens() { return !tokens && json::parse(document.info())["format"] == "pen"; }
  void commit(std::string_view change) override { document.commit(std::string(change)); }
};

bool matches(const json &seen, const json &pattern) {
  if (!pattern.is_structured()) return seen == pattern;
  if (seen.type() != pattern.type() || (pattern.is_array() && seen.size() != pattern.size())) return false;
  for (const auto &item : pattern.items()) {
    if (pattern.is_array() ? !matches(seen[std::stoul(item.key())], item.value())
                           : !matches(seen.value(item.key(), json()), item.value()))
      return false;
  }
  return true;
}

struct Seen {
  std::string text_before;
  json response, error, events = json::array(), requests;
};

void check_model_saw(const json &requests, const json &saw) {
  const json &messages = requests.at(saw["turn"].get<size_t>());
  const long at = saw["message"];
  const std::string content = messages.at(static_cast<size_t>(at < 0 ? at + long(messages.size()) : at))["content"];
  for (const json &part : saw.value("has", json::array()))
    EXPECT(content.find(part.get<std::string>()) != content.npos, json({part, content}));
  for (const json &part : saw.value("lacks", json::array()))
    EXPECT(content.find(part.get<std::string>()) == content.npos, json({part, content}));
}

void check_expectation(const std::string &key, const json &expected, const Seen &seen, garzone::Document &document) {
  if (key == "response") {
    EXPECT(matches(seen.response, expected), seen.response);
  } else if (key == "commits") {
    EXPECT((document.to_text() != seen.text_before) == (expected == 1), document.to_text());
    if (expected == 1) EXPECT(document.undo() && document.to_text() == seen.text_before && document.redo(), key);
  } else if (key == "events") {
    EXPECT(seen.events == expected, seen.events);
  } else if (key == "firstCandidate") {
    EXPECT(seen.response.at("clarifications").at(0).at("candidates").at(0) == expected, seen.response);
  } else if (key == "nodes") {
    for (const auto &node : expected.items())
      EXPECT(matches(json::parse(document.tree(node.key())), node.value()), document.tree(node.key()));
  } else if (key == "modelSaw") {
    for (const json &saw : expected) check_model_saw(seen.requests, saw);
  } else {
    EXPECT(key == "error", key);
  }
}

void run(const fs::path &file, bool uses_callbacks) {
  const json scenario = json::parse(std::ifstream(file));
  const auto fixture = [&](const json &name) {
    return (file.parent_path() / "fixtures" / name.get<std::string>()).string();
  };
  CallbackPort port(garzone::Document::open(fixture(scenario["document"])));
  garzone::Document &document = port.document;
  document.select(scenario.value("select", std::vector<std::string>()));
  // Through JSON, as a host with tokens of its own gives them.
  if (!json::parse(document.info())["themes"].empty())
    port.tokens = garzone::Catalog::from_json(document.catalog().to_json());
  garzone::Agent agent(uses_callbacks ? garzone::PortRef(port) : garzone::PortRef(document));
  const garzone::Conversation conversation;

  for (const json &step : scenario["responses"]) {
    if (step.contains("tokens"))
      document.set_tokens(*(port.tokens = garzone::Catalog::load({fixture(step["tokens"])})));
    const auto provider = garzone::Provider::scripted(step["turns"].dump());
    agent.set_provider(provider);
    Seen seen;
    seen.text_before = document.to_text();
    const garzone::Cancel cancel;
    const auto listener = [&](const garzone::Event &event) {
      const json type = json::parse(event.json())["type"];
      if (type != "text-delta" || seen.events.empty() || seen.events.back() != type) seen.events.push_back(type);
      if (step.value("cancelOn", "") == event.type()) cancel.request();
    };
    try {
      const garzone::RunOptions options{step.value("options", json::object()).dump(), conversation, cancel, listener};
      garzone::Response response = agent.run(step["request"].get<std::string>(), options);
      if (step.contains("meanwhile")) {
        document.commit(step["meanwhile"].dump());
        seen.text_before = document.to_text();
      }
      if (step.value("apply", false)) agent.apply(response);
      seen.response = json::parse(response.to_json());
    } catch (const garzone::Error &error) {
      seen.error = error.kind();
      current += std::string(", which said ") + error.what();
    }
    seen.requests = json::parse(provider.requests());
    EXPECT(seen.error == step["expect"].value("error", json()), seen.error);
    for (const auto &item : step["expect"].items()) check_expectation(item.key(), item.value(), seen, document);
  }
}

struct ScenarioPort : garzone::Port {
  json scenario, edits, asked = json::array();

  std::string get_selection() override { return R"({"root": "page"})"; }
  std::string describe() override { return scenario["describe"].dump(); }
  std::string read_nodes(std::string_view ids) override {
    json by_id, records = json::array();
    for (const json &node : scenario["nodes"]) by_id[node["id"].get<std::string>()] = node;
    for (const json &id : json::parse(ids)) records.push_back(by_id[id.get<std::string>()]);
    return records.dump();
  }
  std::string check_edits(std::string_view all) override {
    json vetoes = json::array();
    for (const json &edit : json::parse(all)) vetoes.push_back(scenario["locked"][edit["id"].get<std::string>()]);
    asked.push_back(vetoes.size());
    return vetoes.dump();
  }
  void commit(std::string_view change) override { edits = json::parse(change)["edits"]; }
};

void run_on_own_port(const fs::path &file) {
  ScenarioPort port;
  port.scenario = json::parse(std::ifstream(file));
  const auto provider = garzone::Provider::scripted(port.scenario["turns"].dump());
  json tokens = json::array();
  garzone::RunOptions options;
  options.on_event = [&](const garzone::Event &event) {
    if (event.type() != "edit") return;
    const json fields = json::parse(event.json());
    for (const json &token : fields["tokens"]) tokens.push_back(token["id"]);
  };
  garzone::Agent(port, provider).run("Do it", options);
  const json expected = port.scenario["expect"], messages = json::parse(provider.requests()).back();
  EXPECT(matches(port.edits, expected["edits"]), port.edits);
  EXPECT(port.asked == expected["asked"], port.asked);
  EXPECT(tokens == expected["eventTokens"], tokens);
  std::string shown;
  for (const json &message : messages) shown += message["content"].get<std::string>();
  for (const json &text : expected["modelSaw"]) EXPECT(shown.find(text.get<std::string>()) != shown.npos, text);
}

} // namespace

int main(int count, char **arguments) {
  CHECK(count == 2);
  int passed = 0;
  for (const fs::path &file : fs::directory_iterator(arguments[1])) {
    if (file.extension() != ".json") continue;
    for (const bool uses_callbacks : {false, true}) {
      current = file.filename().string() + (uses_callbacks ? " through callbacks" : "");
      run(file, uses_callbacks);
    }
    passed++;
  }
  CHECK(passed > 0);
  for (const fs::path &file : fs::directory_iterator(fs::path(arguments[1]) / "ports")) {
    current = file.filename().string();
    run_on_own_port(file);
  }
  std::printf("ok %d scenarios, each on a document and through callbacks\n", passed);
}
