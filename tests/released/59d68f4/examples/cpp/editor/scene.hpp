// The editor's own document. It knows nothing of Garzone, JSON or CSS.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

struct Layer {
  std::string kind;
  int parent = 0;
  std::vector<int> children;
  bool locked = false;
  std::optional<std::string> name, caption, direction;
  // Keys of the scene's swatches.
  std::optional<std::string> paper, ink;
  std::optional<double> spacing, inset_top, inset_right, inset_bottom, inset_left, corner, type_size;
};

struct Scene {
  static constexpr int page = 1;

  std::map<int, Layer> layers;
  std::map<std::string, std::array<float, 4>> swatches;

  static Scene sample();

  // Each throws if there is no such layer or place.
  Layer &at(int id);
  void attach(int id, int parent, size_t index);
  void detach(int id);
  void erase(int id);

  std::string draw(int id = page, size_t depth = 0) const;
};

// Touched only on the UI thread.
struct Canvas {
  struct Step {
    std::string label;
    Scene before;
  };

  Scene scene = Scene::sample();
  std::vector<int> selection{2};
  std::vector<Step> undo_stack;
  int last_id = 100;

  bool undo();
};
