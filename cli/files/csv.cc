#include "cli/files/csv.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

#include "cli/command_line.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/trace/trace.h"

namespace reel {
namespace {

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

absl::StatusOr<std::vector<ComponentId>> ChooseComponents(const Schema& schema,
                                                          const std::vector<std::string>& wanted) {
  std::vector<ComponentId> chosen;
  std::vector<std::string> known;
  for (const ComponentSpec& component : schema.components()) {
    if (wanted.empty()) chosen.push_back(known.size());
    known.push_back(Quoted(component.name));
  }
  for (const std::string& name : wanted) {
    const std::optional<ComponentId> id = schema.FindComponent(name);
    if (!id) {
      return WrongUsage(fmt::format("there is no component {}; the match has {}", Quoted(name),
                                    absl::StrJoin(known, ", ")));
    }
    if (std::ranges::count(chosen, *id) == 0) chosen.push_back(*id);
  }
  return chosen;
}

}  // namespace

absl::StatusOr<CsvWriter> CsvWriter::Open(std::unique_ptr<OutputFile> file,
                                          const MatchHeader& header, const CsvOptions& options) {
  CsvWriter writer(std::move(file), header.tick_rate, options);
  REEL_ASSIGN_OR_RETURN(writer.components_, ChooseComponents(header.schema, options.components));
  // Without a byte-order mark, Excel reads it in the machine's old code page.
  std::string line = "\xEF\xBB\xBFtick,seconds,entity";
  for (const ComponentId id : writer.components_) {
    for (FieldId field{id}; header.schema.Has(field); ++field.index) {
      line += ',' + TextCell(header.schema.NameOf(field));
    }
  }
  REEL_RETURN_IF_ERROR(writer.file_->Write(line + '\n'));
  return writer;
}

std::string CsvWriter::CellsOf(const Schema& schema, EntityId id, const Entity& entity) const {
  if (std::ranges::none_of(components_,
                           [&](ComponentId chosen) { return entity.Find(chosen) != nullptr; })) {
    return {};
  }
  std::string cells = std::to_string(id);
  for (const ComponentId chosen : components_) {
    const Component* component = entity.Find(chosen);
    for (FieldId field{chosen}; schema.Has(field); ++field.index) {
      cells += ',';
      if (component != nullptr) cells += CellOf(schema.field(field), *component, field.index);
    }
  }
  return cells + '\n';
}

absl::Status CsvWriter::Write(const Frame& frame) {
  const std::string when =
      fmt::format("{},{:.4f},", frame.tick(),
                  static_cast<double>(frame.tick() - options_.first_tick) / tick_rate_);
  std::string text;
  for (const EntityId id : frame.touched()) {
    const Entity* entity = frame.Find(id);
    std::string cells = entity != nullptr ? CellsOf(frame.schema(), id, *entity) : "";
    if (cells.empty()) {
      rows_.erase(id);
      continue;
    }
    std::string& row = rows_[id];
    if (row == cells) continue;
    row = std::move(cells);
    if (options_.changes_only) text.append(when).append(row);
  }
  if (!options_.changes_only) {
    for (const auto& [id, row] : rows_) text.append(when).append(row);
  }
  return file_->Write(text);
}

}  // namespace reel
