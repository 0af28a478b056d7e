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

// Writes to "PATH.partial", a window at a time, and renames that to PATH when the match ends. After
// a crash, OpenFile can read the partial file as far as it goes. So the sink fails if that file
// exists, and never overwrites it.
std::unique_ptr<ChunkSink> NewFileSink(const std::filesystem::path& path);

// A file that is truncated or damaged still opens, and plays the parts that are intact.
// MatchInfo::damage says what was found to be wrong.
absl::StatusOr<std::unique_ptr<Source>> OpenFile(const std::filesystem::path& path);

// The same for a file that is in memory, such as a download. Error messages call it `name`.
absl::StatusOr<std::unique_ptr<Source>> OpenBytes(std::string bytes, std::string name);

}  // namespace reel
