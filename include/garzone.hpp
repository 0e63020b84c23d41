// Garzone for C++17: owning wrappers around garzone.h, whose comments give the JSON and the rules for threads.
//
// Failures are thrown as garzone::Error. An exception from a callback never crosses the ABI: it fails the call,
// which then throws that same exception. Copies of a handle share it. An empty `options` means the defaults.
// It needs exceptions, but no RTTI.

#ifndef GARZONE_HPP
#define GARZONE_HPP

#include <garzone.h>

#include <exception>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace garzone {

class Error : public std::runtime_error {
public:
  Error(garzone_status status, const std::string &message, bool committed = false,
        std::string usage = R"({"input":0,"cached":0,"output":0})")
      : std::runtime_error(message), status_(status), committed_(committed), usage_(std::move(usage)) {}

  garzone_status status() const noexcept { return status_; }
  const char *kind() const noexcept { return garzone_status_name(status_); }
  // Whether the document was changed all the same. The listener's exception is then nested in this one.
  bool committed() const noexcept { return committed_; }
  // {"input", "cached", "output"}: the model tokens that were used before the failure.
  const std::string &usage() const noexcept { return usage_; }

private:
  garzone_status status_;
  bool committed_;
  std::string usage_;
};

namespace detail {
inline std::string utf8(const std::filesystem::path &path) {
  const auto text = path.u8string(); // From C++20 on, it is no std::string.
  return {text.begin(), text.end()};
}
} // namespace detail

// A string argument: a C string or a std::string, which it borrows, or a view or a path, which it copies as UTF-8.
// One that holds a NUL is refused, since C would cut it short.
class Text {
public:
  Text(const char *text = nullptr) noexcept : borrowed_(text) {}
  Text(const std::string &text) : borrowed_(text.c_str()) { refuse_nul(text); }
  Text(std::string_view text) : owned_(text) { refuse_nul(text); }
  Text(const std::filesystem::path &path) : Text(std::string_view(detail::utf8(path))) {}
  operator const char *() const noexcept { return owned_ ? owned_->c_str() : borrowed_; }
  const char *or_null() const noexcept {
    const char *text = *this;
    return text && *text ? text : nullptr;
  }

private:
  static void refuse_nul(std::string_view text) {
    if (text.find('\0') != text.npos) throw Error(GARZONE_ERROR_INVALID_INPUT, "a string holds a NUL");
  }
  const char *borrowed_ = nullptr;
  std::optional<std::string> owned_;
};

// A list argument: a braced list or a container of strings, views or paths.
class Texts {
public:
  struct Item {
    Item(std::string_view view) : text(view) {}
    Item(const std::filesystem::path &path) : text(detail::utf8(path)) {}
    template <class T, class = std::enable_if_t<std::is_convertible_v<const T &, std::string>>>
    Item(const T &value) : text([&]() -> std::string { return value; }()) {}
    std::string text;
  };

  Texts() = default;
  Texts(std::initializer_list<Item> items) : items_(items) {}
  template <class Container, class = std::enable_if_t<std::is_class_v<typename Container::value_type> ||
                                                      std::is_pointer_v<typename Container::value_type>>>
  Texts(const Container &items) : items_(items.begin(), items.end()) {}
  std::vector<const char *> pointers() const {
    std::vector<const char *> pointers;
    for (const Item &item : items_) pointers.push_back(Text(item.text));
    return pointers;
  }
  size_t size() const noexcept { return items_.size(); }

private:
  std::vector<Item> items_;
};

