// What the verbs that write a clip share: a stream goes to a file in any format, and what was
// missing is told.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/files/audience_reader.h"
#include "cli/files/files.h"

#include "media/overview_renderer.h"
#include "tools/reel/context.h"

namespace reel {

inline constexpr const char* kOutputHelp =
    "A .reel, .jsonl, .jsonl.zst, .jsonl.gz, .csv, .mp4 or .gif file, or - for a trace on standard "
    "output";

// Whose tracks an output has.
struct AudienceOption {
  void AddTo(Command& command);
  std::string value() const;
  bool is_private() const;
  // For a whole match. As a .reel file that is a copy, which keeps every track by default.
  AudienceOption ForWholeMatch(Format format) const;
  // Says what the default has left out, if anything.
  void Report(const std::set<std::string>& left_out) const;

  std::string given;
};

// The options of an output. All but its audience are for some formats only.
struct FormatOptions {
  void AddTo(Command& command);
  // Fails as wrong usage, before any work is done.
  absl::Status Check(const Context& context, const std::string& path) const;
  absl::StatusOr<std::unique_ptr<Video>> CreateVideo(const std::string& path, double seconds) const;

  std::vector<std::string> components;
  bool changes_only = false;
  std::string size;
  AudienceOption audience;
};

// Whom a clip is about. A video follows them, and a .reel file keeps this in its tags.
struct Billing {
  std::string subject;
  std::string title;
  std::string victim;          // Of a kill cam.
  std::optional<Tick> moment;  // As in Take.
};

struct SavedClip {
  Clip clip;
  TickRange ticks;
  std::optional<uint64_t> frames;  // Recorded ticks, which a video does not count.
  std::vector<std::string> damage;
};

void PrintSaved(const Context& context, const SavedClip& saved, const std::string& path);

// Saves clips of one match.
class ClipSaver {
 public:
  ClipSaver(OpenedSource from, FormatOptions options)
      : from_(std::move(from)), options_(std::move(options)) {}

  // With no billing, a kill cam's is its death's, and any other clip's is its source's.
  absl::StatusOr<SavedClip> Save(std::unique_ptr<ChunkStream> stream, const std::string& path,
                                 const Billing& billing = {});
  // For a live match, and not as video: see Copying::live.
  absl::StatusOr<SavedClip> Follow(std::unique_ptr<ChunkStream> stream, const std::string& path) {
    return Copy(std::move(stream), path, {}, /*live=*/true);
  }
  // For filming these ticks. It lasts until the next call.
  absl::StatusOr<Overview*> OverviewOf(TickRange ticks);
  const OpenedSource& from() const { return from_; }

 private:
  absl::StatusOr<Billing> BillingOf(const Clip& clip);
  absl::StatusOr<SavedClip> Copy(std::unique_ptr<ChunkStream> stream, const std::string& path,
                                 const Billing& billing, bool live = false);
  absl::StatusOr<SavedClip> Film(std::unique_ptr<ChunkStream> stream, const std::string& path,
                                 const Billing& billing);
  absl::StatusOr<SavedClip> Film(Overview& overview, const Clip& clip, const std::string& path,
                                 const Billing& billing);

  bool HasHiddenState(const MatchInfo& match) const;
  absl::StatusOr<std::unique_ptr<Source>> EncodeForAudience(TickRange ticks);
  absl::StatusOr<std::unique_ptr<Source>> EncodeForAudience(StepReader& reader);
  void Report(const AudienceReader& reader);

  OpenedSource from_;
  FormatOptions options_;
  bool reported_ = false;
  // If the match has tracks that a video must not show: these ticks of it, without them.
  std::unique_ptr<Source> filtered_;
  TickRange filtered_ticks_;
  std::optional<Overview> overview_;
};

}  // namespace reel
