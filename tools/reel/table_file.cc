#include "tools/reel/table_file.h"

#include <utility>

#include "absl/strings/str_join.h"

#include "cli/command_line.h"
#include "cli/files/csv.h"
#include "cli/files/files.h"
#include "core/base/status.h"

namespace reel {

absl::StatusOr<TableFile> TableFile::Create(const std::string& path,
                                            std::vector<std::string> columns) {
  const Format format = FormatOf(path).value_or(Format::kReel);
  if (format != Format::kCsv && format != Format::kTrace) {
    return WrongUsage("a table is written to a .csv or a .jsonl file, or to - as JSON Lines");
  }
  TableFile table;
  REEL_ASSIGN_OR_RETURN(table.file_,
                        path == "-" ? OutputFile::StandardOutput() : OutputFile::Create(path));
  if (format != Format::kCsv) return table;

  table.csv_columns_ = columns;
  for (std::string& column : columns) column = TextCell(column);
  REEL_RETURN_IF_ERROR(
      table.file_->Write(fmt::format("{}{}\n", kCsvStart, absl::StrJoin(columns, ","))));
  return table;
}

absl::Status TableFile::Write(const Json& row) {
  if (csv_columns_.empty()) return file_->Write(Dump(row) + "\n");
  std::vector<std::string> cells;
  for (const std::string& column : csv_columns_) {
    const Json& value = row.at(column);
    cells.push_back(value.is_number() ? Dump(value) : TextCell(PlainText(value)));
  }
  return file_->Write(absl::StrJoin(cells, ",") + "\n");
}

absl::Status TableFile::Commit(bool is_private) {
  file_->set_public(!is_private);
  return file_->Commit();
}

std::string PlainText(const Json& value) {
  if (value.is_null()) return "";
  return value.is_string() ? value.get<std::string>() : Dump(value);
}

}  // namespace reel
