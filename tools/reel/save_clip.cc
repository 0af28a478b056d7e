#include "tools/reel/save_clip.h"

#include <algorithm>

#include "core/codec/clip_reader.h"
#include "core/match/status.h"

namespace reel {

std::string Lost(TickRange gap) {
  return fmt::format("ticks {} to {} were lost", gap.from, gap.to);
}

absl::Status CheckOutput(const Context& context, const std::string& path) {
  if (context.json && path == "-")
    return WrongUsage("--json and -o - cannot share standard output");
  return FormatOf(path).status();
}

absl::StatusOr<SavedClip> SaveClip(const OpenedSource& from, std::unique_ptr<ChunkStream> stream,
                                   const std::string& path) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                        ClipReader::Open(std::move(stream)));
  SavedClip saved{.clip = reader->clip(), .damage = from.info.damage};
  // A kill cam is a tick longer than a usual window, and much smaller as one window than as two.
  constexpr double kLongestWindow = 12;
  Copying how;
  if (saved.clip.ticks.to - saved.clip.ticks.from < saved.clip.header.TicksIn(kLongestWindow))
    how.window_seconds = kLongestWindow;
  REEL_ASSIGN_OR_RETURN(saved.copied, WriteSteps(*reader, path, how));
  saved.damage.insert(saved.damage.end(), reader->damage().begin(), reader->damage().end());

  // A gap at either end of the clip shows only in the index, and damage only in the reading.
  std::vector<TickRange> gaps = saved.copied.gaps;
  for (const TickRange gap : from.info.gaps) {
    const bool touches = gap.to >= saved.clip.ticks.from && gap.from <= saved.clip.ticks.to;
    if (touches && (gap.to < saved.copied.ticks.from || gap.from > saved.copied.ticks.to))
      gaps.push_back(gap);
  }
  for (const TickRange gap : gaps) saved.damage.push_back(Lost(gap));
  return saved;
}

}  // namespace reel
