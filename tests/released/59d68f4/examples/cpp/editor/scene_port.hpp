// The canvas in Garzone's vocabulary. Use it only on the UI thread.
#pragma once

#include <garzone.hpp>

#include "scene.hpp"

class ScenePort : public garzone::Port {
public:
  explicit ScenePort(Canvas &canvas) : canvas_(canvas) {}

  std::string get_selection() override;
  std::string read_nodes(std::string_view ids_json) override;
  void commit(std::string_view change_json) override;
  std::string check_edit(std::string_view edit_json) override;
  std::string new_id() override;
  std::string describe() override;

private:
  Canvas &canvas_;
};

// Applies an "edit" event to a copy of the scene.
void preview_edit(Scene &preview, std::string_view event_json);
