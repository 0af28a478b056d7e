// Reads one table of a TOML file into variables, with errors that name the line.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/status/status.h"
#include "fmt/format.h"

#include "core/base/text.h"
#include "toml++/toml.h"

namespace reel {

// Each Read leaves its variable as it is if the key is absent. The section remembers which keys it
// was asked for, so that it can refuse the others. Only the first error is kept.
class ConfigSection {
 public:
  using TextCheck = bool (*)(std::string_view);

  // Both must outlive it.
  ConfigSection(const toml::table& table, absl::Status& status) : table_(table), status_(status) {}

  // Has `read` read a table within this one, and then refuses its unknown keys.
  void ReadTable(std::string_view key, const std::function<void(ConfigSection&)>& read);

  template <class Number>
  void Read(std::string_view key, Number& value, double min, double max) {
    constexpr bool kMustBeWhole = std::is_integral_v<Number>;
    const toml::node* node = Find(key);
    if (node == nullptr) return;
    const double number = node->value_or(min - 1);
    const bool has_right_type =
        node->is_number() && (!kMustBeWhole || number == std::trunc(number));
    if (has_right_type && number >= min && number <= max) {
      value = static_cast<Number>(number);
    } else {
      Fail(node->source(), fmt::format("{} must be a {}number from {} to {}", Quoted(key),
                                       kMustBeWhole ? "whole " : "", min, max));
    }
  }

  void Read(std::string_view key, bool& value);
  void Read(std::string_view key, std::string& value);
  // `expected` describes the texts that are valid, for the error.
  void Read(std::string_view key, std::string& value, std::string_view expected,
            TextCheck is_valid);
  void Read(std::string_view key, std::vector<std::string>& values, std::string_view expected,
            TextCheck is_valid);

  // For a table whose keys the user chooses. None of them is then unknown.
  const toml::table& ReadAll();

  void RefuseUnknownKeys();
  void Require(bool condition, std::string_view error);
  void Fail(const toml::source_region& source, std::string_view error);

 private:
  template <class Value>
  void ReadExactly(std::string_view key, std::string_view expected, Value& value);
  const toml::node* Find(std::string_view key);

  const toml::table& table_;
  absl::Status& status_;
  std::vector<std::string_view> known_keys_;
};

}  // namespace reel
