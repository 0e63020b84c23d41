// Where each layer of a scene lies, by Qt's own font metrics.
#pragma once

#include <QFont>
#include <QRectF>

#include "scene.h"

// Each layer's box in its parent.
using Boxes = QHash<int, QRectF>;

Boxes layOut(const Scene &scene);
QRectF boxOnPage(const Scene &scene, const Boxes &boxes, int id);

QFont fontOf(const Layer &layer);
// A text wraps unless it hugs.
int textFlagsOf(const Layer &layer);
