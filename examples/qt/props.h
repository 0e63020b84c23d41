// The fields of a layer under Garzone's names. Reads, writes and the description all come from one table.
#pragma once

#include <QJsonObject>

#include "scene.h"

// By `Kind`.
inline const QStringList typeNames{"frame", "text", "ellipse"};

QJsonObject readProps(const Scene &scene, const Layer &layer);
// A null sets the field back to its default.
void writeProp(Layer &layer, const QString &key, const QJsonValue &value);
// The answer to `describe`. Garzone sends no type, prop or value that it leaves out.
QJsonObject description();