namespace detail {

struct Thrown {
  std::exception_ptr exception;
  garzone_status status = GARZONE_OK;
  // A driver's Error counts as a provider's, which the loop may get over.
  bool is_survivable = false;
};

// Callbacks run on the thread of their call, so this is how an exception gets around the C frames.
inline thread_local Thrown thrown;

// Unwinds a driver whose reply already holds the real failure.
struct Stopped {
  garzone_status status;
};

inline void pass(garzone_status status) {
  if (status != GARZONE_OK) throw Stopped{status};
}

#ifdef GARZONE_HAS_ENGINE
// Runs a callback's body. An exception is kept in `thrown`, and becomes the status to return.
template <class Body> garzone_status shield(garzone_reply *reply, Body &&body) noexcept {
  try {
    return body();
  } catch (const Stopped &stopped) {
    return stopped.status;
  } catch (...) {
    garzone_status status = garzone_reply_fail(reply, "it threw an exception");
    // Only a driver's reply fails with this status.
    const bool is_driver = status == GARZONE_ERROR_PROVIDER;
    bool is_error = false;
    try {
      throw;
    } catch (const Error &error) {
      garzone_reply_fail(reply, error.what());
      is_error = true;
      if (error.status()) status = error.status();
    } catch (const std::exception &exception) {
      garzone_reply_fail(reply, exception.what());
    } catch (...) {
    }
    // Any other exception is the host's own failure, which no turn gets over.
    if (is_driver && !is_error) status = GARZONE_ERROR_PORT;
    // The first exception is the cause, unless the loop got over it.
    if (!thrown.exception || thrown.is_survivable) thrown = {std::current_exception(), status, is_driver && is_error};
    return status;
  }
}

// For a callback that has no answer to give.
template <class Body> garzone_status shield_void(garzone_reply *reply, Body &&body) noexcept {
  return shield(reply, [&] {
    body();
    return GARZONE_OK;
  });
}

inline garzone_status answer(garzone_reply *reply, const std::string &json) {
  return json.empty() ? GARZONE_OK : garzone_reply_set(reply, json.data(), json.size());
}
#endif

// Throws if it fails. If it does not, it gives any exception of a callback that it went on after.
template <class Function, class... Arguments> std::exception_ptr call(Function function, Arguments... arguments) {
  Thrown outer = std::exchange(thrown, {});
  garzone_error *raw = nullptr;
  const garzone_status status = function(arguments..., &raw);
  const Thrown inner = std::exchange(thrown, std::move(outer));
  if (status == GARZONE_OK) return inner.is_survivable ? nullptr : inner.exception;
  const std::unique_ptr<garzone_error, void (*)(garzone_error *)> owner(raw, garzone_error_free);
  const Error error(status, garzone_error_message(raw), garzone_error_committed(raw), garzone_error_usage(raw));
  if (!inner.exception || inner.status != status) throw error;
  try {
    std::rethrow_exception(inner.exception);
  } catch (...) {
    if (error.committed()) std::throw_with_nested(error);
    throw;
  }
}

inline void rethrow_any(const std::exception_ptr &exception) {
  if (exception) std::rethrow_exception(exception);
}

template <class T, class Function, class... Arguments> T *make(Function function, Arguments... arguments) {
  T *made = nullptr;
  call(function, arguments..., &made);
  return made;
}

inline std::optional<std::string> copy(const char *text) {
  return text ? std::optional<std::string>(text) : std::nullopt;
}

template <class... Arguments> std::optional<std::string> optional_text(Arguments... arguments) {
  return copy(std::unique_ptr<char, void (*)(char *)>(make<char>(arguments...), garzone_string_free).get());
}

template <class... Arguments> std::string text(Arguments... arguments) { return *optional_text(arguments...); }

template <class T, void (*Free)(T *)> class Handle {
public:
  // Takes ownership.
  explicit Handle(T *raw) : raw_(raw, Free) {}
  T *get() const noexcept { return raw_.get(); }

private:
  std::shared_ptr<T> raw_;
};

} // namespace detail

