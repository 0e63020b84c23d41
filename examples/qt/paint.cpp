#include "paint.h"

#include <QtMath>

void paintLayer(QPainter &painter, const Scene &scene, const Boxes &boxes, int id) {
  const Layer &layer = scene.at(id);
  const QRectF box(QPointF(), boxes[id].size());
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(scene.swatches.value(layer.fill, Qt::transparent));
  switch (layer.kind) {
  case Kind::Frame: {
    const double radius = qMin(layer.radius, qMin(box.width(), box.height()) / 2);
    painter.drawRoundedRect(box, radius, radius);
    break;
  }
  case Kind::Ellipse:
    painter.drawEllipse(box);
    break;
  case Kind::Text:
    painter.setPen(scene.swatches.value(layer.ink));
    painter.setFont(fontOf(layer));
    painter.drawText(box, textFlagsOf(layer), layer.text);
  }
  for (const int child : layer.children) {
    painter.save();
    painter.translate(boxes[child].topLeft());
    paintLayer(painter, scene, boxes, child);
    painter.restore();
  }
}

QImage pictureOf(const Scene &scene, int id) {
  const Boxes boxes = layOut(scene);
  const QSizeF size = boxes[id].size();
  if (size.isEmpty()) return {};
  const double scale = qMin(1.0, 1024 / qMax(size.width(), size.height()));
  QImage image(qCeil(size.width() * scale), qCeil(size.height() * scale), QImage::Format_RGB32);
  image.fill(pageColor);
  QPainter painter(&image);
  painter.scale(scale, scale);
  paintLayer(painter, scene, boxes, id);
  painter.end();
  return image;
}
