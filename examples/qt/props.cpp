#include "props.h"

#include <QJsonArray>
#include <functional>

namespace {

struct Prop {
  QJsonObject spec; // How its values differ from those of Garzone's vocabulary.
  std::function<QJsonValue(const Layer &)> read;
  std::function<void(Layer &, const QJsonValue &)> write;
};

template <class T, class Read, class Parse> Prop makeProp(T Layer::*field, QJsonObject spec, Read read, Parse parse) {
  return {
      spec, [=](const Layer &layer) -> QJsonValue { return read(layer.*field); },
      [=](Layer &layer, const QJsonValue &value) { layer.*field = value.isNull() ? Layer().*field : parse(value); }};
}

// A length arrives as "8px", or in a duplicate as the number that was read.
double pxOf(const QJsonValue &value) {
  return value.isDouble() ? value.toDouble() : value.toString().chopped(2).toDouble();
}

Prop text(QString Layer::*field) {
  const auto read = [](const QString &text) { return text.isEmpty() ? QJsonValue() : text; };
  return makeProp(field, {}, read, [](const QJsonValue &value) { return value.toString(); });
}

Prop length(double Layer::*field, const QJsonObject &range = {}) {
  return makeProp(field, range, [](double px) { return px; }, pxOf);
}

Prop size(Size Layer::*field, const QJsonArray &words) {
  const auto read = [](Size size) {
    return size.mode == Size::Fixed ? QJsonValue(size.px) : size.mode == Size::Fill ? "fill" : "hug";
  };
  const auto parse = [](const QJsonValue &value) {
    return value == "fill" ? Size{Size::Fill} : value == "hug" ? Size{Size::Hug} : Size{Size::Fixed, pxOf(value)};
  };
  return makeProp(field, {{"words", words}}, read, parse);
}

// A colour is a token, spelled var(--name).
Prop swatch(QString Layer::*field) {
  const auto read = [](const QString &name) { return name.isEmpty() ? QJsonValue() : "var(--" + name + ")"; };
  const auto parse = [](const QJsonValue &value) { return value.toString().mid(6).chopped(1); };
  return makeProp(field, {{"words", QJsonArray()}}, read, parse);
}

// The words are in the order of the enum.
template <class Enum> Prop choice(Enum Layer::*field, const QStringList &words) {
  return makeProp(
      field, {{"kind", "word"}, {"words", QJsonArray::fromStringList(words)}},
      [=](Enum value) { return words[int(value)]; },
      [=](const QJsonValue &value) { return Enum(words.indexOf(value.toString())); });
}

const QStringList alignments{"flex-start", "center", "flex-end"};

const QMap<QString, Prop> props{
    {"name", text(&Layer::name)},
    {"left", length(&Layer::x)},
    {"top", length(&Layer::y)},
    {"width", size(&Layer::width, {"hug", "fill"})},
    {"height", size(&Layer::height, {"hug"})},
    {"backgroundColor", swatch(&Layer::fill)},
    {"borderRadius", length(&Layer::radius)},
    {"display", choice(&Layer::placing, {"block", "flex"})},
    {"flexDirection", choice(&Layer::direction, {"row", "column"})},
    {"justifyContent", choice(&Layer::along, alignments)},
    {"alignItems", choice(&Layer::across, alignments)},
    {"gap", length(&Layer::gap)},
    {"paddingTop", length(&Layer::top)},
    {"paddingRight", length(&Layer::right)},
    {"paddingBottom", length(&Layer::bottom)},
    {"paddingLeft", length(&Layer::left)},
    {"text", text(&Layer::text)},
    {"color", swatch(&Layer::ink)},
    {"fontSize", length(&Layer::fontSize, {{"min", 1}, {"max", 400}})},
    {"fontWeight", choice(&Layer::weight, {"400", "500", "700"})},
};

QStringList keysOf(Kind kind) {
  QStringList keys{"name", "left", "top", "width"};
  if (kind == Kind::Text) return keys << "text" << "color" << "fontSize" << "fontWeight";
  keys << "height" << "backgroundColor";
  if (kind == Kind::Ellipse) return keys;
  return keys << "borderRadius" << "display" << "flexDirection" << "justifyContent" << "alignItems" << "gap"
              << "paddingTop" << "paddingRight" << "paddingBottom" << "paddingLeft";
}

} // namespace

QJsonObject readProps(const Scene &scene, const Layer &layer) {
  const bool isFree = layer.parent && scene.at(layer.parent).placing == Placing::Free;
  QJsonObject values;
  for (const QString &key : keysOf(layer.kind)) {
    const QJsonValue value = props[key].read(layer);
    // Most defaults are left out, which keeps the model's reads short.
    const bool isShown = key == "left" || key == "top"
                             ? isFree
                             : key == "display" || key == "color" || value != props[key].read(Layer());
    if (isShown) values.insert(key, value);
  }
  return values;
}

void writeProp(Layer &layer, const QString &key, const QJsonValue &value) { props[key].write(layer, value); }

QJsonObject description() {
  QJsonObject types, specs;
  for (const Kind kind : {Kind::Frame, Kind::Text, Kind::Ellipse})
    types.insert(typeNames[int(kind)], QJsonObject{{"props", QJsonArray::fromStringList(keysOf(kind))}});
  for (const auto &[key, prop] : props.asKeyValueRange()) specs.insert(key, prop.spec);
  return {{"types", types}, {"props", specs}, {"canvas", true}};
}