class Catalog : public detail::Handle<garzone_catalog, garzone_catalog_free> {
public:
  using Handle::Handle;
  static Catalog seed() { return from(garzone_catalog_seed); }
  static Catalog from_json(Text json) { return from(garzone_catalog_from_json, json); }
  static Catalog load(const Texts &paths, Text options = {}) {
    return from(garzone_catalog_load, paths.pointers().data(), paths.size(), options.or_null());
  }
#ifdef GARZONE_HAS_FILES
  // `path` is a garzone.toml, or a folder at or below one.
  static Catalog from_config(Text path = ".") { return from(garzone_catalog_from_config, path); }
#endif
  // Each source is a file's name and its text.
  static Catalog from_sources(const std::vector<std::pair<std::string, std::string>> &sources, Text options = {}) {
    std::vector<const char *> names, contents;
    for (const auto &[name, content] : sources) {
      names.push_back(Text(name));
      contents.push_back(Text(content));
    }
    return from(garzone_catalog_from_sources, names.data(), contents.data(), names.size(), options.or_null());
  }
  Catalog with_options(Text options) const { return from(garzone_catalog_with_options, get(), options.or_null()); }
  std::string to_json() const { return detail::text(garzone_catalog_to_json, get()); }

private:
  template <class... Arguments> static Catalog from(Arguments... arguments) {
    return Catalog(detail::make<garzone_catalog>(arguments...));
  }
};

class Verdict : public detail::Handle<garzone_verdict, garzone_verdict_free> {
public:
  using Handle::Handle;
  bool ok() const noexcept { return garzone_verdict_value(get()) != nullptr; }
  // Empty if it was refused.
  std::string value() const { return detail::copy(garzone_verdict_value(get())).value_or(""); }
  // Empty if it passed.
  std::string question() const { return detail::copy(garzone_verdict_question(get())).value_or(""); }
  std::string to_json() const { return detail::text(garzone_verdict_to_json, get()); }
};

inline Verdict check_prop(Text key, Text value, const Catalog &catalog) {
  return Verdict(detail::make<garzone_verdict>(garzone_check_prop, key, value, catalog.get()));
}
inline Verdict check_prop_json(Text key, Text value_json, const Catalog &catalog) {
  return Verdict(detail::make<garzone_verdict>(garzone_check_prop_json, key, value_json, catalog.get()));
}
inline std::string compose_token_context_message(const Catalog &catalog) {
  return detail::text(garzone_compose_token_context_message, catalog.get());
}
inline std::string compose_token_context_message_for_code(const Catalog &catalog) {
  return detail::text(garzone_compose_token_context_message_for_code, catalog.get());
}

#ifdef GARZONE_HAS_ENGINE
class Cancel : public detail::Handle<garzone_cancel, garzone_cancel_free> {
public:
  Cancel() : Handle(garzone_cancel_new()) {}
  void request() const noexcept { garzone_cancel_request(get()); }
  bool is_requested() const noexcept { return garzone_cancel_is_requested(get()); }
};

#ifdef GARZONE_HAS_FILES
class Picture : public detail::Handle<garzone_picture, garzone_picture_free> {
public:
  using Handle::Handle;
  // The bytes of a PNG file.
  std::string png() const {
    return {reinterpret_cast<const char *>(garzone_picture_png(get())), garzone_picture_size(get())};
  }
  std::string info() const { return garzone_picture_info(get()); }
};

