#include "services/config/config_section.h"

#include <algorithm>
#include <optional>

#include "core/base/status.h"

namespace reel {

void ConfigSection::ReadTable(std::string_view key,
                              const std::function<void(ConfigSection&)>& read) {
  const toml::node* node = Find(key);
  if (node == nullptr) return;
  if (!node->is_table()) {
    Fail(node->source(), Quoted(key) + " must be a table");
    return;
  }
  ConfigSection section(*node->as_table(), status_);
  read(section);
  section.RefuseUnknownKeys();
}

template <class Value>
void ConfigSection::ReadExactly(std::string_view key, std::string_view expected, Value& value) {
  const toml::node* node = Find(key);
  if (node == nullptr) return;
  if (const std::optional<Value> given = node->value_exact<Value>()) {
    value = *given;
  } else {
    Fail(node->source(), fmt::format("{} must be {}", Quoted(key), expected));
  }
}

void ConfigSection::Read(std::string_view key, bool& value) {
  ReadExactly(key, "true or false", value);
}

void ConfigSection::Read(std::string_view key, std::string& value) {
  ReadExactly(key, "text in quotes", value);
}

void ConfigSection::Read(std::string_view key, std::string& value, std::string_view expected,
                         TextCheck is_valid) {
  Read(key, value);
  const toml::node* node = table_.get(key);
  if (node != nullptr && !is_valid(value)) {
    Fail(node->source(), fmt::format("{} must be {}", Quoted(key), expected));
  }
}

void ConfigSection::Read(std::string_view key, std::vector<std::string>& values,
                         std::string_view expected, TextCheck is_valid) {
  const toml::node* node = Find(key);
  if (node == nullptr) return;
  const std::string error = fmt::format("{} must be a list of {}", Quoted(key), expected);
  if (!node->is_array()) {
    Fail(node->source(), error);
    return;
  }
  for (const toml::node& item : *node->as_array()) {
    values.emplace_back(item.value_or(""));
    if (!is_valid(values.back())) Fail(item.source(), error);
  }
}

const toml::table& ConfigSection::ReadAll() {
  for (const auto& [key, value] : table_) known_keys_.push_back(key.str());
  return table_;
}

void ConfigSection::RefuseUnknownKeys() {
  for (const auto& [key, value] : table_) {
    if (std::ranges::count(known_keys_, key.str()) > 0) continue;
    Fail(key.source(), fmt::format("there is no setting {} here; did you mean \"{}\"?",
                                   Quoted(key.str()), fmt::join(known_keys_, "\" or \"")));
    return;
  }
}

void ConfigSection::Require(bool condition, std::string_view error) {
  if (!condition) Fail(table_.source(), error);
}

void ConfigSection::Fail(const toml::source_region& source, std::string_view error) {
  status_.Update(InvalidArgument("line {}: {}", source.begin.line, error));
}

const toml::node* ConfigSection::Find(std::string_view key) {
  known_keys_.push_back(key);
  return table_.get(key);
}

}  // namespace reel
