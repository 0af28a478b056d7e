// The options of the verbs that write a clip to a file.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "cli/files/files.h"
#include "media/video_writer.h"
#include "tools/reel/context.h"

namespace reel {

inline constexpr const char* kOutputHelp =
    "A .reel, .jsonl, .jsonl.zst, .jsonl.gz, .csv, .mp4 or .gif file, or - for a trace on standard "
    "output";

// --audience, which says whose tracks an output has.
struct AudienceOption {
  void AddTo(Command& command);
  std::string value() const;  // What was given, or else "all".
  bool is_private() const;
  // A whole match that is saved as a .reel file is a copy, so by default it keeps every track.
  AudienceOption ForWholeMatch(Format format) const;
  // Warns of the audiences whose tracks were left out, unless the user gave the option.
  void WarnOfLeftOut(const std::set<std::string>& left_out) const;

  std::string given;
};

// --before and --after, which say how long a kill cam is.
struct KillCamLength {
  void AddTo(Command& command);
  void ApplyTo(KillCamRequest& request) const;

  double before = -1;  // Negative unless it is given, as is `after`.
  double after = -1;
};

// -o DIR and --format, for the verbs that save many clips.
struct ClipFolder {
  void AddTo(Command& command);
  // Fails as wrong usage. It also gives `extension` its default and its leading dot.
  absl::Status Check(const std::string& usual_extension);
  absl::Status Create() const;
  // The names of a folder's `count` clips sort by their numbers.
  std::string PathOf(size_t number, size_t count, const std::string& what) const;

  std::string path;
  std::string extension;
};

// All but the audience apply to some formats only.
struct OutputOptions {
  void AddTo(Command& command);
  // Fails as wrong usage, before any work is done.
  absl::Status Check(const Context& context, const std::string& path) const;
  absl::StatusOr<std::unique_ptr<VideoWriter>> CreateVideo(const std::string& path,
                                                           double seconds) const;

  std::vector<std::string> components;
  bool changes_only = false;
  std::string size;
  std::string level;  // A file to use in place of the level that is stored.
  AudienceOption audience;
  std::optional<Schema> schema;  // As in CopyOptions.
};

}  // namespace reel