class Document : public detail::Handle<garzone_document, garzone_document_free> {
public:
  using Handle::Handle;
  static Document open(Text path) { return Document(detail::make<garzone_document>(garzone_document_open, path)); }
  static Document parse(Text text) { return Document(detail::make<garzone_document>(garzone_document_parse, text)); }
  Document copy() const { return Document(detail::make<garzone_document>(garzone_document_copy, get())); }
  void select(const Texts &ids) {
    detail::call(garzone_document_select, get(), ids.pointers().data(), ids.size());
  }
  std::string resolve(Text id_or_name) const { return detail::text(garzone_document_resolve, get(), id_or_name); }
  void set_tokens(const Catalog &catalog) { detail::call(garzone_document_set_tokens, get(), catalog.get()); }
  void set_options(Text options) { detail::call(garzone_document_set_options, get(), options.or_null()); }
  void set_fonts(const Texts &paths) {
    detail::call(garzone_document_set_fonts, get(), paths.pointers().data(), paths.size());
  }
  std::string bounds(Text id_or_name) const { return detail::text(garzone_document_bounds, get(), id_or_name); }
  std::string problems() const { return detail::text(garzone_document_problems, get()); }
  std::string extract_tokens() { return detail::text(garzone_document_extract_tokens, get()); }
  Catalog catalog() const { return Catalog(detail::make<garzone_catalog>(garzone_document_catalog, get())); }
  std::string info() const { return detail::text(garzone_document_info, get()); }
  std::string node(Text id) const { return detail::text(garzone_document_node, get(), id); }
  std::string tree(Text id = {}) const { return detail::text(garzone_document_tree, get(), id); }
  Picture render(Text id = {}, Text options = {}) const {
    return Picture(detail::make<garzone_picture>(garzone_document_render, get(), id, options.or_null()));
  }
  void commit(Text change_json) { detail::call(garzone_document_commit, get(), change_json); }
  std::optional<std::string> undo() { return detail::optional_text(garzone_document_undo, get()); }
  std::optional<std::string> redo() { return detail::optional_text(garzone_document_redo, get()); }
  std::string to_text() const { return detail::text(garzone_document_to_text, get()); }
  void save(Text path = {}) { detail::call(garzone_document_save, get(), path); }
};
#endif

// A host's document. Strings are JSON, and an empty one is no answer. To fail, throw.
class Port {
public:
  virtual ~Port() = default;
  virtual std::string get_selection() = 0;
  virtual std::string read_nodes(std::string_view ids_json) = 0;
  virtual void commit(std::string_view change_json) = 0;
  virtual std::optional<Catalog> list_tokens() { return std::nullopt; }
  virtual std::string check_edit(std::string_view /*edit_json*/) { return {}; }
  // For all the edits of one tool call: an array with null or a reason for each. By default check_edit is asked.
  virtual std::string check_edits(std::string_view /*edits_json*/) { return {}; }
  virtual std::string new_id() { return {}; }
  virtual std::string describe() { return {}; }
  // The bytes of a PNG, JPEG or WebP: the node as it would be after the change. Override both, or neither.
  virtual std::string render(std::string_view /*change_json*/, std::string_view /*id*/) { return {}; }
  virtual bool can_render() const noexcept { return false; }
  virtual std::string measure(std::string_view /*change_json*/, std::string_view /*ids_json*/) { return {}; }
};

// A port for a worker thread, whose answers come from a port that belongs to another thread. `run` must have that thread
// make the call, and return when it has: in Qt, by a BlockingQueuedConnection. What `port` throws is thrown on the worker.
class ForwardingPort : public Port {
public:
  using Run = std::function<void(const std::function<void()> &call)>;

  // Make it on the thread of `port`, which must outlive it.
  ForwardingPort(Port &port, Run run) : port_(port), run_(std::move(run)), can_render_(port.can_render()) {}

  std::string get_selection() override { return ask(&Port::get_selection); }
  std::string read_nodes(std::string_view ids) override { return ask(&Port::read_nodes, ids); }
  void commit(std::string_view change) override {
    forward([&] { port_.commit(change); });
  }
  std::optional<Catalog> list_tokens() override { return ask(&Port::list_tokens); }
  std::string check_edit(std::string_view edit) override { return ask(&Port::check_edit, edit); }
  std::string check_edits(std::string_view edits) override { return ask(&Port::check_edits, edits); }
  std::string new_id() override { return ask(&Port::new_id); }
  std::string describe() override { return ask(&Port::describe); }
  std::string render(std::string_view change, std::string_view id) override { return ask(&Port::render, change, id); }
  bool can_render() const noexcept override { return can_render_; }
  std::string measure(std::string_view change, std::string_view ids) override {
    return ask(&Port::measure, change, ids);
  }

private:
  template <class Answer, class... Views> Answer ask(Answer (Port::*method)(Views...), Views... views) {
    Answer answer;
    forward([&] { answer = (port_.*method)(views...); });
    return answer;
  }
  void forward(const std::function<void()> &call) {
    bool was_made = false;
    std::exception_ptr exception;
    run_([&] {
      was_made = true;
      try {
        call();
      } catch (...) {
        exception = std::current_exception();
      }
    });
    // An event loop that is shutting down drops calls. A dropped commit must not pass for one that was made.
    if (!was_made) throw Error(GARZONE_ERROR_PORT, "the port's thread did not make the call");
    detail::rethrow_any(exception);
  }

