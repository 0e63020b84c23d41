#include "scene.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

Scene Scene::sample() {
  Scene scene;
  scene.layers[page].kind = "frame";
  Layer &card = scene.layers[2], &title = scene.layers[3];
  card.kind = "frame";
  card.name = "Card";
  card.paper = "var(--surface-raised)";
  title.kind = "text";
  title.name = "Title";
  title.caption = "Starter";
  scene.attach(2, page, 0);
  scene.attach(3, 2, 0);
  return scene;
}

Layer &Scene::at(int id) {
  const auto found = layers.find(id);
  if (found == layers.end()) throw std::runtime_error("there is no layer " + std::to_string(id));
  return found->second;
}

void Scene::attach(int id, int parent, size_t index) {
  std::vector<int> &siblings = at(parent).children;
  if (index > siblings.size()) throw std::runtime_error("there is no such place");
  siblings.insert(siblings.begin() + static_cast<long>(index), id);
  at(id).parent = parent;
}

void Scene::detach(int id) {
  std::vector<int> &siblings = at(at(id).parent).children;
  siblings.erase(std::find(siblings.begin(), siblings.end(), id));
}

void Scene::erase(int id) {
  while (!at(id).children.empty()) erase(at(id).children.back());
  detach(id);
  layers.erase(id);
}

std::string Scene::draw(int id, size_t depth) const {
  const Layer &layer = layers.at(id);
  std::ostringstream out;
  const auto show = [&](const char *label, const auto &field) {
    if (field) out << ' ' << label << '=' << *field;
  };
  out << std::string(2 * depth, ' ') << layer.kind << ' ' << id;
  show("name", layer.name);
  show("caption", layer.caption);
  show("direction", layer.direction);
  show("paper", layer.paper);
  show("ink", layer.ink);
  show("spacing", layer.spacing);
  show("top", layer.inset_top);
  show("right", layer.inset_right);
  show("bottom", layer.inset_bottom);
  show("left", layer.inset_left);
  show("corner", layer.corner);
  show("size", layer.type_size);
  out << '\n';
  for (const int child : layer.children) out << draw(child, depth + 1);
  return out.str();
}

bool Canvas::undo() {
  if (undo_stack.empty()) return false;
  scene = std::move(undo_stack.back().before);
  undo_stack.pop_back();
  return true;
}
