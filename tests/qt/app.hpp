// The example editor in an open window, as both tests use it.
#pragma once

#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTest>

#include "../c/check.hpp"
#include "canvas.h"
#include "json.h"
#include "layout.h"
#include "props.h"
#include "window.h"

// Qt leaves some of the memory of these libraries to the end of the process.
extern "C" const char *__lsan_default_suppressions() { return "leak:libfontconfig\nleak:libdbus\nleak:libxcb\n"; }

// Layers of the sample.
constexpr int card = 2, title = 3, price = 4, lockedTitle = 8;

// All that a port can read of a scene.
inline std::string dump(const Scene &scene, int id = Scene::page) {
  std::string text = std::to_string(id) + toJson(readProps(scene, scene.at(id))) + "[";
  for (const int child : scene.at(id).children) text += dump(scene, child);
  return text + "]";
}

struct App {
  explicit App(const std::optional<garzone::Provider> &provider = {}) : assistant(document, provider) {
    window.show();
    window.activateWindow();
    CHECK(QTest::qWaitForWindowActive(&window));
  }

  bool isUntouched() const { return dump(document.scene()) == dump(Scene::sample()); }
  bool isWorking() const { return assistant.state() == Assistant::State::Working; }

  // The middle of a layer, in the canvas.
  QPoint middleOf(int id) const { return boxOnPage(canvas.shown(), layOut(canvas.shown()), id).center().toPoint(); }

  // What the panel shows.
  std::string words() const {
    QStringList all;
    for (const QLabel *label : window.findChildren<QLabel *>())
      if (label->isVisible()) all << label->text();
    return all.join('\n').toStdString();
  }

  QPushButton *button(const QString &text) const {
    for (QPushButton *button : window.findChildren<QPushButton *>())
      if (button->isVisible() && button->text() == text) return button;
    return nullptr;
  }

  Document document;
  Assistant assistant;
  Window window{document, assistant};
  Canvas &canvas = *window.findChild<Canvas *>();
};
