// The scene that the editor opens with.
#include "scene.h"

namespace {

int add(Scene &scene, int parent, const Layer &layer) {
  const int id = int(scene.layers.size()) + 1;
  scene.layers.insert(id, layer);
  scene.attach(id, parent, scene.at(parent).children.size());
  return id;
}

Layer label(const QString &name, const QString &text, double size, Weight weight, const QString &ink) {
  Layer layer;
  layer.kind = Kind::Text;
  layer.name = name;
  layer.text = text;
  layer.fontSize = size;
  layer.weight = weight;
  layer.ink = ink;
  return layer;
}

Layer stack(const QString &name, const QString &fill, double padding, double radius) {
  Layer layer;
  layer.name = name;
  layer.fill = fill;
  layer.placing = Placing::Stacked;
  layer.top = layer.right = layer.bottom = layer.left = padding;
  layer.radius = radius;
  return layer;
}

int addCard(Scene &scene, double y, const QString &plan, const QString &price) {
  Layer card = stack(plan + " card", "surface-raised", 24, 16);
  card.x = 24;
  card.y = y;
  card.width = {Size::Fixed, 240};
  card.direction = Direction::Column;
  card.gap = 8;
  const int id = add(scene, Scene::page, card);
  add(scene, id, label("Title", plan, 24, Weight::Bold, "text-primary"));
  add(scene, id, label("Price", price, 16, Weight::Regular, "text-secondary"));

  Layer button = stack("Button", "accent-primary", 8, 8);
  button.width.mode = Size::Fill;
  button.along = Align::Center;
  add(scene, add(scene, id, button), label("Label", "Choose", 16, Weight::Medium, "text-on-accent"));
  return id;
}

} // namespace

Scene Scene::sample() {
  Scene scene;
  scene.swatches = {{"text-primary", 0x1c1b22},   {"text-secondary", 0x5b5966},    {"text-on-accent", 0xffffff},
                    {"surface-raised", 0xffffff}, {"surface-highlight", 0xfff3cf}, {"surface-sunken", 0xe9e7e2},
                    {"accent-primary", 0x4652d9}, {"accent-success", 0x1a7548},    {"accent-danger", 0xc0302b}};
  scene.steps = {{"space-4", 4},       {"space-8", 8},      {"space-16", 16},     {"space-24", 24},
                 {"radius-md", 8},     {"radius-lg", 16},   {"font-size-sm", 14}, {"font-size-md", 16},
                 {"font-size-lg", 24}, {"font-size-xl", 32}};
  scene.layers[page].name = "Pricing";
  addCard(scene, 24, "Starter", "$9 a month");
  scene.at(addCard(scene, 200, "Team", "$29 a month")).locked = true;
  return scene;
}
