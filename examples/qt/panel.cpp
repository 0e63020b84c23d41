#include "panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "edits.h"

namespace {

// Qt would otherwise take a model's or a layer's text for HTML.
QLabel *plainLabel(const QString &text = {}) {
  auto *label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  return label;
}

QIcon iconOf(const QColor &color) {
  QPixmap square(16, 16);
  square.fill(color);
  return square;
}

} // namespace

Panel::Panel(Assistant &assistant, const Document &document)
    : m_assistant(assistant), m_document(document), m_prompt(new QLineEdit), m_reply(plainLabel()),
      m_problems(plainLabel()), m_accept(new QPushButton(tr("Accept"))), m_cancel(new QPushButton),
      m_questions(new QWidget) {
  m_prompt->setPlaceholderText(tr("Ask for a change (Ctrl+K)"));
  m_problems->setStyleSheet("color: #c0302b");
  m_accept->setAutoDefault(true); // Enter presses it.
  m_questions->setLayout(new QVBoxLayout);
  m_questions->layout()->setContentsMargins({});
  setFocusProxy(m_prompt);

  auto *buttons = new QHBoxLayout;
  buttons->addWidget(m_accept);
  buttons->addWidget(m_cancel);
  auto *column = new QVBoxLayout(this);
  for (QWidget *part : QWidgetList{m_prompt, m_reply, m_problems, m_questions}) column->addWidget(part);
  column->addLayout(buttons);
  column->addStretch();

  connect(m_prompt, &QLineEdit::returnPressed, this, [this] {
    if (!m_prompt->text().trimmed().isEmpty()) m_assistant.ask(m_prompt->text());
  });
  connect(m_accept, &QPushButton::clicked, &assistant, &Assistant::accept);
  connect(m_accept, &QPushButton::clicked, m_prompt, &QLineEdit::clear);
  connect(m_accept, &QPushButton::clicked, this, &Panel::accepted);
  connect(m_cancel, &QPushButton::clicked, &assistant, &Assistant::cancel);
  connect(&assistant, &Assistant::changed, this, &Panel::refresh);
  refresh();
}

void Panel::refresh() {
  const bool isWorking = m_assistant.state() == Assistant::State::Working;
  const bool isReviewing = m_assistant.state() == Assistant::State::Reviewing;
  m_prompt->setReadOnly(isWorking);
  m_reply->setText(isWorking && m_assistant.reply().isEmpty() ? tr("Working…") : m_assistant.reply());
  m_accept->setVisible(isReviewing);
  if (isReviewing && m_prompt->hasFocus()) m_accept->setFocus();
  m_cancel->setVisible(isWorking || isReviewing);
  m_cancel->setText(isWorking ? tr("Stop") : tr("Discard"));
  m_cancel->setShortcut(Qt::Key_Escape); // A new text takes a button's shortcut away.

  QStringList problems;
  const Scene scene = m_assistant.preview().value_or(m_document.scene());
  for (const QJsonValue problem : m_assistant.problems()) {
    const QString layer = scene.layers.value(idOf(problem["nodeId"])).name;
    problems << (layer.isEmpty() ? tr("A layer") : layer) + ": " + problem["message"].toString();
  }
  m_problems->setText(problems.join("\n\n"));
  m_problems->setVisible(!problems.isEmpty());
  showQuestions();
}

// Each candidate is a button, which answers with a request of its own.
void Panel::showQuestions() {
  for (QWidget *old : m_questions->findChildren<QWidget *>()) {
    old->hide();
    old->deleteLater(); // It may be the button whose click has led here.
  }
  for (const QJsonValue question : m_assistant.questions()) {
    // The model's own question is its reply, which is shown already.
    if (question["reason"] != "ambiguous")
      m_questions->layout()->addWidget(plainLabel(question["question"].toString()));
    for (const QJsonValue candidate : question["candidates"].toArray()) {
      const QString token = candidate.toString();
      const QString answer = QString("Use the token %1 for %2. Make the whole change that I asked for.")
                                 .arg(token, question["key"].toString());
      auto *button = new QPushButton(iconOf(m_document.scene().swatches.value(token, Qt::transparent)), token);
      connect(button, &QPushButton::clicked, this, [this, answer] {
        m_prompt->setFocus();
        m_assistant.ask(answer);
      });
      m_questions->layout()->addWidget(button);
    }
  }
}
