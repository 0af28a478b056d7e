// A .reel file holds one match or clip, and needs no service.
//
//   reel::Recorder recorder(header, reel::NewFileSink("final-3.reel"));
//   ...
//   auto source = reel::OpenFile("final-3.reel");
//
// The thread rules are those of reel/sink.h and reel/source.h.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "reel/sink.h"
#include "reel/source.h"

namespace reel {

// Writes to "PATH.partial", a window at a time, and renames that to PATH when the match ends. What
// a crash leaves behind is a cut-off file that OpenFile can read, so a partial file is never
// replaced.
std::unique_ptr<ChunkSink> NewFileSink(const std::filesystem::path& path);

// A cut-off or damaged file opens with what is sound in it, and says so in MatchInfo::damage.
absl::StatusOr<std::unique_ptr<Source>> OpenFile(const std::filesystem::path& path);

// The same for a file's bytes, by whatever route they came. Messages call them `name`.
absl::StatusOr<std::unique_ptr<Source>> OpenBytes(std::string bytes, std::string name);

}  // namespace reel
