// Writes a .reel file, front to back.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"

#include "core/port/output_file.h"
#include "reel/sink.h"

namespace reel {

// Commits the file when the match ends.
std::unique_ptr<ChunkSink> NewFileSink(absl::StatusOr<std::unique_ptr<OutputFile>> file);

// Gives `output` the file's bytes, and whether they are the last.
using FileOutput = std::function<absl::Status(std::string_view bytes, bool last)>;
std::unique_ptr<ChunkSink> NewStreamingSink(FileOutput output);

// Appends the file's bytes to `bytes`, which must outlive the sink.
std::unique_ptr<ChunkSink> NewMemorySink(std::string& bytes);

// For a dry run. It keeps nothing, but refuses whatever a file or a store would refuse.
std::unique_ptr<ChunkSink> NewCheckingSink();

}  // namespace reel
