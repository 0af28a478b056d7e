// Saves a clip's stream to a file in any format, and lists what was missing from it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "cli/files/audience_reader.h"
#include "cli/files/files.h"
#include "media/overview_renderer.h"
#include "tools/reel/context.h"
#include "tools/reel/output_options.h"

namespace reel {

// Whom a clip is about. A video follows them, and a .reel file keeps this in its tags.
struct ClipDescription {
  std::string subject;
  std::string title;
  std::string victim;          // Empty unless it is a kill cam.
  std::optional<Tick> moment;  // As in OverviewClip.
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
  ClipSaver(OpenedSource from, OutputOptions options)
      : from_(std::move(from)), options_(std::move(options)) {}

  // If `description` has no subject, it is worked out: from the death for a kill cam, from the
  // game's own for a shared clip, and otherwise from the source's tags.
  absl::StatusOr<SavedClip> Save(std::unique_ptr<ChunkStream> stream, const std::string& path,
                                 const ClipDescription& description = {});
  // Saves a live match as it comes (see CopyOptions::live). It cannot write video.
  absl::StatusOr<SavedClip> SaveLive(std::unique_ptr<ChunkStream> stream, const std::string& path) {
    return SaveData(std::move(stream), path, {}, /*live=*/true);
  }
  // Gives a renderer that covers these ticks. It is valid until the next call.
  absl::StatusOr<OverviewRenderer*> RendererFor(TickRange ticks);
  const OpenedSource& from() const { return from_; }

 private:
  // Gives `given` if it has a subject.
  absl::StatusOr<ClipDescription> DescriptionOf(const Clip& clip, const ClipDescription& given);
  absl::StatusOr<SavedClip> SaveData(std::unique_ptr<ChunkStream> stream, const std::string& path,
                                     const ClipDescription& description, bool live = false);
  absl::StatusOr<SavedClip> SaveVideo(std::unique_ptr<ChunkStream> stream, const std::string& path,
                                      const ClipDescription& description);
  absl::StatusOr<SavedClip> SaveVideo(OverviewRenderer& overview, const Clip& clip,
                                      const std::string& path, const ClipDescription& description);

  LevelReader NewLevelReader() const;
  // Whether the match has a state track that the audience may not always see.
  bool HasHiddenState(const MatchInfo& match) const;
  // These encode a copy in memory that has only what the audience may see.
  absl::StatusOr<std::unique_ptr<Source>> EncodeForAudience(TickRange ticks);
  absl::StatusOr<std::unique_ptr<Source>> EncodeForAudience(StepReader& reader);
  void WarnOnceOfLeftOut(const AudienceReader& reader);

  OpenedSource from_;
  OutputOptions options_;
  bool has_warned_ = false;
  // If the match has tracks that a video must not show, this is a copy of some ticks without them.
  std::unique_ptr<Source> filtered_;
  TickRange filtered_ticks_;
  std::optional<OverviewRenderer> overview_;
};

}  // namespace reel
