// Puts the canvas and the panel side by side, with the menu.
#pragma once

#include <QMainWindow>

#include "assistant.h"

class Window : public QMainWindow {
  Q_OBJECT

public:
  Window(Document &document, Assistant &assistant);
};
