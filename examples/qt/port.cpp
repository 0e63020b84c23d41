#include "port.h"

#include <QBuffer>

#include "edits.h"
#include "json.h"
#include "paint.h"
#include "props.h"

namespace {

QJsonObject recordOf(const Scene &scene, int id) {
  const Layer &layer = scene.at(id);
  QJsonArray children;
  for (const int child : layer.children) children.append(child);
  return {{"id", id},
          {"type", typeNames[int(layer.kind)]},
          {"props", readProps(scene, layer)},
          {"parent", layer.parent ? QJsonValue(layer.parent) : QJsonValue()},
          {"children", children}};
}

QJsonObject boundsOf(const QRectF &box) {
  return {{"x", box.x()}, {"y", box.y()}, {"width", box.width()}, {"height", box.height()}};
}

// A lock covers all that is inside. A layer that the response has made is not here yet, and has none.
bool isLocked(const Scene &scene, int id) {
  return scene.layers.contains(id) && (scene.at(id).locked || isLocked(scene, scene.at(id).parent));
}

} // namespace

Scene Port::after(std::string_view change) const {
  return withEdits(m_document.scene(), fromJson(change)["edits"].toArray());
}

std::string Port::get_selection() {
  const int selected = m_document.selection();
  return toJson(QJsonObject{{"root", Scene::page}, {"ids", selected ? QJsonArray{selected} : QJsonArray()}});
}

std::string Port::read_nodes(std::string_view ids) {
  const Scene &scene = m_document.scene();
  QJsonArray records;
  for (const QJsonValue id : fromJson(ids).array())
    records.append(scene.layers.contains(idOf(id)) ? recordOf(scene, idOf(id)) : QJsonValue());
  return toJson(records);
}

// If an edit throws, the document has had none of them.
void Port::commit(std::string_view change) { m_document.edit(fromJson(change)["label"].toString(), after(change)); }

std::string Port::describe() { return toJson(description()); }

// Garzone reads each token's role from its name.
std::optional<garzone::Catalog> Port::list_tokens() {
  QJsonArray tokens;
  for (const auto &[name, color] : m_document.scene().swatches.asKeyValueRange())
    tokens.append(QJsonObject{{"id", name}, {"value", color.name()}});
  for (const auto &[name, px] : m_document.scene().steps.asKeyValueRange())
    tokens.append(QJsonObject{{"id", name}, {"value", QString::number(px) + "px"}});
  return garzone::Catalog::from_json(toJson(tokens));
}

std::string Port::new_id() { return '"' + std::to_string(m_document.takeId()) + '"'; }

std::string Port::check_edits(std::string_view edits) {
  const Scene &scene = m_document.scene();
  QJsonArray vetoes;
  for (const QJsonValue edit : fromJson(edits).array()) {
    const bool isRefused = isLocked(scene, idOf(edit["id"])) || isLocked(scene, idOf(edit["parent"]));
    vetoes.append(isRefused ? "the layer is locked" : QJsonValue());
  }
  return toJson(vetoes);
}

std::string Port::measure(std::string_view change, std::string_view ids) {
  const Boxes boxes = layOut(after(change));
  QJsonArray bounds;
  for (const QJsonValue id : fromJson(ids).array())
    bounds.append(boxes.contains(idOf(id)) ? boundsOf(boxes[idOf(id)]) : QJsonValue());
  return toJson(bounds);
}

std::string Port::render(std::string_view change, std::string_view id) {
  QBuffer png;
  pictureOf(after(change), idOf(QString::fromUtf8(id.data(), qsizetype(id.size())))).save(&png, "PNG");
  return png.data().toStdString();
}
