#include "edits.h"

#include "props.h"

namespace {

void insert(Scene &scene, const QJsonValue &node, int parent, qsizetype index) {
  // A duplicate starts as its source, and so keeps what Garzone never saw.
  Layer layer = scene.layers.value(idOf(node["copyOf"]));
  layer.kind = Kind(typeNames.indexOf(node["type"].toString()));
  layer.children.clear();
  const QJsonObject props = node["props"].toObject();
  for (const QString &key : props.keys()) writeProp(layer, key, props[key]);

  const int id = idOf(node["id"]);
  scene.layers.insert(id, layer);
  scene.attach(id, parent, index);
  qsizetype place = 0;
  for (const QJsonValue child : node["children"].toArray()) insert(scene, child, id, place++);
}

} // namespace

int idOf(const QJsonValue &id) {
  const int number = id.toString().toInt();
  return QString::number(number) == id.toString() ? number : 0;
}

Scene withEdits(Scene scene, const QJsonArray &edits) {
  for (const QJsonValue edit : edits) {
    const int id = idOf(edit["id"]), parent = idOf(edit["parent"]), index = edit["index"].toInt();
    if (edit["op"] == "set") {
      writeProp(scene.at(id), edit["key"].toString(), edit["value"]);
    } else if (edit["op"] == "insert") {
      insert(scene, edit["node"], parent, index);
    } else if (edit["op"] == "move") {
      scene.detach(id);
      scene.attach(id, parent, index);
    } else {
      scene.erase(id);
    }
  }
  return scene;
}
