// The document as Garzone sees it. Like the document, it is for the UI thread only.
#pragma once

#include <garzone.hpp>

#include "document.h"

class Port : public garzone::Port {
public:
  explicit Port(Document &document) : m_document(document) {}

  std::string get_selection() override;
  std::string read_nodes(std::string_view ids) override;
  void commit(std::string_view change) override;

  std::string describe() override;
  std::optional<garzone::Catalog> list_tokens() override;
  std::string new_id() override;
  std::string check_edits(std::string_view edits) override;
  std::string measure(std::string_view change, std::string_view ids) override;
  std::string render(std::string_view change, std::string_view id) override;
  bool can_render() const noexcept override { return true; }

private:
  Scene after(std::string_view change) const;

  Document &m_document;
};
