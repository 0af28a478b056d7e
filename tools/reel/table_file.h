// Writes rows of JSON as a CSV file, or as JSON Lines.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "core/json/json.h"
#include "core/port/output_file.h"

namespace reel {

class TableFile {
 public:
  // Fails as wrong usage unless the path ends in .csv or .jsonl, or is "-" for JSON Lines on
  // standard output. A CSV file has just these columns.
  static absl::StatusOr<TableFile> Create(const std::string& path,
                                          std::vector<std::string> columns);

  absl::Status Write(const Json& row);
  absl::Status Commit(bool is_private);

 private:
  TableFile() = default;

  std::unique_ptr<OutputFile> file_;
  std::vector<std::string> csv_columns_;  // Empty for JSON Lines.
};

// A value as a person reads it: a string has no quotes, and null is nothing.
std::string PlainText(const Json& value);

}  // namespace reel