  Port &port_;
  Run run_;
  bool can_render_;
};

// What a call takes as its port: a Document, which it shares, or a Port, which must outlive its use.
class PortRef {
public:
#ifdef GARZONE_HAS_FILES
  PortRef(const Document &document) noexcept { table_.document = document.get(); }
#endif
  PortRef(Port &port) noexcept {
    table_.user_data = &port;
    table_.get_selection = ask<&Port::get_selection>;
    table_.read_nodes = ask_about<&Port::read_nodes>;
    table_.list_tokens = list_tokens;
    table_.commit = commit;
    table_.check_edit = ask_about<&Port::check_edit>;
    table_.check_edits = ask_about<&Port::check_edits>;
    table_.new_id = ask<&Port::new_id>;
    table_.describe = ask<&Port::describe>;
    if (port.can_render()) table_.render = render;
    table_.measure = measure;
  }
  const garzone_port *get() const noexcept { return &table_; }

private:
  static Port &port(void *user_data) noexcept { return *static_cast<Port *>(user_data); }
  template <auto Method> static garzone_status ask(void *self, garzone_reply *reply) noexcept {
    return detail::shield(reply, [&] { return detail::answer(reply, (port(self).*Method)()); });
  }
  template <auto Method> static garzone_status ask_about(void *self, const char *json, garzone_reply *reply) noexcept {
    return detail::shield(reply, [&] { return detail::answer(reply, (port(self).*Method)(json)); });
  }
  static garzone_status list_tokens(void *self, garzone_reply *reply) noexcept {
    return detail::shield(reply, [&] {
      const std::optional<Catalog> catalog = port(self).list_tokens();
      return catalog ? garzone_reply_set_catalog(reply, catalog->get()) : GARZONE_OK;
    });
  }
  static garzone_status commit(void *self, const char *json, garzone_reply *reply) noexcept {
    return detail::shield_void(reply, [&] { port(self).commit(json); });
  }
  static garzone_status render(void *self, const char *json, const char *id, garzone_reply *reply) noexcept {
    return detail::shield(reply, [&] {
      const std::string image = port(self).render(json, id);
      return image.empty() ? GARZONE_OK : garzone_reply_set_image(reply, image.data(), image.size());
    });
  }
  static garzone_status measure(void *self, const char *change, const char *ids, garzone_reply *reply) noexcept {
    return detail::shield(reply, [&] { return detail::answer(reply, port(self).measure(change, ids)); });
  }
  static garzone_port blank() noexcept {
    garzone_port table{};
    table.struct_size = sizeof table;
    return table;
  }

  garzone_port table_ = blank();
};

inline std::string check_port(PortRef port) { return detail::text(garzone_check_port, port.get()); }

// It and its views last until the listener returns.
class Event {
public:
  explicit Event(const garzone_event *raw) noexcept : raw_(raw) {}
  std::string_view type() const noexcept { return garzone_event_type(raw_); }
  // Empty unless it is a "text-delta".
  std::string_view text() const noexcept { return view(garzone_event_text(raw_)); }
  std::string_view json() const noexcept { return view(garzone_event_json(raw_)); }

private:
  static std::string_view view(const char *text) noexcept { return text ? text : ""; }
  const garzone_event *raw_;
};

using Listener = std::function<void(const Event &)>;

