// Files on the command line. An input's kind is told from its content, and an output's from its
// name.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "core/codec/step_reader.h"
#include "core/file/scan.h"
#include "reel/source.h"

namespace reel {

enum class Format { kReel, kTrace, kTraceZstd, kTraceGzip, kCsv, kMp4, kGif };

inline bool IsVideo(Format format) { return format == Format::kMp4 || format == Format::kGif; }

// Fails as wrong usage. "-" is a trace on standard output.
absl::StatusOr<Format> FormatOf(const std::string& path);
// Fails as wrong usage if writing the output would replace the file that is being read.
absl::Status CheckIsNotSource(const std::string& output, const std::string& source);

// The file's name without its directory and known extensions, made fit to be a match's id.
std::string DefaultMatchId(const std::string& path);

// A trace is encoded in memory, and then read like any .reel file.
absl::StatusOr<std::unique_ptr<Source>> OpenFileSource(const std::string& path, Scan scan);

// A .reel file or a trace, opened to be read from start to end.
struct FileSteps {
  std::unique_ptr<StepReader> reader;
  std::vector<std::string> damage;  // What was found on opening.
};
absl::StatusOr<FileSteps> OpenFileSteps(const std::string& path);

}  // namespace reel
