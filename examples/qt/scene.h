// The editor's data: a tree of layers with integer ids. A copy is cheap, since Qt's containers share their content.
#pragma once

#include <QColor>
#include <QHash>
#include <QList>
#include <QMap>
#include <QString>

enum class Kind { Frame, Text, Ellipse };
enum class Placing { Free, Stacked };
enum class Direction { Row, Column };
enum class Align { Start, Center, End };
enum class Weight { Regular, Medium, Bold };

struct Size {
  enum Mode { Hug, Fill, Fixed } mode = Hug;
  double px = 0;
};

struct Layer {
  Kind kind = Kind::Frame;
  int parent = 0;
  QList<int> children;
  bool locked = false;
  QString name;
  double x = 0, y = 0; // In a parent that places its children freely.
  Size width, height;
  QString fill; // The name of a swatch, or none.

  Placing placing = Placing::Free;
  Direction direction = Direction::Row;
  Align along = Align::Start, across = Align::Start;
  double gap = 0, top = 0, right = 0, bottom = 0, left = 0, radius = 0;

  QString text, ink = "text-primary";
  double fontSize = 16;
  Weight weight = Weight::Regular;
};

struct Scene {
  static constexpr int page = 1;

  QHash<int, Layer> layers;
  QMap<QString, QColor> swatches;
  QMap<QString, double> steps; // The named spacings, radii and font sizes.

  static Scene sample();

  // Each throws if there is no such layer or place.
  Layer &at(int id);
  const Layer &at(int id) const;
  void attach(int id, int parent, qsizetype index);
  void detach(int id);
  void erase(int id);
};
