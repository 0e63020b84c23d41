#include "canvas.h"

#include <QKeyEvent>

#include "paint.h"

namespace {

// The topmost layer under a point of the page, or 0.
int layerAt(const Scene &scene, const Boxes &boxes, int id, QPointF point) {
  const QList<int> &children = scene.at(id).children;
  for (auto child = children.crbegin(); child != children.crend(); ++child)
    if (const int found = layerAt(scene, boxes, *child, point)) return found;
  return id != Scene::page && boxOnPage(scene, boxes, id).contains(point) ? id : 0;
}

} // namespace

Canvas::Canvas(Document &document) : m_document(document) {
  setFocusPolicy(Qt::StrongFocus);
  connect(&document, &Document::changed, this, qOverload<>(&QWidget::update));
}

void Canvas::showPreview(const std::optional<Scene> &preview, const QList<int> &flagged) {
  m_preview = preview;
  m_flagged = flagged;
  update();
}

void Canvas::paintEvent(QPaintEvent *) {
  const Scene &scene = shown();
  const Boxes boxes = layOut(scene);
  QPainter painter(this);
  painter.fillRect(rect(), pageColor);
  paintLayer(painter, scene, boxes, Scene::page);

  painter.setBrush(Qt::NoBrush);
  const auto outline = [&](int id, const QPen &pen) {
    painter.setPen(pen);
    if (boxes.contains(id)) painter.drawRect(boxOnPage(scene, boxes, id).adjusted(-2, -2, 2, 2));
  };
  outline(m_document.selection(), QPen(palette().highlight(), 1));
  for (const int id : m_flagged) outline(id, QPen(Qt::red, 2, Qt::DashLine));
  if (m_preview) {
    painter.setPen(Qt::darkGray);
    painter.drawText(rect().adjusted(0, 8, -8, 0), Qt::AlignRight, tr("Preview"));
  }
}

void Canvas::mousePressEvent(QMouseEvent *event) {
  m_document.select(layerAt(shown(), layOut(shown()), Scene::page, event->position()));
}

void Canvas::keyPressEvent(QKeyEvent *event) {
  const auto is = [&](Qt::Key key) { return int(event->key() == key); };
  const QPoint step(is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Down) - is(Qt::Key_Up));
  if (step.isNull() || !m_document.selection()) return QWidget::keyPressEvent(event);
  Scene next = m_document.scene();
  Layer &layer = next.at(m_document.selection());
  if (layer.locked || next.at(layer.parent).placing != Placing::Free) return;
  layer.x += 8 * step.x();
  layer.y += 8 * step.y();
  m_document.edit(tr("Move"), next);
}
