// garzone.hpp: each call reaches the library, and no exception crosses it.
#include <filesystem>
#include <fstream>
#include <thread>

#include "check.hpp"

using namespace garzone;

namespace {

// No std::exception, so that nothing but the very object can pass for it.
struct Own {
  int number;
};

void the_guard_and_the_composer() {
  const Catalog seed = Catalog::seed();
  CHECK(check_prop("color", "text.primary", seed).value() == "var(--text-primary)");
  CHECK(check_prop("text", std::string(100, 'a'), seed).value() == std::string(100, 'a'));
  CHECK(check_prop("text", "", seed).ok());
  CHECK(check_prop_json("gap", "8", seed).value() == "8px" && check_prop_json("gap", "null", seed).value() == "null");
  const Verdict refused = check_prop("color", "#f00", seed);
  CHECK(!refused.ok() && refused.value().empty());
  CHECK_HAS(refused.question(), "#f00");
  CHECK_HAS(refused.to_json(), R"("status":"needs-clarification","reason":"raw-colour")");
  CHECK_HAS(compose_token_context_message_for_code(seed), "--space-8 (8px)");
  CHECK_HAS(compose_token_context_message(seed), R"({"role":"system","content":")");
  CHECK(thrown_by([&] { check_prop("color", std::string("none\0red", 8), seed); }).status() ==
        GARZONE_ERROR_INVALID_INPUT);
  CHECK_HAS(garzone_version(), std::to_string(GARZONE_VERSION_MAJOR) + "." + std::to_string(GARZONE_VERSION_MINOR));
}

void paths_and_views_are_arguments() {
  const std::filesystem::path sheet = std::filesystem::u8path("tèma.css"), design = std::filesystem::u8path("pàgina.json");
  std::ofstream(sheet) << ":root { --text-ink: #111 }";
  const std::string_view words = "color text-ink page", key = words.substr(0, 5), value = words.substr(6, 8);
  CHECK(check_prop(key, value, Catalog::load({sheet})).value() == "var(--text-ink)");
  CHECK(Catalog::load(std::vector{sheet}).to_json() == Catalog::load({"tèma.css"}).to_json());
  Document document = Document::parse(std::string_view(R"({"id": "page", "type": "frame"})"));
  document.select({words.substr(15)});
  CHECK_HAS(document.info(), R"("selection":["page"])");
  document.save(design);
  CHECK(Document::open(design).to_text() == document.to_text());
  CHECK(std::string(Image::file(design).get().path) == "pàgina.json");
  CHECK(thrown_by([&] { document.node(std::string_view("a\0b", 3)); }).status() == GARZONE_ERROR_INVALID_INPUT);
}

void catalogs() {
  std::ofstream("tokens.css") << ":root { --space-wide: 2rem }";
  CHECK(check_prop("gap", "space-wide", Catalog::load({"tokens.css"}, R"({"rem": 10})")).value() == "20px");
  const Catalog catalog = Catalog::from_sources({{"a.css", ":root { --space-6: 24px }"}});
  CHECK(check_prop("gap", "24px", catalog.with_options(R"({"lengths": "var"})")).value() == "var(--space-6)");
  CHECK(check_prop("gap", "space-6", Catalog::from_json(catalog.to_json())).value() == "24px");
  CHECK(thrown_by([] { Catalog::load({"missing.json"}); }).status() == GARZONE_ERROR_IO);
  std::filesystem::create_directories("project/below");
  std::ofstream("project/garzone.toml") << "tokens = '../tokens.css'\nrem = 12";
  for (const char *path : {"project/garzone.toml", "project/below"})
    CHECK(check_prop("gap", "space-wide", Catalog::from_config(path)).value() == "24px");
}

void documents_and_sessions() {
  Document document = Document::parse(PAGE);
  CHECK_HAS(check_port(document), R"("ok":true,"restored":true)");
  document = Document::parse(PAGE);
  document.select({"title"});
  Session session(document, R"({"within": ["title"], "instructions": "Be brief."})");
  CHECK_HAS(session.system_message(), "Be brief.");
  CHECK_HAS(session.call("insertNode", R"({"parentId": "page", "type": "text"})"), "outside");
  CHECK_HAS(session.check("setProp", RETITLE), R"("status":"ok")");
  CHECK(session.edits() == "[]");
  CHECK_HAS(session.call("setProp", RETITLE), R"("status":"ok")");
  CHECK_HAS(session.edits(), "New");
  CHECK(session.catalog().to_json() == document.catalog().to_json());
  CHECK_HAS(document.node("title"), "Old");
  const Document before = document.copy();
  session.commit("Retitle");
  CHECK_HAS(before.node("title"), "Old");
  CHECK_HAS(document.info(), R"("undo":"Retitle")");
  document.save("saved.json");
  CHECK_HAS(Document::open("saved.json").tree("title"), "New");
  CHECK(document.undo() == "Retitle" && !document.undo() && document.to_text() == PAGE && document.redo());
  CHECK(document.node("ghost") == "null");
  std::ofstream("saved.json") << PAGE;
  CHECK(thrown_by([&] { document.save(); }).status() == GARZONE_ERROR_CONFLICT);
}

void threads_share_one_document_and_lose_no_update() {
  Document document = Document::parse(R"({"id": "count", "type": "text", "props": {"text": "0"}})");
  const auto count = [&] {
    for (int added = 0; added < 250;) {
      Session session(document);
      const auto write = [&](const std::string &text) {
        session.call("setProp", R"({"nodeIds": ["count"], "props": {"text": ")" + text + "\"}}");
      };
      // The first edit's `was` is what the session has read, and the only number in it.
      write("unknown");
      const std::string edits = session.edits();
      write(std::to_string(std::stoi(edits.substr(edits.find_first_of("0123456789"))) + 1));
      try {
        session.commit("Count");
        added++;
      } catch (const Error &error) {
        CHECK(error.status() == GARZONE_ERROR_CONFLICT);
      }
    }
  };
  std::thread threads[]{std::thread(count), std::thread(count), std::thread(count), std::thread(count)};
  for (std::thread &thread : threads) thread.join();
  CHECK_HAS(document.node("count"), R"("text":"1000")");
}

