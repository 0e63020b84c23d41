#include "assistant.hpp"

#include <thread>

std::string PortOnUiThread::get_selection() {
  return ui_.invoke([&] { return port_.get_selection(); });
}
std::string PortOnUiThread::read_nodes(std::string_view ids_json) {
  return ui_.invoke([&] { return port_.read_nodes(ids_json); });
}
void PortOnUiThread::commit(std::string_view change_json) {
  ui_.invoke([&] { port_.commit(change_json); });
}
std::string PortOnUiThread::check_edit(std::string_view edit_json) {
  return ui_.invoke([&] { return port_.check_edit(edit_json); });
}
std::string PortOnUiThread::new_id() {
  return ui_.invoke([&] { return port_.new_id(); });
}
std::string PortOnUiThread::describe() {
  return ui_.invoke([&] { return port_.describe(); });
}

Assistant::Assistant(Canvas &canvas, const garzone::Provider &provider)
    : canvas_(canvas), port_(canvas), remote_port_(ui_, port_), agent_(remote_port_, provider) {}

garzone::Response Assistant::ask(const std::string &request, const garzone::Cancel &cancel) {
  preview_ = canvas_.scene;
  const garzone::RunOptions options{R"({"commit": false})", conversation_, cancel,
                                    [this](auto &event) { hear(event); }};
  std::packaged_task<garzone::Response()> run([&] { return agent_.run(request, options); });
  auto result = run.get_future();
  bool is_done = false;
  std::thread worker([&] {
    run();
    ui_.post([&] { is_done = true; });
  });
  while (!is_done) ui_.run_one();
  worker.join();

  garzone::Response response = result.get();
  // Here no edit of the user's can come between Garzone's check for conflicts and the commit.
  if (response.outcome() == garzone::Outcome::pending && !cancel.is_requested()) response.apply(port_);
  return response;
}

void Assistant::hear(const garzone::Event &event) {
  if (event.type() == "text-delta") ui_.post([this, text = std::string(event.text())] { show_text(text); });
  if (event.type() != "edit") return;
  ui_.post([this, json = std::string(event.json())] {
    try {
      preview_edit(preview_, json);
    } catch (const std::runtime_error &) {
      return; // The edit is about a layer that the user has added since. The commit will still have it.
    }
    show_preview(preview_);
  });
}

bool Assistant::undo() {
  if (!canvas_.undo()) return false;
  conversation_.mark_undone();
  return true;
}
