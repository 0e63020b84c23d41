// Draws a scene, for the canvas and for the model.
#pragma once

#include <QPainter>

#include "layout.h"

// Draws a layer and all in it, with its top left corner at the painter's origin.
void paintLayer(QPainter &painter, const Scene &scene, const Boxes &boxes, int id);

// The same on the page's colour, as an image of at most 1,024 pixels a side. It is null for a layer with no size.
QImage pictureOf(const Scene &scene, int id);

inline const QColor pageColor(0xf0eeea);
