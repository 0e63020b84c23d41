#include "layout.h"

#include <QFontMetricsF>

namespace {

QSizeF textSize(const Layer &layer, double width) {
  return QFontMetricsF(fontOf(layer)).boundingRect({0, 0, width, 0}, textFlagsOf(layer), layer.text).size();
}

double offset(Align align, double spare) { return spare * int(align) / 2; }

double gapsOf(const Layer &stack) { return stack.gap * qMax<qsizetype>(stack.children.size() - 1, 0); }

// The width that a layer has unless its parent gives it one.
double ownWidth(const Scene &scene, const Layer &layer) {
  if (layer.width.mode == Size::Fixed) return layer.width.px;
  if (layer.kind == Kind::Text) return QFontMetricsF(fontOf(layer)).size(0, layer.text).width();
  double sum = gapsOf(layer), widest = 0, farthest = 0;
  for (const int id : layer.children) {
    const double width = ownWidth(scene, scene.at(id));
    sum += width;
    widest = qMax(widest, width);
    farthest = qMax(farthest, scene.at(id).x + width);
  }
  if (layer.placing == Placing::Free) return farthest;
  return layer.left + (layer.direction == Direction::Row ? sum : widest) + layer.right;
}

QSizeF arrange(const Scene &scene, const Layer &layer, double width, Boxes &boxes);

// Each of these two places a frame's children, and gives the height that they need.
double placeFreely(const Scene &scene, const Layer &frame, Boxes &boxes) {
  double height = 0;
  for (const int id : frame.children) {
    const Layer &child = scene.at(id);
    const QRectF box(QPointF(child.x, child.y), arrange(scene, child, ownWidth(scene, child), boxes));
    boxes.insert(id, box);
    height = qMax(height, box.bottom());
  }
  return height;
}

double placeInStack(const Scene &scene, const Layer &frame, double width, Boxes &boxes) {
  const bool isRow = frame.direction == Direction::Row;
  const double inner = width - frame.left - frame.right;
  double spare = inner - gapsOf(frame);
  int filling = 0;
  for (const int id : frame.children) {
    const Layer &child = scene.at(id);
    if (child.width.mode == Size::Fill)
      ++filling;
    else
      spare -= ownWidth(scene, child);
  }
  const double share = qMax(0.0, isRow ? spare / qMax(filling, 1) : inner);

  double length = gapsOf(frame), tallest = 0;
  for (const int id : frame.children) {
    const Layer &child = scene.at(id);
    const QSizeF size = arrange(scene, child, child.width.mode == Size::Fill ? share : ownWidth(scene, child), boxes);
    boxes[id].setSize(size);
    length += isRow ? size.width() : size.height();
    tallest = qMax(tallest, size.height());
  }

  const double needed = frame.top + (isRow ? tallest : length) + frame.bottom;
  const double room = (frame.height.mode == Size::Fixed ? frame.height.px : needed) - frame.top - frame.bottom;
  double next = offset(frame.along, (isRow ? inner : room) - length);
  for (const int id : frame.children) {
    QRectF &box = boxes[id];
    const double side = offset(frame.across, isRow ? room - box.height() : inner - box.width());
    box.moveTo(frame.left + (isRow ? next : side), frame.top + (isRow ? side : next));
    next += (isRow ? box.width() : box.height()) + frame.gap;
  }
  return needed;
}

QSizeF arrange(const Scene &scene, const Layer &layer, double width, Boxes &boxes) {
  if (layer.kind == Kind::Text) return textSize(layer, width).expandedTo({width, 0}); // A long word widens it.
  const double needed =
      layer.placing == Placing::Free ? placeFreely(scene, layer, boxes) : placeInStack(scene, layer, width, boxes);
  return {width, layer.height.mode == Size::Fixed ? layer.height.px : needed};
}

} // namespace

Boxes layOut(const Scene &scene) {
  Boxes boxes;
  const Layer &page = scene.at(Scene::page);
  const QSizeF size = arrange(scene, page, ownWidth(scene, page), boxes);
  boxes.insert(Scene::page, {QPointF(), size});
  return boxes;
}

QRectF boxOnPage(const Scene &scene, const Boxes &boxes, int id) {
  QRectF box = boxes[id];
  while ((id = scene.at(id).parent)) box.translate(boxes[id].topLeft());
  return box;
}

QFont fontOf(const Layer &layer) {
  constexpr QFont::Weight weights[] = {QFont::Normal, QFont::Medium, QFont::Bold};
  QFont font;
  font.setPixelSize(qRound(layer.fontSize));
  font.setWeight(weights[int(layer.weight)]);
  return font;
}

int textFlagsOf(const Layer &layer) {
  return Qt::TextDontClip | (layer.width.mode == Size::Hug ? 0 : Qt::TextWordWrap);
}
