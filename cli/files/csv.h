// A match as one table: a row for each entity on each tick, and a column for each field.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "core/port/output_file.h"
#include "reel/frame.h"

namespace reel {

struct CsvOptions {
  std::vector<std::string> components;  // All, if it is empty.
  bool changes_only = false;            // Leaves out a row that repeats its entity's last.
  Tick first_tick = 0;                  // The "seconds" column counts from this tick.
};

class CsvWriter {
 public:
  // Fails as wrong usage on a component that the schema lacks.
  static absl::StatusOr<CsvWriter> Open(std::unique_ptr<OutputFile> file, const MatchHeader& header,
                                        const CsvOptions& options);

  absl::Status Write(const Frame& frame);
  absl::Status Flush() { return file_->Flush(); }
  absl::Status Commit() { return file_->Commit(); }

 private:
  CsvWriter(std::unique_ptr<OutputFile> file, double tick_rate, CsvOptions options)
      : file_(std::move(file)), tick_rate_(tick_rate), options_(std::move(options)) {}

  // Gives the entity's row from its id on, or nothing if it has none of the chosen components.
  std::string CellsOf(const Schema& schema, EntityId id, const Entity& entity) const;

  std::unique_ptr<OutputFile> file_;
  double tick_rate_;
  CsvOptions options_;
  std::vector<ComponentId> components_;
  std::map<EntityId, std::string> rows_;  // Each entity's latest row, as CellsOf gives it.
};

}  // namespace reel
