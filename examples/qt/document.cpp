#include "document.h"

// Holds the scene that the document does not have now.
class Document::Step : public QUndoCommand {
public:
  Step(Document &document, const QString &label, const Scene &next)
      : QUndoCommand(label), m_document(document), m_other(next) {}

  void undo() override { redo(); }
  void redo() override {
    std::swap(m_document.m_scene, m_other);
    emit m_document.changed();
  }

private:
  Document &m_document;
  Scene m_other;
};

void Document::select(int id) {
  m_selection = id;
  emit changed();
}

void Document::edit(const QString &label, const Scene &next) { m_undoStack.push(new Step(*this, label, next)); }
