#include "window.h"

#include <QBoxLayout>
#include <QMenuBar>

#include "canvas.h"
#include "edits.h"
#include "panel.h"

Window::Window(Document &document, Assistant &assistant) {
  auto *canvas = new Canvas(document);
  auto *panel = new Panel(assistant, document);
  panel->setFixedWidth(300);
  setCentralWidget(new QWidget);
  auto *row = new QHBoxLayout(centralWidget());
  row->setContentsMargins({});
  row->addWidget(canvas, 1);
  row->addWidget(panel);
  resize(800, 400);

  QAction *undo = document.undoStack().createUndoAction(this), *redo = document.undoStack().createRedoAction(this);
  undo->setShortcut(QKeySequence::Undo);
  redo->setShortcut(QKeySequence::Redo);
  QMenu *menu = menuBar()->addMenu(tr("&Edit"));
  menu->addActions({undo, redo});
  menu->addAction(tr("&Ask"), Qt::CTRL | Qt::Key_K, panel, qOverload<>(&QWidget::setFocus));

  const auto showPreview = [canvas, &assistant] {
    QList<int> flagged;
    for (const QJsonValue problem : assistant.problems()) flagged << idOf(problem["nodeId"]);
    canvas->showPreview(assistant.preview(), flagged);
  };
  connect(&assistant, &Assistant::changed, canvas, showPreview);
  connect(&document, &Document::changed, canvas, showPreview);
  // In the prompt box, Ctrl+Z would undo the typing.
  connect(panel, &Panel::accepted, canvas, qOverload<>(&QWidget::setFocus));
}
