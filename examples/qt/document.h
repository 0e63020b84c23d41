// The open scene, with its selection and its undo stack. It belongs to the UI thread.
#pragma once

#include <QUndoStack>

#include "scene.h"

class Document : public QObject {
  Q_OBJECT

public:
  const Scene &scene() const { return m_scene; }
  QUndoStack &undoStack() { return m_undoStack; }
  // 0 for none.
  int selection() const { return m_scene.layers.contains(m_selection) ? m_selection : 0; }

  void select(int id);
  // Replaces the scene, as one undo step.
  void edit(const QString &label, const Scene &next);
  // Ids are never given twice, not even after an undo.
  int takeId() { return ++m_lastId; }

signals:
  void changed();

private:
  class Step;

  Scene m_scene = Scene::sample();
  int m_selection = 0;
  int m_lastId = int(m_scene.layers.size());
  QUndoStack m_undoStack;
};
