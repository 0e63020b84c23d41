#include "scene.h"

#include <stdexcept>

const Layer &Scene::at(int id) const {
  const auto found = layers.constFind(id);
  if (found == layers.cend()) throw std::out_of_range("there is no layer " + std::to_string(id));
  return *found;
}

Layer &Scene::at(int id) {
  std::as_const(*this).at(id);
  return layers[id];
}

void Scene::attach(int id, int parent, qsizetype index) {
  if (index > at(parent).children.size()) throw std::out_of_range("there is no such place");
  at(parent).children.insert(index, id);
  at(id).parent = parent;
}

void Scene::detach(int id) { at(at(id).parent).children.removeOne(id); }

void Scene::erase(int id) {
  while (!at(id).children.isEmpty()) erase(at(id).children.last());
  detach(id);
  layers.remove(id);
}
