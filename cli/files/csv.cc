#include "cli/files/csv.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"

#include "core/base/status.h"
#include "core/codec/trace/trace.h"
#include "core/port/input_bytes.h"

namespace reel {
namespace {

std::string CellOf(const FieldSpec& field, const Component& component, uint32_t index) {
  const uint64_t word = component.words[index];
  if (field.list) return TextCell(ListAsJson(field, component.blob(index)));
  switch (field.type) {
    case FieldType::kBool:
      return word != 0 ? "true" : "false";
    case FieldType::kInt:
      return std::to_string(FromWord<int64_t>(word));
    case FieldType::kFloat:
      return fmt::format("{}", FromWord<float>(word));
    case FieldType::kDouble:
      return fmt::format("{}", FromWord<double>(word));
    case FieldType::kString:
      return TextCell(component.blob(index));
    case FieldType::kBytes:
      return TextCell(absl::Base64Escape(component.blob(index)));
    case FieldType::kEntity:
      return std::to_string(word);
  }
  return {};
}

// Adds empty cells at the end of each row. `in_quotes` carries over from one block to the next.
std::string PadRows(std::string_view block, size_t cells, bool& in_quotes) {
  std::string padded;
  for (const char letter : block) {
    if (letter == '"') in_quotes = !in_quotes;
    if (letter == '\n' && !in_quotes) padded.append(cells, ',');
    padded += letter;
  }
  return padded;
}

}  // namespace

// A spreadsheet runs a cell that opens like a formula, even in quotes, but not after an apostrophe.
// Some spreadsheets split cells at semicolons or tabs, so those are quoted too. Otherwise a formula
// could start in the middle of the text.
std::string TextCell(std::string text) {
  constexpr std::string_view kFormulaStarts = "=+-@\t\r\n";
  const size_t first = text.find_first_not_of(' ');
  const bool looks_like_formula =
      first != std::string::npos && kFormulaStarts.find(text[first]) != std::string_view::npos;
  if (looks_like_formula) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  return '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

CsvWriter::CsvWriter(std::unique_ptr<OutputFile> file, CreateFile create_copy,
                     const MatchHeader& header, CsvOptions options)
    : file_(std::move(file)),
      create_copy_(std::move(create_copy)),
      tick_rate_(header.tick_rate),
      options_(std::move(options)),
      columns_(header.schema, options_.components) {}

std::string CsvWriter::Heading() const {
  std::string line = std::string(kCsvStart) + "tick,seconds,entity";
  for (const std::string& name : columns_.names()) line += ',' + TextCell(name);
  return line + '\n';
}

std::string CsvWriter::CellsOf(const Schema& schema, EntityId id, const Entity& entity) const {
  std::string cells = std::to_string(id);
  for (const FieldId field : columns_.fields()) {
    cells += ',';
    const Component* component = entity.Find(field.component);
    if (component != nullptr) cells += CellOf(schema.field(field), *component, field.index);
  }
  return cells;
}

void CsvWriter::AddColumnsFor(const Frame& frame) {
  const size_t before = columns_.fields().size();
  for (const EntityId id : frame.touched()) {
    if (const Entity* entity = frame.Find(id)) columns_.AddFieldsOf(frame.schema(), *entity);
  }
  const size_t added = columns_.fields().size() - before;
  if (added == 0) return;
  for (auto& [id, row] : rows_) row.append(added, ',');
}

absl::Status CsvWriter::Append(std::string_view text) {
  size_ += text.size();
  return file_->Write(text);
}

absl::Status CsvWriter::Write(const Frame& frame) {
  AddColumnsFor(frame);
  if (sections_.empty()) REEL_RETURN_IF_ERROR(Append(Heading()));
  if (sections_.empty() || sections_.back().columns != columns_.fields().size()) {
    sections_.push_back({size_, columns_.fields().size()});
  }

  const std::string when =
      fmt::format("{},{:.4f},", frame.tick(),
                  static_cast<double>(frame.tick() - options_.first_tick) / tick_rate_);
  std::string text;
  const auto add_row = [&](const std::string& row) { text.append(when).append(row).append("\n"); };
  for (const EntityId id : frame.touched()) {
    const Entity* entity = frame.Find(id);
    if (entity == nullptr || !columns_.KeepsAnyOf(*entity)) {
      rows_.erase(id);
      continue;
    }
    std::string cells = CellsOf(frame.schema(), id, *entity);
    std::string& row = rows_[id];
    if (row == cells) continue;
    row = std::move(cells);
    if (options_.changes_only) add_row(row);
  }
  if (!options_.changes_only) {
    for (const auto& [id, row] : rows_) add_row(row);
  }
  return Append(text);
}

absl::Status CsvWriter::Commit() {
  REEL_RETURN_IF_ERROR(columns_.CheckAllMet());
  return sections_.size() > 1 ? CommitWithAllColumns() : file_->Commit();
}

absl::Status CsvWriter::CommitWithAllColumns() {
  constexpr uint64_t kBlockBytes = 1 << 20;
  REEL_RETURN_IF_ERROR(file_->Flush());
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<InputBytes> rows,
                        InputBytes::OfFile(file_->temporary_path()));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> copy, create_copy_());
  REEL_RETURN_IF_ERROR(copy->Write(Heading()));
  for (size_t i = 0; i < sections_.size(); ++i) {
    const uint64_t end = i + 1 < sections_.size() ? sections_[i + 1].start : size_;
    const size_t missing = columns_.fields().size() - sections_[i].columns;
    bool in_quotes = false;
    for (uint64_t offset = sections_[i].start; offset < end; offset += kBlockBytes) {
      REEL_ASSIGN_OR_RETURN(const std::string block,
                            rows->Read(offset, std::min(kBlockBytes, end - offset)));
      REEL_RETURN_IF_ERROR(copy->Write(PadRows(block, missing, in_quotes)));
    }
  }
  REEL_RETURN_IF_ERROR(copy->Commit());
  std::error_code ignored;
  std::filesystem::remove(file_->temporary_path(), ignored);  // A partial file would be kept.
  return absl::OkStatus();
}

}  // namespace reel
