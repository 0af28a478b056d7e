// Files on the command line. An input's kind is told from its content, and an output's from its
// name.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "core/codec/step_reader.h"
#include "core/file/scan.h"
#include "reel/recorder.h"
#include "reel/source.h"
#include "cli/files/csv.h"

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

// All the steps, as the bytes of a .reel file.
absl::StatusOr<std::string> ToBytes(StepReader& reader);

struct FileSteps {
  std::unique_ptr<StepReader> reader;
  std::vector<std::string> damage;  // What was found on opening.
};
absl::StatusOr<FileSteps> OpenFileSteps(const std::string& path);

struct Copied {
  uint64_t frames = 0;
  TickRange ticks;
  std::vector<TickRange> gaps;

  void Count(const Step& step);
};

struct Copying {
  WriterId writer = 0;
  double window_seconds = RecorderOptions().window_seconds;
  std::function<void(Tick)> pace;  // Called before each step.
  Tags tags;                       // Added to those of a .reel file.
  CsvOptions csv;
  // Flushes before each wait, to a file that is PATH.partial until the end, and kept if it fails.
  bool live = false;
  bool cuts_kill_cams = false;
  bool is_private = false;  // For a trace or a CSV. A .reel file knows for itself.
};

// Records all the steps, ends the match, and waits until it is stored.
absl::StatusOr<Copied> RecordSteps(StepReader& reader, MatchHeader header,
                                   std::unique_ptr<ChunkSink> sink, const Copying& how = {});

// Writes the steps in the format that the path's extension names, which is not video. With no
// steps, no file appears.
absl::StatusOr<Copied> WriteSteps(StepReader& reader, const std::string& path,
                                  const Copying& how = {});

}  // namespace reel