namespace detail {
inline garzone_status hear(void *user_data, const garzone_event *event) noexcept {
  const Listener &listener = *static_cast<const Listener *>(user_data);
  return listener ? shield_void(nullptr, [&] { listener(Event(event)); }) : GARZONE_OK;
}
template <class T> void *lend(const T &value) noexcept { return const_cast<T *>(&value); }
template <class T> void destroy(void *value) noexcept { delete static_cast<T *>(value); }
} // namespace detail

// A driver's way back. Its calls throw to end the turn; let that pass.
struct Stream {
  garzone_reply *reply;
  // Passes on a piece of the model's text, or with none just looks for a cancellation.
  void operator()(std::string_view text) const { detail::pass(garzone_reply_stream(reply, text.data(), text.size())); }
};

// For a driver on the host's own HTTP stack, which returns "" after `finish`.
class Exchange : public detail::Handle<garzone_exchange, garzone_exchange_free> {
public:
  Exchange(Text model, Text options, Text request_json)
      : Handle(detail::make<garzone_exchange>(garzone_exchange_new, model.or_null(), options.or_null(), request_json)) {
  }
  std::string request() const { return detail::text(garzone_exchange_request, get()); }
  void feed(const Stream &stream, std::string_view bytes) {
    detail::pass(garzone_exchange_feed(get(), stream.reply, bytes.data(), bytes.size()));
  }
  void finish(const Stream &stream) { detail::pass(garzone_exchange_finish(get(), stream.reply)); }
  void fail(const Stream &stream, uint16_t http_status, std::string_view body) {
    detail::pass(garzone_exchange_fail(get(), stream.reply, http_status, body.data(), body.size()));
  }
};

// Takes {"messages", "tools"} and returns {"message", "finish", "usage"}.
using Driver = std::function<std::string(std::string_view request_json, const Stream &)>;

class Provider : public detail::Handle<garzone_provider, garzone_provider_free> {
public:
  // `model` is "provider/model", by default GARZONE_MODEL.
  explicit Provider(Text model = {}, Text options = {})
      : Handle(detail::make<garzone_provider>(garzone_provider_new, model.or_null(), options.or_null())) {}
  explicit Provider(garzone_provider *raw) : Handle(raw) {}
  static Provider scripted(Text turns_json) {
    return Provider(detail::make<garzone_provider>(garzone_provider_scripted, turns_json));
  }
  // With `takes_images`, the driver shows its model the "images" of a message.
  static Provider from_driver(Driver driver, bool takes_images = false) {
    auto owner = std::make_unique<Driver>(std::move(driver));
    const garzone_driver table{sizeof table, owner.get(), detail::destroy<Driver>, drive, takes_images};
    garzone_provider *raw = detail::make<garzone_provider>(garzone_provider_from_driver, &table);
    owner.release();
    return Provider(raw);
  }
  std::string info() const { return detail::text(garzone_provider_info, get()); }
  std::string requests() const { return detail::text(garzone_provider_requests, get()); }
  std::string turn(Text messages_json, Text tools_json = {}, const Listener &on_event = {},
                   const Cancel &cancel = {}) const {
    return detail::text(garzone_provider_turn, get(), messages_json, tools_json.or_null(), cancel.get(), detail::hear,
                        detail::lend(on_event));
  }

private:
  static garzone_status drive(void *driver, const char *json, garzone_reply *reply) noexcept {
    return detail::shield(reply,
                          [&] { return detail::answer(reply, (*static_cast<Driver *>(driver))(json, {reply})); });
  }
};

class Conversation : public detail::Handle<garzone_conversation, garzone_conversation_free> {
public:
  explicit Conversation(Text json = {}) : Handle(detail::make<garzone_conversation>(garzone_conversation_new, json)) {}
  explicit Conversation(garzone_conversation *raw) : Handle(raw) {}
  std::string to_json() const { return detail::text(garzone_conversation_to_json, get()); }
  void mark_undone() { detail::call(garzone_conversation_mark_undone, get()); }
};