void lint() {
  const Catalog seed = Catalog::seed();
  const char *css = "a { color: #1c1b22 }";
  size_t fixed = 0;
  CHECK_HAS(lint_css(css, seed), "raw-colour");
  CHECK_HAS(lint_source("QLabel { color: hsv(0, 255, 255) }", "dark.qss", seed), "raw-colour");
  CHECK(fix_css(css, seed, &fixed) == "a { color: var(--text-primary) }" && fixed == 1);
  const char *unsafe_fixes = R"({"unsafeFixes": true})", *backdrop = "::backdrop { color: #1c1b22 }";
  CHECK(fix_css(backdrop, seed) == backdrop);
  CHECK_HAS(fix_css(backdrop, seed, nullptr, unsafe_fixes), "var(--text-primary)");
  std::ofstream("sheet.css") << css;
  CHECK_HAS(lint_paths({"sheet.css"}, seed, R"({"fix": true})"), R"("withheld":{"undefined":1})");
  CHECK_HAS(lint_paths({"sheet.css"}, seed, R"({"unsafeFixes": true, "diff": true})"), "+a { color: var(");
  CHECK_HAS(lint_paths({"sheet.css"}, seed, R"({"readConfig": true})"), R"("findings")");
  CHECK_HAS(lint_paths({"sheet.css"}, seed, R"({"format": "github"})"), "file=sheet.css");
  const Cancel cancel;
  cancel.request();
  CHECK(thrown_by([&] { lint_paths({"sheet.css"}, seed, {}, cancel); }).status() == GARZONE_ERROR_CANCELLED);

  Document document = Document::parse(R"({"id": "title", "type": "text", "props": {"color": "#1c1b22"}})");
  document.set_tokens(seed);
  CHECK_HAS(lint_document(document), "raw-colour");
  CHECK(fix_document(document) == 1 && lint_document(document) == "[]");
  CHECK(fix_document(document, unsafe_fixes) == 0);
}

void pictures() {
  const Document document = Document::parse(
      R"({"id": "word", "type": "text", "props": {"text": "Hi", "fontFamily": "No Such Face", "width": 30, "height": 20}})");
  CHECK_HAS(document.bounds("word"), R"("width":30)");
  Document other = document.copy();
  other.set_fonts({"."});
  CHECK(other.bounds("word") == document.bounds("word"));
  const Picture picture = document.render({}, R"({"scale": 2})");
  CHECK(picture.png().substr(1, 3) == "PNG" && picture.png().find("IEND") == picture.png().size() - 8);
  CHECK_HAS(picture.info(), R"("width":60)");
  CHECK_HAS(picture.info(), R"("kind":"font")");
}

void previews() {
  Document document = Document::parse(PAGE);
  CHECK(document.resolve("title") == "title");
  const Provider provider = Provider::scripted(RETITLE_SCRIPT);
  CHECK(provider.info() == R"({"model":null,"quality":"unmeasured"})");
  const Response response = Agent(document, provider).run("Retitle", {R"({"commit": false})", {}, {}, {}});
  CHECK(preview(document).find(">New<") == std::string::npos);
  CHECK_HAS(preview(document), ">Old<");
  CHECK_HAS(preview_layers(document, {"title"}), ">Old<");
  CHECK_HAS(preview(document, response), ">New<");
}

void a_driver_on_its_own_http_stack_uses_the_wire_formats() {
  const char *const hello = R"([{"role": "user", "content": "Hello"}])";
  uint16_t http_status = 200;
  const Provider provider = Provider::from_driver([&](std::string_view request, const Stream &stream) {
    Exchange exchange("groq/any", R"({"apiKey": "sk-test-secret"})", std::string(request));
    for (const char *part : {R"("authorization":"Bearer sk-test-secret")", "/chat/completions", R"(\"Hello\")"})
      CHECK_HAS(exchange.request(), part);
    if (http_status != 200) exchange.fail(stream, http_status, R"({"error": {"message": "Not for sk-test-secret"}})");
    const std::string body = R"(data: {"choices": [{"delta": {"content": "Caffè"}, "finish_reason": "stop"}]})";
    for (const char byte : body) exchange.feed(stream, {&byte, 1});
    exchange.finish(stream);
    return std::string();
  });
  std::string heard;
  CHECK_HAS(provider.turn(hello, {}, [&](const Event &event) { heard += event.text(); }), R"("content":"Caffè")");
  CHECK(heard == "Caffè");
  http_status = 401;
  const Error error = thrown_by([&] { provider.turn(hello); });
  CHECK(error.status() == GARZONE_ERROR_AUTH && strstr(error.what(), "Not for") && !strstr(error.what(), "secret"));
}

struct ThrowingPort : Port {
  std::string place;
  int commits = 0;

  void enter(const char *callback) const {
    if (place == callback) throw Own{7};
  }
  std::string get_selection() override { return enter("get_selection"), R"({"root": "title"})"; }
  std::string read_nodes(std::string_view ids) override {
    enter("read_nodes");
    std::string records;
    for (size_t at = ids.find('"'); at != ids.npos; at = ids.find('"', ids.find('"', at + 1) + 1))
      records += ids.substr(at, 7) == R"("title")" ? R"(,{"id": "title", "type": "frame"})" : ",null";
    return "[" + records.substr(1) + "]";
  }
  void commit(std::string_view) override { enter("commit"), commits++; }
  std::optional<Catalog> list_tokens() override { return enter("list_tokens"), Catalog::seed(); }
  std::string check_edit(std::string_view) override { return enter("check_edit"), ""; }
  std::string new_id() override { return enter("new_id"), ""; }
  std::string describe() override { return enter("describe"), ""; }
};

const char *const insert_script =
    R"([{"calls": [{"name": "insertNode", "arguments": {"parentId": "title", "type": "text"}}]}, {"text": "Done."}])";

void an_exception_in_any_callback_comes_out_as_itself() {
  for (const char *place : {"get_selection", "read_nodes", "commit", "list_tokens", "check_edit", "new_id", "describe",
                            "tool-call", "edit", "text-delta"}) {
    ThrowingPort port;
    port.place = place;
    Agent agent(port, Provider::scripted(insert_script));
    RunOptions options;
    options.on_event = [&](const Event &event) { port.enter(std::string(event.type()).c_str()); };
    CHECK(thrown_by<Own>([&] { agent.run("Add", options); }).number == 7 && port.commits == 0);

    port.place.clear();
    agent.set_provider(Provider::scripted(insert_script));
    CHECK(agent.run("Add", options).outcome() == Outcome::committed);
  }
}

void a_forwarding_port_is_answered_on_another_thread_and_throws_on_its_own() {
  struct : ThrowingPort {
    std::thread::id asked_on;
    std::string describe() override { return asked_on = std::this_thread::get_id(), ""; }
  } port;
  ForwardingPort forwarding(port, [](const std::function<void()> &call) { std::thread(call).join(); });
  const auto run = [](Port &port) { return Agent(port, Provider::scripted(insert_script)).run("Add"); };
  for (const char *place : {"get_selection", "read_nodes", "commit", "list_tokens", "check_edit", "new_id"}) {
    port.place = place;
    CHECK(thrown_by<Own>([&] { run(forwarding); }).number == 7);
  }
  port.place.clear();
  CHECK(run(forwarding).outcome() == Outcome::committed && port.commits == 1);
  CHECK(port.asked_on != std::thread::id() && port.asked_on != std::this_thread::get_id());

  ForwardingPort dropping(port, [](const std::function<void()> &) {});
  CHECK(thrown_by([&] { dropping.commit("{}"); }).status() == GARZONE_ERROR_PORT);
}

void an_exception_after_the_commit_says_so() {
  ThrowingPort port;
  RunOptions options;
  options.on_event = [](const Event &event) {
    if (event.type() == "done") throw Own{8};
  };
  try {
    Agent(port, Provider::scripted(insert_script)).run("Add", options);
    CHECK(!"an exception");
  } catch (const Error &error) {
    CHECK(error.committed() && port.commits == 1);
    // Without RTTI, std::rethrow_if_nested does nothing.
    try {
      throw;
    } catch (const std::nested_exception &outer) {
      CHECK(thrown_by<Own>([&] { outer.rethrow_nested(); }).number == 8);
    }
  }
}

const char *const says_hello = R"({"message": {"role": "assistant", "content": "Hello"}, "finish": "stop"})";

void a_drivers_exception_comes_out_of_the_turn_that_relays_a_question() {
  const Provider refused = Provider::scripted(
      R"([{"calls": [{"name": "setProp", "arguments": {"nodeIds": ["title"], "props": {"color": "red"}}}]}])");
  const std::string first = refused.turn(R"([{"role": "user", "content": "Red"}])");
  const RunOptions options{{}, Conversation(), {}, {}};
  const auto run = [&](auto exception) {
    const Driver driver = [&](std::string_view request, const Stream &) {
      return request.find("toolCallId") == request.npos ? first : throw exception;
    };
    return Agent(Document::parse(PAGE), Provider::from_driver(driver)).run("Red", options);
  };
  CHECK(thrown_by<Own>([&] { run(Own{3}); }).number == 3);
  CHECK(options.conversation->to_json() == Conversation().to_json());
  CHECK(run(Error(GARZONE_ERROR_NETWORK, "gone")).outcome() == Outcome::asked);
}

void an_error_that_the_loop_got_over_hides_no_later_exception() {
  Agent agent(Document::parse(PAGE), Provider::from_driver([](std::string_view request, const Stream &) {
                const bool has_first = request.find("Ask first") != request.npos;
                if (request.find("Ask second") == request.npos) return std::string(says_hello);
                if (has_first) throw Error(GARZONE_ERROR_CONTEXT_LENGTH, "too long");
                throw Own{4};
              }));
  const RunOptions options{{}, Conversation(), {}, {}};
  agent.run("Ask first", options);
  CHECK(thrown_by<Own>([&] { agent.run("Ask second", options); }).number == 4);
}

void a_driver_streams_throws_and_is_cancelled() {
  const Document document = Document::parse(PAGE);
  const auto alive = std::make_shared<int>();
  const Cancel cancel;
  {
    Agent agent(document, Provider::from_driver([alive, cancel](std::string_view request, const Stream &stream) {
                  if (request.find("Throw it") != request.npos) throw Own{9};
                  if (request.find("Stall it") != request.npos) cancel.request();
                  stream({});
                  stream("Hello");
                  return std::string(says_hello);
                }));
    Conversation conversation;
    CHECK(agent.run("Greet", {{}, conversation, {}, {}}).text() == "Hello");
    CHECK_HAS(Conversation(conversation.to_json()).to_json(), "Greet");
    CHECK(thrown_by<Own>([&] { agent.run("Throw it"); }).number == 9);
    CHECK(thrown_by([&] { agent.run("Stall it", {{}, {}, cancel, {}}); }).status() == GARZONE_ERROR_CANCELLED);

    int heard = 0;
    const uint64_t subscription = agent.subscribe_config([&heard, alive](std::string_view) { throw Own{++heard}; });
    CHECK(thrown_by<Own>([&] { agent.set_port(document); }).number == 1);
    agent.unsubscribe_config(subscription);
    agent.set_port(document);
    CHECK(heard == 1 && alive.use_count() == 2);
  }
  CHECK(alive.use_count() == 1);
}

const std::string GIF("GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;", 35);

void images_go_with_a_request() {
  std::ofstream("dot.gif", std::ios::binary) << GIF;
  std::string asked;
  const Driver driver = [&](std::string_view request, const Stream &) {
    asked = request;
    return R"({"message": {"role": "assistant", "content": "Seen."}, "finish": "stop"})";
  };
  Agent agent(Document::parse(PAGE), Provider::from_driver(driver, true));
  RunOptions options;
  options.images = {Image::file("dot.gif"), Image::bytes(GIF)};
  CHECK(agent.run("Like this", options).text() == "Seen.");
  CHECK_HAS(asked, R"("images":[{"mediaType":"image/)");
  CHECK_HAS(asked, R"("},{"mediaType":"image/)");

  agent.set_provider(Provider::from_driver(driver));
  CHECK_HAS(thrown_by([&] { agent.run("Like this", options); }).what(), "takes none");
  options.images.push_back(Image::bytes("no image at all"));
  CHECK_HAS(thrown_by([&] { agent.run("Like this", options); }).what(), "images[2]: it is not a PNG");
}

void a_host_draws_its_own_pictures() {
  struct Drawing : Port {
    std::string drawn;
    std::string get_selection() override { return R"({"root": "page"})"; }
    std::string read_nodes(std::string_view) override { return R"([{"id": "page", "type": "frame"}])"; }
    void commit(std::string_view) override {}
    bool can_render() const noexcept override { return true; }
    std::string render(std::string_view change_json, std::string_view id) override {
      drawn.assign(id).append(change_json);
      return GIF;
    }
  } host;
  Session session(host);
  session.call("setProp", R"({"nodeIds": ["page"], "props": {"name": "Home"}})");
  CHECK_HAS(session.call("readSubtree", R"({"picture": true})"), R"("images":[{"mediaType":"image/)");
  CHECK_HAS(host.drawn, R"(page{"label":"","edits":[{"op":"set")");
}

void tokens_are_extracted_as_one_step() {
  Document page = Document::parse(R"({"id": "page", "type": "frame", "props": {"gap": 6}, "children": [
    {"id": "row", "type": "frame", "props": {"gap": "6px"}}]})");
  const std::string before = page.to_text();
  CHECK_HAS(page.extract_tokens(), R"("reused":[],"twins":[],"bound":2,"left":0})");
  CHECK_HAS(page.to_text(), R"x("gap": "var(--space-6)")x");
  page.undo();
  CHECK(page.to_text() == before);
}

