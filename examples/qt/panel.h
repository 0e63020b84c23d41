// The prompt box, with the assistant's reply, its questions, and the review of its change.
#pragma once

#include <QWidget>

#include "assistant.h"

class QLabel;
class QLineEdit;
class QPushButton;

class Panel : public QWidget {
  Q_OBJECT

public:
  Panel(Assistant &assistant, const Document &document);

signals:
  void accepted();

private:
  void refresh();
  void showQuestions();

  Assistant &m_assistant;
  const Document &m_document;
  QLineEdit *m_prompt;
  QLabel *m_reply, *m_problems;
  QPushButton *m_accept, *m_cancel;
  QWidget *m_questions;
};
