// Traces: a match as JSON Lines, which docs/traces.md describes.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "core/codec/step_reader.h"
#include "core/codec/trace/lines.h"
#include "reel/frame.h"

namespace reel {

// Reads the header, and gives the match `id`, which a trace does not have. Every error names the
// file, the line and the cause.
absl::StatusOr<std::unique_ptr<StepReader>> OpenTrace(std::shared_ptr<InputBytes> input,
                                                      std::string id);

// Formats a list as a trace does.
std::string ListAsJson(const FieldSpec& field, std::string_view blob);

class TraceWriter {
 public:
  TraceWriter(std::unique_ptr<OutputFile> file, Compression compression, const MatchHeader& header);

  // Writes how the frame differs from the last one.
  absl::Status Write(const Frame& frame);
  absl::Status Flush();
  absl::Status Commit();

 private:
  absl::Status WritePending();

  LineWriter lines_;
  std::string text_;  // Not yet written.
  Frame last_;
};

}  // namespace reel
