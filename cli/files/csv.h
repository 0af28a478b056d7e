// A match as one table: a row for each entity on each tick, and a column for each field.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "cli/files/csv_columns.h"
#include "core/base/text.h"
#include "core/port/output_file.h"
#include "reel/frame.h"

namespace reel {

// Without a byte-order mark, Excel reads a file in the machine's old code page.
inline constexpr std::string_view kCsvStart = kByteOrderMark;

// Quotes the text where that is needed, and keeps a spreadsheet from running it.
std::string TextCell(std::string text);

struct CsvOptions {
  std::vector<std::string> components;  // All, if it is empty.
  bool changes_only = false;            // Leaves out a row that repeats its entity's last.
  Tick first_tick = 0;                  // The "seconds" column counts from this tick.
};

class CsvWriter {
 public:
  using CreateFile = std::function<absl::StatusOr<std::unique_ptr<OutputFile>>()>;

  // If the schema grows, the heading lacks columns. Commit then copies the rows to a file from
  // `create_copy`, under a whole heading, and `file` is never committed.
  CsvWriter(std::unique_ptr<OutputFile> file, CreateFile create_copy, const MatchHeader& header,
            CsvOptions options);

  absl::Status Write(const Frame& frame);
  absl::Status Flush() { return file_->Flush(); }
  // Fails as wrong usage if the match never had a component that was asked for.
  absl::Status Commit();

  const CsvColumns& columns() const { return columns_; }

 private:
  // Consecutive rows that have the same columns.
  struct Section {
    uint64_t start = 0;  // In the file.
    size_t columns = 0;
  };

  std::string Heading() const;
  // Gives the entity's row from its id on, without its line end.
  std::string CellsOf(const Schema& schema, EntityId id, const Entity& entity) const;
  void AddColumnsFor(const Frame& frame);
  absl::Status Append(std::string_view text);
  absl::Status CommitWithAllColumns();

  const std::unique_ptr<OutputFile> file_;
  const CreateFile create_copy_;
  const double tick_rate_;
  const CsvOptions options_;
  CsvColumns columns_;
  uint64_t size_ = 0;
  std::vector<Section> sections_;
  std::map<EntityId, std::string> rows_;  // Each entity's latest row, as CellsOf gives it.
};

}  // namespace reel
