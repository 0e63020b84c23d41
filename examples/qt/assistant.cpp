#include "assistant.h"

#include <QCoreApplication>

#include "edits.h"
#include "json.h"

Assistant::Assistant(Document &document, const std::optional<garzone::Provider> &provider)
    : m_document(document), m_port(document),
      // The worker waits for the UI thread to answer. The UI thread never waits for the worker.
      m_workerPort(m_port,
                   [this](const std::function<void()> &call) {
                     QMetaObject::invokeMethod(&m_portCalls, call, Qt::BlockingQueuedConnection);
                   }),
      m_agent(m_workerPort) {
  if (provider) m_agent.set_provider(*provider);
}

Assistant::~Assistant() {
  m_cancel.request();
  // The worker may be waiting for an answer, so a plain `wait` could last for ever.
  while (m_worker && !m_worker->wait(5)) QCoreApplication::sendPostedEvents(&m_portCalls);
}

void Assistant::ask(const QString &request) {
  if (m_worker) return;
  const QUndoStack &stack = m_document.undoStack();
  const int step = std::exchange(m_acceptedStep, -1);
  if (step >= 0 && (step >= stack.index() || stack.text(step) != m_result["label"].toString()))
    m_conversation.mark_undone();

  m_reply.clear();
  m_result = {};
  m_cancel = {};
  m_worker.reset(QThread::create(&Assistant::work, this, request.toStdString()));
  m_worker->start();
  dropChange();
}

// The only function that runs on the worker. It posts all that it learns to the UI thread.
void Assistant::work(const std::string &request) {
  const auto post = [this](auto task) { QMetaObject::invokeMethod(this, task, Qt::QueuedConnection); };
  const auto onEvent = [&](const garzone::Event &event) {
    post([this, json = fromJson(event.json()).object()] { hear(json); });
  };
  try {
    const auto response = m_agent.run(request, {R"({"commit": false})", m_conversation, m_cancel, onEvent});
    post([this, response] { finish(response, {}); });
  } catch (const std::exception &error) {
    post([this, message = QString(error.what())] { finish({}, message); });
  }
}

void Assistant::hear(const QJsonObject &event) {
  if (event["type"] == "text-delta") m_reply += event["text"].toString();
  if (event["type"] == "edit") m_edits.append(event["edit"]);
  emit changed();
}

void Assistant::finish(const std::optional<garzone::Response> &response, const QString &error) {
  std::exchange(m_worker, nullptr)->wait(); // Posting this call was its last act.
  if (m_cancel.is_requested() || !response) {
    m_reply = m_cancel.is_requested() ? tr("Stopped.") : error;
    return dropChange();
  }
  m_result = fromJson(response->to_json()).object();
  m_reply = QString::fromStdString(response->text());
  if (response->outcome() != garzone::Outcome::pending) return dropChange();
  m_pending = response;
  emit changed();
}

void Assistant::accept() {
  if (!m_pending) return;
  try {
    // On this thread, no edit of the user's can come between Garzone's check for conflicts and the commit.
    m_pending->apply(m_port);
    m_acceptedStep = m_document.undoStack().index() - 1;
  } catch (const std::exception &error) {
    m_reply = error.what();
  }
  dropChange();
}

void Assistant::cancel() {
  m_cancel.request();
  dropChange();
}

void Assistant::dropChange() {
  m_pending.reset();
  m_edits = {};
  emit changed();
}

std::optional<Scene> Assistant::preview() const try {
  return m_edits.isEmpty() ? std::nullopt : std::optional(withEdits(m_document.scene(), m_edits));
} catch (const std::out_of_range &) {
  return std::nullopt; // The user has removed a layer that they need, so accepting them will be a conflict.
}
