// Shows the document, or a preview in its place. A click selects, and the arrow keys move a free layer.
#pragma once

#include <QWidget>
#include <optional>

#include "document.h"

class Canvas : public QWidget {
  Q_OBJECT

public:
  explicit Canvas(Document &document);

  // The `flagged` layers get a red outline.
  void showPreview(const std::optional<Scene> &preview, const QList<int> &flagged);
  const Scene &shown() const { return m_preview ? *m_preview : m_document.scene(); }

protected:
  void paintEvent(QPaintEvent *) override;
  void mousePressEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  Document &m_document;
  std::optional<Scene> m_preview;
  QList<int> m_flagged;
};
