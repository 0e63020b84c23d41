// Runs requests on a worker thread, while the document stays on the UI thread.
#pragma once

#include "scene_port.hpp"
#include "ui_loop.hpp"

// Has the UI thread answer each of the worker's questions.
class PortOnUiThread : public garzone::Port {
public:
  PortOnUiThread(UiLoop &ui, garzone::Port &port) : ui_(ui), port_(port) {}

  std::string get_selection() override;
  std::string read_nodes(std::string_view ids_json) override;
  void commit(std::string_view change_json) override;
  std::string check_edit(std::string_view edit_json) override;
  std::string new_id() override;
  std::string describe() override;

private:
  UiLoop &ui_;
  garzone::Port &port_;
};

class Assistant {
public:
  // Both are called on the UI thread.
  std::function<void(std::string_view)> show_text = [](std::string_view) {};
  std::function<void(const Scene &)> show_preview = [](const Scene &) {};

  Assistant(Canvas &canvas, const garzone::Provider &provider);

  // Keeps the UI loop turning until the response has ended, and then applies it as one undo step.
  garzone::Response ask(const std::string &request, const garzone::Cancel &cancel = {});
  bool undo();

private:
  void hear(const garzone::Event &event);

  Canvas &canvas_;
  UiLoop ui_;
  ScenePort port_;
  PortOnUiThread remote_port_;
  garzone::Agent agent_;
  garzone::Conversation conversation_;
  Scene preview_;
};