void problems_come_from_a_document_or_a_hosts_bounds() {
  Document note = Document::parse(R"({"id": "note", "type": "text", "props": {"text": "Pale", "color": "#ddd"}})");
  CHECK_HAS(note.problems(), R"({"kind":"contrast","nodeId":"note","board":"note","message":)");

  struct Measuring : Port {
    std::string get_selection() override { return R"({"root": "page"})"; }
    std::string read_nodes(std::string_view) override {
      return R"([{"id": "page", "type": "text", "props": {"text": "Hi"}}])";
    }
    void commit(std::string_view) override {}
    std::string measure(std::string_view change_json, std::string_view ids_json) override {
      if (ids_json == "[]") return "[]";
      const std::string width = change_json.find("width") == change_json.npos ? "20" : "0";
      return R"([{"x": 0, "y": 0, "height": 17, "width": )" + width + "}]";
    }
  } host;
  const char *narrow = R"({"nodeIds": ["page"], "props": {"width": 0}})";
  Session session(host), unchecked(host, R"({"checks": false})");
  CHECK_HAS(session.call("setProp", narrow), "Its width is 0");
  CHECK_HAS(session.problems(), R"("kind":"collapsed")");
  CHECK_HAS(unchecked.call("setProp", narrow), R"("content":"Done.")");
}

} // namespace

