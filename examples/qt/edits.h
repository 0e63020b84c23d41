// Garzone's four edits, made on a scene.
#pragma once

#include <QJsonArray>

#include "scene.h"

// Garzone sends ids as strings, and a model can make one up. That gives 0, which no layer has.
int idOf(const QJsonValue &id);

// The scene as it is after the edits. It throws if one names a layer that is not there.
Scene withEdits(Scene scene, const QJsonArray &edits);
