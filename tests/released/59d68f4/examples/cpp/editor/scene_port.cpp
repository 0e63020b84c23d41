#include "scene_port.hpp"

#include <charconv>
#include <nlohmann/json.hpp>

using nlohmann::json;

namespace {

// Because `describe` lists these, Garzone expands shorthands into them and sends one plain value for each.
const std::map<std::string, std::optional<std::string> Layer::*> words{
    {"name", &Layer::name},
    {"text", &Layer::caption},
    {"flexDirection", &Layer::direction},
    {"backgroundColor", &Layer::paper},
    {"color", &Layer::ink},
};
const std::map<std::string, std::optional<double> Layer::*> lengths{
    {"gap", &Layer::spacing},
    {"paddingTop", &Layer::inset_top},
    {"paddingRight", &Layer::inset_right},
    {"paddingBottom", &Layer::inset_bottom},
    {"paddingLeft", &Layer::inset_left},
    {"borderRadius", &Layer::corner},
    {"fontSize", &Layer::type_size},
};

// Ids arrive as strings, and a model may make one up. No layer has the id 0.
int id_of(const json &id) {
  const std::string text = id;
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::to_string(number) == text ? number : 0;
}

// A length is "8px". In a duplicate it is what `read_nodes` gave, which here is a number.
double px_of(const std::string &key, const json &value) {
  if (value.is_number()) return value;
  const std::string text = value;
  double px = 0;
  const char *unit = std::from_chars(text.data(), text.data() + text.size(), px).ptr;
  if (std::string_view(unit) != "px") throw std::runtime_error(key + " takes px");
  return px;
}

void set(Layer &layer, const std::string &key, const json &value) {
  if (const auto word = words.find(key); word != words.end()) {
    layer.*word->second = value.is_null() ? std::nullopt : std::optional(value.get<std::string>());
  } else {
    layer.*lengths.at(key) = value.is_null() ? std::nullopt : std::optional(px_of(key, value));
  }
}

Layer layer_of(const json &node) {
  Layer layer;
  layer.kind = node["type"];
  for (const auto &prop : node["props"].items()) set(layer, prop.key(), prop.value());
  return layer;
}

void insert(Scene &scene, const json &node, int parent, size_t index) {
  const int id = id_of(node["id"]);
  scene.layers[id] = layer_of(node);
  scene.attach(id, parent, index);
  size_t place = 0;
  for (const json &child : node["children"]) insert(scene, child, id, place++);
}

void apply_edit(Scene &scene, const json &edit) {
  if (edit["op"] == "set") {
    set(scene.at(id_of(edit["id"])), edit["key"], edit["value"]);
  } else if (edit["op"] == "insert") {
    insert(scene, edit["node"], id_of(edit["parent"]), edit["index"]);
  } else if (edit["op"] == "move") {
    scene.detach(id_of(edit["id"]));
    scene.attach(id_of(edit["id"]), id_of(edit["parent"]), edit["index"]);
  } else {
    scene.erase(id_of(edit["id"]));
  }
}

void check_values(const json &node) {
  layer_of(node);
  for (const json &child : node["children"]) check_values(child);
}

json record_of(int id, const Layer &layer) {
  json props = json::object(), children = json::array();
  for (const auto &[key, field] : words)
    if (layer.*field) props[key] = *(layer.*field);
  for (const auto &[key, field] : lengths)
    if (layer.*field) props[key] = *(layer.*field);
  for (const int child : layer.children) children.push_back(std::to_string(child));
  const json parent = layer.parent ? json(std::to_string(layer.parent)) : json();
  return {
      {"id", std::to_string(id)}, {"type", layer.kind}, {"props", props}, {"parent", parent}, {"children", children}};
}

} // namespace

std::string ScenePort::get_selection() {
  json ids = json::array();
  for (const int id : canvas_.selection)
    if (canvas_.scene.layers.count(id)) ids.push_back(std::to_string(id));
  return json{{"root", std::to_string(Scene::page)}, {"ids", ids}}.dump();
}

std::string ScenePort::read_nodes(std::string_view ids_json) {
  json records = json::array();
  for (const json &id : json::parse(ids_json)) {
    const auto found = canvas_.scene.layers.find(id_of(id));
    records.push_back(found == canvas_.scene.layers.end() ? json() : record_of(found->first, found->second));
  }
  return records.dump();
}

void ScenePort::commit(std::string_view change_json) {
  const json change = json::parse(change_json);
  // Working on a copy makes it all or nothing, and leaves the old scene as the undo step.
  Scene next = canvas_.scene;
  for (const json &edit : change["edits"]) apply_edit(next, edit);
  for (const json &token : change["tokens"])
    if (token.contains("rgba")) next.swatches["var(--" + token["id"].get<std::string>() + ")"] = token["rgba"];
  canvas_.undo_stack.push_back({change["label"], std::exchange(canvas_.scene, std::move(next))});
}

std::string ScenePort::check_edit(std::string_view edit_json) try {
  const json edit = json::parse(edit_json);
  for (const char *role : {"id", "parent"}) {
    const auto found = canvas_.scene.layers.find(id_of(edit.value(role, "")));
    if (found != canvas_.scene.layers.end() && found->second.locked) throw std::runtime_error("the layer is locked");
  }
  Layer trial;
  if (edit["op"] == "set") set(trial, edit["key"], edit["value"]);
  if (edit["op"] == "insert") check_values(edit["node"]);
  return {};
} catch (const std::exception &refusal) {
  return json(refusal.what()).dump();
}

std::string ScenePort::new_id() { return json(std::to_string(++canvas_.last_id)).dump(); }

std::string ScenePort::describe() {
  json props = json::array();
  for (const auto &word : words) props.push_back(word.first);
  for (const auto &length : lengths) props.push_back(length.first);
  return json{{"props", props}}.dump();
}

void preview_edit(Scene &preview, std::string_view event_json) { apply_edit(preview, json::parse(event_json)["edit"]); }