int main() {
  // The tests name their files relative to the working directory.
  std::string folder = (std::filesystem::temp_directory_path() / "garzone-XXXXXX").string();
  CHECK(mkdtemp(folder.data()) != nullptr);
  std::filesystem::current_path(folder);

  RUN(the_guard_and_the_composer);
  RUN(paths_and_views_are_arguments);
  RUN(catalogs);
  RUN(documents_and_sessions);
  RUN(threads_share_one_document_and_lose_no_update);
  RUN(images_go_with_a_request);
  RUN(a_host_draws_its_own_pictures);
  RUN(tokens_are_extracted_as_one_step);
  RUN(problems_come_from_a_document_or_a_hosts_bounds);
  RUN(lint);
  RUN(pictures);
  RUN(previews);
  RUN(a_driver_on_its_own_http_stack_uses_the_wire_formats);
  RUN(an_exception_in_any_callback_comes_out_as_itself);
  RUN(a_forwarding_port_is_answered_on_another_thread_and_throws_on_its_own);
  RUN(an_exception_after_the_commit_says_so);
  RUN(a_drivers_exception_comes_out_of_the_turn_that_relays_a_question);
  RUN(an_error_that_the_loop_got_over_hides_no_later_exception);
  RUN(a_driver_streams_throws_and_is_cancelled);
  std::filesystem::remove_all(folder);
}
