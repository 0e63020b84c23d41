// Runs a request on a worker thread, and holds its change until the user accepts it. Use it on the UI thread.
#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QThread>

#include "port.h"

class Assistant : public QObject {
  Q_OBJECT

public:
  enum class State { Idle, Working, Reviewing };

  // Without a provider, it uses the model that GARZONE_MODEL names.
  explicit Assistant(Document &document, const std::optional<garzone::Provider> &provider = {});
  ~Assistant() override;

  State state() const { return m_worker ? State::Working : m_pending ? State::Reviewing : State::Idle; }
  // The model's text so far, or what went wrong.
  const QString &reply() const { return m_reply; }
  QJsonArray problems() const { return m_pending ? m_result["problems"].toArray() : QJsonArray(); }
  QJsonArray questions() const { return m_result["clarifications"].toArray(); }
  // The document with the edits that it does not have yet, if there are any.
  std::optional<Scene> preview() const;

  void ask(const QString &request);
  void accept();
  // Stops the request, or drops the change that is under review.
  void cancel();

signals:
  void changed();

private:
  void work(const std::string &request);
  void hear(const QJsonObject &event);
  void finish(const std::optional<garzone::Response> &response, const QString &error);
  void dropChange();

  Document &m_document;
  Port m_port;
  QObject m_portCalls; // Receives the worker's calls of the port.
  garzone::ForwardingPort m_workerPort;
  garzone::Agent m_agent;
  garzone::Conversation m_conversation;
  garzone::Cancel m_cancel;
  std::unique_ptr<QThread> m_worker;

  QString m_reply;
  QJsonArray m_edits;
  QJsonObject m_result;
  std::optional<garzone::Response> m_pending;
  int m_acceptedStep = -1; // Its place on the undo stack.
};
