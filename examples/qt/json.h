// Garzone's JSON text, to and from Qt's values.
#pragma once

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <string_view>

inline const QJsonDocument fromJson(std::string_view text) {
  return QJsonDocument::fromJson(QByteArray(text.data(), qsizetype(text.size())));
}

template <class ObjectOrArray> std::string toJson(const ObjectOrArray &value) {
  return QJsonDocument(value).toJson(QJsonDocument::Compact).toStdString();
}