enum class Outcome {
  committed = GARZONE_OUTCOME_COMMITTED,
  pending = GARZONE_OUTCOME_PENDING,
  asked = GARZONE_OUTCOME_ASKED,
  unchanged = GARZONE_OUTCOME_UNCHANGED,
};

class Response : public detail::Handle<garzone_response, garzone_response_free> {
public:
  using Handle::Handle;
  Outcome outcome() const noexcept { return static_cast<Outcome>(garzone_response_outcome(get())); }
  std::string text() const { return detail::copy(garzone_response_text(get())).value_or(""); }
  std::string to_json() const { return detail::text(garzone_response_to_json, get()); }
  void apply(PortRef port) { detail::call(garzone_response_apply, get(), port.get()); }
};

// A PNG, JPEG, WebP or GIF that goes with a request.
class Image {
public:
  static Image file(const Texts::Item &path) { return Image(path.text, true); }
  static Image bytes(std::string content) { return Image(std::move(content), false); }
  garzone_image get() const {
    return is_file_ ? garzone_image{Text(held_), nullptr, 0} : garzone_image{nullptr, held_.data(), held_.size()};
  }

private:
  Image(std::string held, bool is_file) : held_(std::move(held)), is_file_(is_file) {}
  std::string held_;
  bool is_file_;
};

struct RunOptions {
  // {"commit", "within", "maxTurns", ...}
  std::string json;
  std::optional<Conversation> conversation;
  std::optional<Cancel> cancel;
  Listener on_event;
  std::vector<Image> images = {};
};

class Agent : public detail::Handle<garzone_agent, garzone_agent_free> {
public:
  explicit Agent(PortRef port) : Handle(detail::make<garzone_agent>(configure_garzone, port.get())) {}
  Agent(PortRef port, const Provider &provider) : Agent(port) { set_provider(provider); }
  void set_port(PortRef port) { detail::rethrow_any(detail::call(garzone_agent_set_port, get(), port.get())); }
  void set_provider(const Provider &provider) {
    detail::rethrow_any(detail::call(garzone_agent_set_provider, get(), provider.get()));
  }

  Response run(Text request, const RunOptions &options = {}) {
    std::vector<garzone_image> images;
    for (const Image &image : options.images) images.push_back(image.get());
    const garzone_run_options raw{sizeof raw,
                                  Text(options.json).or_null(),
                                  options.conversation ? options.conversation->get() : nullptr,
                                  options.cancel ? options.cancel->get() : nullptr,
                                  detail::hear,
                                  detail::lend(options.on_event),
                                  images.data(),
                                  images.size()};
    garzone_response *made = nullptr;
    const std::exception_ptr exception = detail::call(garzone_agent_run, get(), request, &raw, &made);
    Response response(made);
    detail::rethrow_any(exception);
    return response;
  }
  void apply(Response &response) { detail::call(garzone_agent_apply, get(), response.get()); }

  // `listener` hears "port" or "provider". What it throws comes out of the setter, which has made the change.
  uint64_t subscribe_config(std::function<void(std::string_view)> listener) {
    using Held = decltype(listener);
    auto owner = std::make_unique<Held>(std::move(listener));
    const auto tell = [](void *held, const char *changed) noexcept {
      detail::shield_void(nullptr, [&] { (*static_cast<Held *>(held))(changed); });
    };
    uint64_t subscription = 0;
    detail::call(garzone_agent_subscribe_config, get(), +tell, owner.get(), detail::destroy<Held>, &subscription);
    owner.release();
    return subscription;
  }
  void unsubscribe_config(uint64_t subscription) {
    detail::call(garzone_agent_unsubscribe_config, get(), subscription);
  }
};

inline std::string tool_specs() { return detail::text(garzone_tool_specs); }

