// What the verbs that write a clip share: a stream goes to a file, and what was missing is told.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "tools/reel/context.h"
#include "tools/reel/files.h"

namespace reel {

inline constexpr const char* kOutputHelp =
    "A .reel, .jsonl, .jsonl.zst or .jsonl.gz file, or - for a trace on standard output";

struct SavedClip {
  Clip clip;
  Copied copied;
  std::vector<std::string> damage;
};

std::string Lost(TickRange gap);

// Fails as wrong usage, before any work is done.
absl::Status CheckOutput(const Context& context, const std::string& path);

absl::StatusOr<SavedClip> SaveClip(const OpenedSource& from, std::unique_ptr<ChunkStream> stream,
                                   const std::string& path);

}  // namespace reel