class Session : public detail::Handle<garzone_session, garzone_session_free> {
public:
  explicit Session(PortRef port, Text options = {}, const Cancel &cancel = {})
      : Handle(detail::make<garzone_session>(garzone_session_open, port.get(), options.or_null(), cancel.get())) {}
  std::string call(Text name, Text arguments) { return detail::text(garzone_session_call, get(), name, arguments); }
  std::string check(Text name, Text arguments) { return detail::text(garzone_session_check, get(), name, arguments); }
  std::string overview() { return detail::text(garzone_session_overview, get()); }
  Catalog catalog() const { return Catalog(detail::make<garzone_catalog>(garzone_session_catalog, get())); }
  std::string edits() const { return detail::text(garzone_session_edits, get()); }
  std::string token_edits() const { return detail::text(garzone_session_token_edits, get()); }
  std::string system_message() { return detail::text(garzone_session_system_message, get()); }
  std::string tool_specs() const { return detail::text(garzone_session_tool_specs, get()); }
  std::string problems() { return detail::text(garzone_session_problems, get()); }
  void commit(Text label) { detail::call(garzone_session_commit, get(), label); }
  void discard() { detail::call(garzone_session_discard, get()); }
};
#endif

#ifdef GARZONE_HAS_FILES
inline std::string lint_css(Text css, const Catalog &catalog) {
  return detail::text(garzone_lint_css, css, catalog.get());
}
inline std::string lint_source(Text source, Text filename, const Catalog &catalog) {
  return detail::text(garzone_lint_source, source, filename, catalog.get());
}
inline std::string fix_css(Text css, const Catalog &catalog, size_t *fixed = nullptr, Text options = {}) {
  return detail::text(garzone_fix_css_with, css, catalog.get(), options.or_null(), fixed);
}
inline std::string lint_document(const Document &document) {
  return detail::text(garzone_lint_document, document.get());
}
inline size_t fix_document(Document &document, Text options = {}) {
  size_t fixed = 0;
  detail::call(garzone_fix_document_with, document.get(), options.or_null(), &fixed);
  return fixed;
}
inline std::string lint_paths(const Texts &paths, const std::optional<Catalog> &catalog = {},
                              Text options = {}, const Cancel &cancel = {}) {
  return detail::text(garzone_lint_paths, paths.pointers().data(), paths.size(),
                      catalog ? catalog->get() : nullptr, options.or_null(), cancel.get());
}

inline std::string preview(const Document &document, const std::optional<Response> &change = {}) {
  return detail::text(garzone_preview, document.get(), change ? change->get() : nullptr);
}
inline std::string preview_layers(const Document &document, const Texts &layers) {
  return detail::text(garzone_preview_layers, document.get(), layers.pointers().data(), layers.size());
}
#endif

#ifdef GARZONE_HAS_NETWORK
class Account : public detail::Handle<garzone_account, garzone_account_free> {
public:
  explicit Account(const Provider &proxy, const Cancel &cancel = {})
      : Handle(detail::make<garzone_account>(garzone_account_new, proxy.get(), cancel.get())) {}
  std::string list(Text project) const { return detail::text(garzone_account_list, get(), project); }
  std::optional<Conversation> load(Text project, Text id, uint64_t *revision = nullptr) const {
    auto *raw = detail::make<garzone_conversation>(garzone_account_load, get(), project, id, revision);
    return raw ? std::optional(Conversation(raw)) : std::nullopt;
  }
  std::string save(Text project, Text id, const Conversation &conversation, uint64_t revision, Text title = {}) const {
    return detail::text(garzone_account_save, get(), project, id, conversation.get(), revision, title);
  }
  void remove(Text project, Text id) const { detail::call(garzone_account_delete, get(), project, id); }
  std::string keys() const { return detail::text(garzone_account_keys, get()); }
  void set_key(Text provider, Text key) const { detail::call(garzone_account_set_key, get(), provider, key); }
  void remove_key(Text provider) const { detail::call(garzone_account_delete_key, get(), provider); }
  std::string usage() const { return detail::text(garzone_account_usage, get()); }
};
#endif

} // namespace garzone

#endif
